"""Rewriting the constructions that MASC and CRAFT bracket in several ways, and CCGbank in one."""

import re

from ccgpipe.treebank.conversion.noun_phrases import is_possessive
from ccgpipe.treebank.labels import ADJECTIVES, DETERMINERS, NOUNS, VERBS, first_word
from ccgpipe.treebank.trees import NULL_TAG, Tree

_INDEFINITE_PRONOUN = re.compile("(some|any|every)(one|body|thing)|no(body|thing)")
_PRENOMINAL = DETERMINERS | ADJECTIVES | NOUNS | {"ADJP", "CD"}
_COPULAS = frozenset(["is", "are", "am", "was", "were", "'s", "'re", "’s", "’re"])
_DEFINITE_WORDS = frozenset(["the", "this", "that", "these", "those"])
_DEFINITE_TAGS = frozenset(["PRP", "PRP$", "NNP", "NNPS"])
# The first word of a two-word preposition modifies the second (JJ), or takes its phrase (IN).
_FIRST_WORD_TAGS = {("such", "as"): "JJ", ("prior", "to"): "IN", ("instead", "of"): "IN"}


def follow_conventions(tree: Tree) -> None:
    """Rewrite a tree in place.

    Punctuation is off the tree, and null elements are still in it. A new tag here reaches no output.
    """
    for node in tree.nodes():
        if node.children:
            _split_conjunctions(node)
            _complex_preposition(node)
        if node.label == "NP":
            _indefinite_pronouns(node)
            _reduced_passive(node)
        elif node.label == "SBARQ":
            _invert_copular_question(node)
        elif node.label in ("PP", "VP"):
            _embedded_questions(node)


def _split_conjunctions(node: Tree) -> None:
    """Split a conjunction from its adverb. In `and then` or `but not`, the adverb modifies the next conjunct."""
    for phrase in [child for child in node.children if child.label == "CONJP"]:
        words = phrase.words()
        if len(words) > 1 and [word for word in words if word.label == "CC"] == words[:1]:
            node.replace(phrase, [words[0], Tree("ADVP", words[1:])])


def _complex_preposition(node: Tree) -> None:
    if len(node.children) < 2:
        return
    first, second = node.children[:2]
    pair = (first.lower, first_word(second).lower)
    if pair == ("of", "course") and len(node.children) == 2 and second.word:
        node.label, first.label, second.label = "PP", "IN", "NN"
    elif node.label == "PP" and pair == ("due", "to") and "PRD" in node.functions:
        node.label, first.label = "ADJP", "JJ"
        if second.word:
            node.group(1, len(node.children), "PP")
    elif node.label == "PP":
        first.label = _FIRST_WORD_TAGS.get(pair, first.label)


def _indefinite_pronouns(phrase: Tree) -> None:
    """Tag `someone` and its kin as pronouns, unless they are used as nouns: `a little something`."""
    for place, child in enumerate(phrase.children):
        if _INDEFINITE_PRONOUN.fullmatch(child.lower):
            is_modified = place and phrase.children[place - 1].label in _PRENOMINAL
            is_modifier = any(other.label in NOUNS for other in phrase.children[place + 1 : place + 2])
            if not is_modified and not is_modifier:
                child.label = "PRP"


def _reduced_passive(phrase: Tree) -> None:
    """Retag as a participle a past tense that has a passive's trace."""
    modifier = phrase.child("VP")
    verb = modifier.child("VBD") if modifier else None
    if modifier and verb and any(_is_trace(child, "*") for child in modifier.children):
        verb.label = "VBN"


def _embedded_questions(node: Tree) -> None:
    """Mark a complement that opens with `how` or `why` as a question, and no free relative."""
    for child in node.children:
        if child.label == "SBAR" and first_word(child).lower in ("how", "why"):
            child.functions -= {"NOM"}


def _invert_copular_question(question: Tree) -> None:
    """Invert a copular question. In `Who is the mayor ?`, `the mayor` is the subject, and `who` the predicate."""
    wh, clause = question.child("WHNP"), question.child("SQ", "S")
    trace = clause.with_function("SBJ") if clause else None
    if not (wh and clause and trace and _is_trace(trace, "*T*")):
        return
    phrase = clause if clause.child(*VERBS) else clause.child("VP")
    verb = phrase.child(*VERBS) if phrase else None
    if not phrase or not verb or verb.lower not in _COPULAS or phrase.child("VP"):
        return
    subject = phrase.with_function("PRD")
    if not subject or subject.label != "NP" or not subject.words():
        return
    asks_for_definition = [word.lower for word in wh.words()] == ["what"]
    if asks_for_definition or _is_definite(subject):
        if phrase is not clause:
            clause.replace(phrase, phrase.children)
        clause.label = "SQ"
        clause.children.remove(trace)
        clause.replace(subject, [subject, trace])
        subject.functions, trace.functions = frozenset(["SBJ"]), frozenset(["PRD"])


def _is_definite(phrase: Tree) -> bool:
    word = first_word(phrase)
    return word.lower in _DEFINITE_WORDS or word.label in _DEFINITE_TAGS or _has_possessor(phrase)


def _has_possessor(phrase: Tree) -> bool:
    return bool(phrase.children) and (is_possessive(phrase.children[0]) or _has_possessor(phrase.children[0]))


def _is_trace(phrase: Tree, kind: str) -> bool:
    return phrase.label == "NP" and [(leaf.label, leaf.word) for leaf in phrase.leaves()] == [(NULL_TAG, kind)]
