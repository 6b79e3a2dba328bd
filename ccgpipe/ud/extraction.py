"""Fronted phrases, which belong where the derivation has their gap, however far down that is."""

from collections.abc import Iterable, Iterator

from ccgpipe.ud.enhanced import Filler, FindFillers, Tree

_ARGUMENTS = frozenset(["obj", "nsubj", "nsubj:pass", "nsubj:outer", "obl", "ccomp", "iobj"])
_FUNCTION_WORDS = ("aux", "aux:pass", "cop", "mark")


def attach_at_gaps(tree: Tree, find_fillers: FindFillers) -> None:
    """Move each fronted argument down to its own verb. A projective tree has it on the highest one."""
    fronted = [
        word
        for word, relation in enumerate(tree.relations)
        if relation in _ARGUMENTS and word < tree.heads[word]
        if relation == "obj" or tree.tags[word].xpos in ("WP", "WDT")
    ]
    fillers = find_fillers(range(len(tree.heads))) if fronted else []
    for word in fronted:
        _attach(tree, word, fillers)


def _ancestors(tree: Tree, word: int) -> Iterator[int]:
    while word:
        yield word
        word = tree.heads[word]


def _attach(tree: Tree, word: int, fillers: Iterable[Filler]) -> None:
    _, tags, heads, relations = tree
    top = heads[word]
    if relations[top].startswith("nsubj") and tags[top].upos in ("PRON", "PROPN", "NOUN") and top < heads[top]:
        top = heads[word] = heads[top]  # it was hung on the subject of its verb
    is_relative = relations[top].endswith(":relcl") and tags[word].upos == "PRON"
    gaps = [
        (heads[head] if relations[head] in _FUNCTION_WORDS else head, is_subject)
        for head, argument, is_subject in fillers
        if argument == word or (is_relative and argument == heads[top])
        if head > word and top in _ancestors(tree, head) and word not in _ancestors(tree, head)
    ]
    for head, is_subject in gaps:
        if is_subject and head != top and relations[head] == "ccomp":
            heads[word], relations[word] = head, "nsubj:pass" if "Voice=Pass" in tags[head].feats else "nsubj"
            return
    if not gaps or any(is_subject or head == top for head, is_subject in gaps):
        return
    head, _ = gaps[0]
    if tags[head].upos == "VERB":
        heads[word], relations[word] = head, "obj"
    elif tags[head].upos == "ADP" and relations[head] not in ("case", "compound:prt"):  # it is stranded
        heads[word], relations[word] = heads[head], "nmod" if tags[heads[head]].upos == "NOUN" else "obl"
        heads[head], relations[head] = word, "case"
