"""Gapped clauses, such as the "and Bob coffee" of "Ann ordered tea and Bob coffee". They are left out."""

from ccgpipe.semantics.compose.nodes import ADVERB, Node, Op, is_clause, partner
from ccgpipe.semantics.compose.syntax import determiner_of, prepositional_phrase, subject_of
from ccgpipe.semantics.compose.tree import Tree

_SOME = frozenset(["some", "one", "ONE", "many", "most", "half", "first", "former"])
_OTHERS = frozenset(["other", "another", "rest", "second", "latter"])
_FIGURES = frozenset(["NUMERAL", "DATE"])
_PERSON = frozenset(["PERSON"])
_KINDS = _PERSON | {"PLACE", "ORGANISATION", "NATIONALITY", "DATE", "THING"}


def drop_gapped(tree: Tree, conjunction: Node) -> None:
    """Take out a last conjunct that begins with a second subject, which would be read as an object or a place."""
    pair = conjunction.parent
    if pair is None or pair.op is not Op.COORDINATE or len(pair.children) != 2:
        return
    clause = next((node for node in pair.ancestors() if is_clause(node.category)), None)
    subject, (first, last) = clause and subject_of(clause), pair.children
    if not clause or not subject or subject.end > pair.start:
        return
    if pair.category is ADVERB and _pair_clusters(tree, pair):
        return
    if first.keys & _FIGURES and not last.keys & _FIGURES and _drop_second_figure(tree, clause, pair):
        return
    rival = _second_subject(tree, subject, last)
    if rival is None:
        return
    if last.op is Op.APPLY and any(node.category.is_raised for node in last.children):
        is_gapped = "be" in clause.keys  # two clusters of arguments, which "be" does not take
    elif rival.end < last.end:
        is_gapped = _has_remnant(tree, rival, pair) and not _are_alike(first, rival)
    else:
        echo = _echo(tree, pair) if "NAME" in rival.keys or not _are_alike(first, rival) else None
        is_gapped = echo is not None and tree.can_detach(echo) and bool(tree.detach(echo))
    if is_gapped:
        tree.detach(last)


def _pair_clusters(tree: Tree, pair: Node) -> bool:
    """Turn "in Chile [in 1970 and in Peru] in 1971" into two conjuncts that have two phrases each."""
    (first, last), host = pair.children, partner(pair)
    preposition = tree.at[last.start]
    time, other = prepositional_phrase(first.head), preposition and prepositional_phrase(preposition)
    if not host or not time or not other or "DATE" not in time[1].keys or other[1].keys & {"DATE", "TIME"}:
        return False
    lemma = tree.words[last.start].lemma
    if all(word.lemma != lemma for word in tree.words[host.head.end : pair.start]):
        return False
    before = host.children[0] if host.op is Op.APPLY and host.children[0].category is ADVERB else None
    after = pair.parent and partner(pair.parent)
    after = tree.detach(after) if after and after.category is ADVERB and after.start == pair.end else None
    if before is None or lemma not in before.keys:
        tree.detach(last)
        return True
    tree.replace(first, Node(Op.APPLY, ADVERB, [first, tree.detach(before)], 1), pair)
    if after:
        tree.replace(last, Node(Op.APPLY, ADVERB, [after, last], 1), pair)
    tree.fit_spans(pair.children[0])
    return True


def _drop_second_figure(tree: Tree, clause: Node, pair: Node) -> bool:
    """Take out the "and deaths at 60" of "put injuries at 300 and deaths at 60"."""
    (first, last), final = pair.children, tree.at[pair.end - 1]
    kind = first.keys & _FIGURES
    if last.keys & {"TIME", "PERIOD"} or "NUMERAL" in determiner_of(last).keys:
        return False
    if final and final.keys & kind:
        is_repeated = tree.words[final.start - 1].lemma in tree.keys_at(pair.start - 1)
        is_gapped = is_repeated or "be" in clause.keys
    else:
        echo = _echo(tree, pair)
        is_gapped = echo is not None and tree.can_detach(echo) and bool(tree.detach(echo))
    return is_gapped and bool(tree.detach(last))


def _second_subject(tree: Tree, subject: Node, conjunct: Node) -> Node | None:
    """The conjunct's first word after any article, if it is like the subject or is "others" to its "some"."""
    start = conjunct.start + bool(tree.keys_at(conjunct.start) & {"the", "PRP$"})
    word = tree.at[start] if start < conjunct.end else None
    if word is None or word.category.target.feature not in (None, "adj"):
        return None
    if "NUMERAL" in word.keys:  # "nine were in prison and four in hiding"
        return word if word.category.is_atom and "NUMERAL" in determiner_of(subject).keys else None
    if word.keys & _OTHERS:
        return word if any(tree.keys_at(subject.start + step) & _SOME for step in (0, 1)) else None
    is_person = "PERSON" in word.keys and bool(subject.keys & {"PERSON", "PRP"}) and "it" not in subject.keys
    return word if is_person or ("NAME" in word.keys and _are_alike(subject, word)) else None


def _are_alike(one: Node, other: Node) -> bool:
    """Whether both are people, or names of one kind. A name of no known kind may be a person's."""
    return not _kinds(one).isdisjoint(_kinds(other))


def _kinds(phrase: Node) -> frozenset[str]:
    return (phrase.keys & _KINDS or _PERSON) if "NAME" in phrase.keys else phrase.keys & _PERSON


def _has_remnant(tree: Tree, rival: Node, pair: Node) -> bool:
    """Whether what follows the second subject cannot well be the rest of its noun phrase."""
    following = tree.words[rival.end]
    if following.keys & {"IN", "TO"}:
        return following.lemma in tree.keys_at(pair.start - 1) and "of" not in following.keys
    if following.keys & {"DT", "PRP$"}:
        return True
    is_modifier = rival.keys & {"NN", "JJ", "DT"} or ("NAME" in rival.keys and "PERSON" not in rival.keys)
    return "CD" in following.keys if is_modifier else bool(following.keys & {"NOUN", "JJ", "CD", "NATIONALITY"})


def _echo(tree: Tree, pair: Node) -> Node | None:
    """The phrase just after a pair that repeats the preposition before it, with an object like the pair's first."""
    word = tree.at[pair.end] if pair.end < len(tree.at) else None
    parts = word and word.anchor.lemma in tree.keys_at(pair.start - 1) and prepositional_phrase(word)
    if not parts or parts[0].category is not ADVERB:
        return None
    kinds = [node.keys & {"NAME", "DATE", "PERSON", "NUMERAL"} for node in (pair.children[0], parts[1])]
    return parts[0] if kinds[0] == kinds[1] else None
