"""Verb-phrase ellipsis: "Bob did too" and "so does Bob" take the nearest whole verb phrase before them."""

from ccgpipe.ccg.category import FORWARD, Category, functor
from ccgpipe.semantics.compose.nodes import ADVERB, Node, Op, applied, frame_of, is_clause, leaf, partner
from ccgpipe.semantics.compose.syntax import is_auxiliary, verb_chain, without_argument
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_ECHOES = frozenset(["so", "neither", "nor"])


def read_ellipsis(tree: Tree, auxiliary: Node, earlier: Tree | None) -> None:
    """`earlier` is the sentence before."""
    other = partner(auxiliary)
    if "do" in auxiliary.anchor.keys and other and other.anchor.lemma == "so" and not other.category.is_modifier:
        without_argument(auxiliary, other)
    category = auxiliary.category
    echo = tree.at[auxiliary.start - 1] if auxiliary.start else None
    is_echo = echo is not None and echo.anchor.lemma in _ECHOES and not any(map(is_verb_phrase, category.spine()))
    is_bare = is_verb_phrase(category) and category.target.feature in ("dcl", "b", "ng", "pt", "to")
    if not is_bare and not is_echo:
        return
    if "EXISTS" in auxiliary.anchor.keys or (is_bare and _has_own_predicate(auxiliary)):
        return
    antecedent = _antecedent(tree, auxiliary, auxiliary)
    if antecedent is None and earlier:
        antecedent = _antecedent(earlier, auxiliary, None)
        tree.lender = earlier if antecedent else tree.lender
    is_thwarted = tree.keys_at(auxiliary.start - 2) & {"but"} and "PRP" in tree.keys_at(auxiliary.start - 1)
    is_thwarted = is_thwarted and "do" in auxiliary.keys and antecedent is not None and "UPWARD" in antecedent.keys
    if antecedent is not None and ("TO" in auxiliary.anchor.keys or is_thwarted):  # the infinitive inside it
        inner = (node for node in antecedent.descendants() if is_verb_phrase(node.category) and node is not antecedent)
        antecedent = next((node for node in inner if node.category.target.feature == "b"), antecedent)
    if antecedent is None:
        return
    if is_bare:
        _restore(tree, auxiliary, antecedent)
        return
    frame = frame_of(auxiliary)
    subjects = [node for node in frame.arguments if node.category.name == "NP" and node is not echo]
    clause = next((node for node in auxiliary.ancestors() if node.category.name == "S"), None)
    if len(subjects) != 1 or clause is None or echo is None or clause.end != subjects[0].end:
        return
    tree.replace(clause, applied(auxiliary.retype(Category.parse("S[dcl]\\NP")), subjects[0]))
    predicate = _restore(tree, auxiliary, antecedent)
    if echo.anchor.lemma != "so" and not tree.holds(echo):
        tree.modify(predicate, leaf(ADVERB, echo.anchor._replace(keys=frozenset(["not", "NEGATIVE"]))))


def drop_tag_question(tree: Tree) -> None:
    """Take out the "isn't he" of "he is rich, isn't he?", which denies nothing."""
    words = [word for word in tree.words if "MARK" not in word.keys or word.form == ","]
    if len(words) < 4:
        return
    tag = words[-4:] if "not" in words[-2:][0].keys else words[-3:]
    if tag[0].form != "," or not tag[1].keys & {"be", "do", "have", "MD"}:
        return
    if tag[-1].keys & {"PRP", "EX", "there"}:
        pieces = tree.pieces(tag[1].tokens[0], tag[-1].tokens[0] + 1) or []
        if len(pieces) == 1 and tree.can_detach(pieces[0]):
            tree.detach(pieces[0])


def _has_own_predicate(verb: Node) -> bool:
    """Whether "be" or "do" is a main verb here, as in "he is here" or "she did well"."""
    modifiers = [node for node in frame_of(verb).modifiers if node.start >= verb.end and node.start - verb.end < 2]
    return bool(verb.anchor.keys & {"be", "do"}) and any(
        not node.keys & {"not", "DISCOURSE", "so"} for node in modifiers
    )


def _restore(tree: Tree, auxiliary: Node, antecedent: Node) -> Node:
    """Give the auxiliary the antecedent as its complement. That stays in its own place too."""
    for modifier in frame_of(auxiliary).modifiers:
        if modifier.op is Op.WORD and modifier.anchor.lemma == "so":
            modifier.mark("SILENT")
    gap = Node(Op.TRACE, antecedent.category, [])
    gap.link, gap.start, gap.end = antecedent, auxiliary.start, auxiliary.end
    parent, category = auxiliary.parent, auxiliary.category
    auxiliary.retype(functor(category, FORWARD, antecedent.category))
    return tree.replace(auxiliary, Node(Op.APPLY, category, [auxiliary, gap]), parent)


def _antecedent(tree: Tree, auxiliary: Node, site: Node | None) -> Node | None:
    """The last main verb phrase that ends before the site, without its auxiliaries and its negation."""
    around = set(site.ancestors()) if site else set()
    best = None
    for word in dict.fromkeys(tree.at[: site.start] if site else tree.at):
        if word is None or word.category.target.feature not in ("dcl", "q") or not tree.holds(word):
            continue
        verb = verb_chain(word)[-1]
        phrase = _verb_phrase(verb, around)
        if phrase is None or verb is site or is_auxiliary(verb) or not _suits(auxiliary, verb):
            continue
        if any(node.op is Op.TRACE and node.category.name == "NP" for node in phrase.descendants()):
            continue  # its quantifier is outside it, and may hold the site
        if best is None or word not in best.descendants():
            best = phrase
    return best


def _verb_phrase(verb: Node, around: set[Node]) -> Node | None:
    phrase, node = None, verb
    while node not in around and (node is verb or node.head is verb):
        if node.op is Op.APPLY and node.children[0].keys & {"NEGATIVE", "DISCOURSE"} and node.lead == 1:
            return phrase if is_verb_phrase(node.category) else None
        phrase = node if is_clause(node.category) and node.category.slash else phrase
        if node.parent is None or partner(node) in around:
            break
        node = node.parent
    return phrase


def _suits(auxiliary: Node, verb: Node) -> bool:
    """Whether the auxiliary may stand for the verb: "be" for a copula's predicate, and the others for a plain verb."""
    is_stative = "be" in verb.anchor.keys or verb.category.target.feature in ("adj", "ng", "pss")
    return is_stative == ("be" in auxiliary.anchor.keys)
