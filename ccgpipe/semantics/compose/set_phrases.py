"""Set phrases of the word classes, such as "only if" and "take place": each becomes one word."""

from itertools import pairwise

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.nodes import ADVERB, NOUN_MODIFIER, Node, Op, applied, frame_of, is_clause, leaf, partner
from ccgpipe.semantics.compose.syntax import (
    core_of,
    has_subject,
    prepositional_phrase,
    without_argument,
    without_gap,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.types import is_verb_phrase


def join_set_phrases(tree: Tree) -> None:
    """Make one word of each of the classes' set phrases, such as "in spite of" and "only if"."""
    lemmas, end = [word.lemma for word in tree.words], 0
    for start, pair in enumerate(pairwise(lemmas)):
        for phrase in tree.templates.phrases.get(pair, ()) if start >= end else ():
            if lemmas[start : start + len(phrase)] != phrase or any(w and w.term for w in tree.at[start : start + 1]):
                continue
            classes = tree.reader.classes[" ".join(phrase)]
            stop = start + len(phrase)
            if "SUBORDINATOR" in classes and tree.words[start].tag != "JJ":
                _join_subordinator(tree, start, stop)
            elif "PREPOSITION" in classes:
                _join_preposition(tree, start, stop)
            elif "COMPOUND_NOUN" in classes and tree.words[stop - 1].keys & {"NOUN"}:
                tree.collapse(start, stop, tree.reader.phrase(tree.words[start:stop]))
            elif "IDIOM" in classes:
                _join_idiom(tree, start, stop)
            elif "ONLY_ADVERB" in classes:
                if all(category.target.name == "S" for category in tree.parse.categories[start:stop]):
                    tree.collapse(start, stop, tree.reader.phrase(tree.words[start:stop], "RB"))
            elif "SET_PHRASE" in classes and not _ends_in_adjective(tree, start, stop):
                _join_adverb(tree, start, stop)
            if (word := tree.at[start]) and word.end == stop:
                end = stop


def _join_adverb(tree: Tree, start: int, end: int) -> None:
    """Make one word of a set phrase. A hedge such as "weather permitting" is an adverb, even if parsed as a noun."""
    word = tree.collapse(start, end, tree.reader.phrase(tree.words[start:end], "RB"))
    change = word.parent if word and "HEDGE" in word.keys else None
    while change and change.parent and change.parent.op is Op.CHANGE and change.op is Op.CHANGE:
        change = change.parent
    if word and change and change in tree.changes and change.category.is_modifier:
        tree.changes.remove(change)
        tree.replace(change, word.retype(change.category))


def _ends_in_adjective(tree: Tree, start: int, end: int) -> bool:
    """Whether the last word modifies a noun, as in "a little boy" and "in short courses"."""
    first, last = tree.parse.categories[start], tree.parse.categories[end - 1]
    is_object = not first.is_atom and not first.is_modifier and first.argument.name == "NP"
    return last is NOUN_MODIFIER and (is_object or (first.is_determiner and tree.words[end - 1].lemma == "little"))


def _join_subordinator(tree: Tree, start: int, end: int) -> None:
    """Make one word of "as long as" or "it is not true that", which takes the clause after it."""
    clauses = [node for node in _following(tree, end) if node.category.target.feature in ("dcl", "em")]
    if clauses and has_subject(clauses[-1]):
        _join_functor(tree, start, end, clauses[-1])
        return
    reduced = [node for node in _following(tree, end) if node.category.target.feature in ("pss", "adj")]
    if reduced and is_verb_phrase(reduced[-1].category):  # "except as provided"
        _join_functor(tree, start, end, reduced[-1])


def _join_preposition(tree: Tree, start: int, end: int) -> None:
    """Make one word of "according to" or "instead of", which takes the phrase after it."""
    objects = [node for node in _following(tree, end) if node.category.name == "NP" or is_clause(node.category)]
    if objects:
        _join_functor(tree, start, end, objects[-1])


def _following(tree: Tree, end: int) -> list[Node]:
    """The nodes that begin with the first word from this token on, smallest first."""
    first = next((word for word in tree.at[end:] if word), None)
    return [node for node in (first, *first.ancestors()) if node.start >= end] if first else []


def _join_functor(tree: Tree, start: int, end: int, complement: Node) -> None:
    """Make the tokens one word that takes the complement, if together they are a constituent."""
    opening = tree.at[start]
    whole = next((node for node in complement.ancestors() if opening and node in opening.ancestors()), None)
    if whole is None or whole.parent is None or (whole.start, whole.end) != (start, complement.end):
        return
    if whole.parent.op is Op.CHANGE and whole.parent.category.is_modifier:  # "subject to" as an adjective
        whole = whole.parent
    if not (whole.category.is_modifier or whole.category.name in ("S", "PP")):
        return
    complement = without_gap(complement) if complement.category.slash == FORWARD else complement
    anchor = tree.reader.phrase(tree.words[start:end], "IN")
    word = leaf(functor(whole.category, FORWARD, complement.category), anchor._replace(symbol=symbol(anchor.form)))
    tree.at[start:end] = [word] * (end - start)
    tree.replace(whole, Node(Op.APPLY, whole.category, [word, complement]))


def _join_idiom(tree: Tree, start: int, end: int) -> None:
    """Make one verb of "take place" or "kick the bucket", whose object is nothing."""
    verb = tree.at[start]
    if verb is None or "VERB" not in verb.anchor.keys or "OWN" in verb.anchor.keys:
        return
    adjective = tree.at[end - 1]
    if adjective and "JJ" in adjective.keys and (sure := prepositional_phrase(adjective)):  # make sure that
        if partner(sure[0]) is verb and verb.category.argument.target.feature == "adj":
            tree.replace(*sure)
            verb.retype(functor(verb.category.result, FORWARD, sure[1].category))
            verb.anchor, tree.at[end - 1] = tree.reader.phrase(tree.words[start:end], verb.anchor.tag), None
        return
    objects = [node for node in frame_of(verb).arguments if node.start == start + 1 and node.category.name == "NP"]
    if not objects or (core := core_of(objects[0])).end != end:
        return
    # A phrase that the parser gave to the noun, as in "take care of Ann", is the verb's.
    modifier = partner(core) if core is not objects[0] else None
    parts = modifier and modifier.parent is objects[0] and prepositional_phrase(modifier.head)
    if (modifier and (not parts or parts[0] is not modifier)) or not without_argument(verb, objects[0]):
        return
    words = tree.words[start:end]
    verb.anchor = tree.reader.phrase(words, verb.anchor.tag)
    tree.at[start + 1 : end] = [None] * (end - start - 1)
    if modifier and parts:
        phrase = next((node for node in (verb, *verb.ancestors()) if is_verb_phrase(node.category)), None)
        if phrase:
            tree.modify(phrase, applied(modifier.head.retype(functor(ADVERB, FORWARD, parts[1].category)), parts[1]))
