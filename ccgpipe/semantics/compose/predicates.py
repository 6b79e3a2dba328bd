"""Predicates of several words: particles, the complements of adjectives, graded adjectives and bare times."""

from itertools import pairwise

from ccgpipe.ccg.category import Category
from ccgpipe.semantics.compose.nodes import ADJECTIVE, ADVERB, NOUN_MODIFIER, POSTMODIFIER, Node, Op, partner
from ccgpipe.semantics.compose.sharing import restrict_times
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    fuse,
    modifiers_of,
    prepositional_phrase,
    take_first,
    verb_chain,
    without_argument,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.numbers import ordinal
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_PP = Category.parse("PP")
_LONGEST_TIME = 6
_DENYING_DEGREES = ("less than", "far from", "anything but", "all but")


def join_particle(tree: Tree, particle: Node) -> None:
    """Make one predicate of "give up", which is no giving. A verb of motion keeps its own."""
    host = partner(particle)
    if host is None or particle.category is not ADVERB or not tree.can_detach(particle):
        return
    if (
        "up" in particle.anchor.keys
        and tree.keys_at(particle.end) & {"until", "till"}
        and host.head.end < particle.start
    ):
        particle.mark("SILENT")  # shared the ground up until 1994
        return
    verb = host.head
    if "VERB" in verb.anchor.keys and not verb.anchor.keys & {"MOTION", "be", "OWN"} and verb.start < particle.start:
        tree.detach(particle)
        verb.anchor = verb.anchor._replace(keys=frozenset(["*", "WORD", "VERB", verb.anchor.tag]))
        fuse(tree, verb, particle)


def join_complement(tree: Tree, adjective: Node) -> None:
    """Make one relation of "safe for" or "free of", wherever the parser attached the preposition."""
    preposition = tree.at[adjective.end] if adjective.end < len(tree.at) else None
    parts = preposition and prepositional_phrase(preposition)
    is_predicate = adjective.category.target.feature == "adj" or adjective.category is POSTMODIFIER
    if not preposition or not parts or not is_predicate or adjective.term or adjective.keys & {"OWN", "COMPARES"}:
        return
    phrase, complement = parts
    is_argument = phrase.category is _PP and partner(phrase) is adjective
    is_listed = bool(
        preposition.anchor.keys & {"COMPLEMENT", "with", "at", "from", *["in"] * ("TAKES_IN" in adjective.keys)}
    ) and adjective.category in (
        ADJECTIVE,
        POSTMODIFIER,
    )
    if complement.category.name != "NP" and not is_verb_phrase(complement.category):
        return
    if complement.keys & {"TIME", "DATE", "PERIOD"} or ("at" in preposition.anchor.keys and "PLACE" in complement.keys):
        return
    if is_argument and not without_argument(adjective, phrase):
        return
    if not is_argument:
        if not is_listed or not tree.can_detach(phrase) or not _is_near(adjective, phrase):
            return
        tree.detach(phrase)
    if adjective.anchor.tag != "JJ":  # who is better at chess need not be good at it
        adjective.anchor = adjective.anchor._replace(lemma=adjective.anchor.form.lower())
    fuse(tree, adjective, preposition)
    take_first(tree, adjective, complement)


def _is_near(adjective: Node, phrase: Node) -> bool:
    """Whether the phrase modifies the adjective's own clause or noun."""
    return adjective.category is POSTMODIFIER or clause_of(adjective) in phrase.ancestors()


def join_graded(tree: Tree, adjective: Node) -> None:
    """Make one word of "very tall" or "almost empty", so that the adverb stays with its adjective."""
    start = adjective.start - 2
    if start >= 0 and " ".join(word.lemma for word in tree.words[start : start + 2]) in _DENYING_DEGREES:
        anchor = tree.reader.phrase(tree.words[start : adjective.end], "JJ", ["GRADED"])
        tree.collapse(start, adjective.end, anchor)
        return
    adverb = tree.at[adjective.start - 1] if adjective.start else None
    if adverb is None or partner(adjective) is not adverb or not adverb.category.is_modifier or adverb.term:
        return
    if adjective.category not in (NOUN_MODIFIER, ADJECTIVE) or adverb.anchor.keys & {"NEGATIVE", "SILENT", "NUMERAL"}:
        return
    if "INTENSIFIER" in adverb.keys and "JJ" in adjective.keys and adjective.category is ADJECTIVE:
        join_complement(tree, adjective)  # who is very good at chess need not be good
        if adjective.category is not ADJECTIVE:
            return
    if adverb.anchor.tag in ("RB", "RBR", "RBS", "JJ", "JJR", "JJS") and not adverb.anchor.keys & {"DISCOURSE", "both"}:
        marks = ["INTENSE" if "INTENSIFIER" in adverb.anchor.keys else "GRADED", *adjective.anchor.keys & {"RELATIVE"}]
        marks += (adverb.anchor.keys & {"FREQUENCY"}) | (adjective.anchor.keys & {"EPISODIC"})
        anchor = tree.reader.phrase([adverb.anchor, adjective.anchor], "JJ", marks)
        name = symbol(f"{adverb.anchor.form} {adjective.anchor.form}")
        base = symbol(adjective.anchor.form) if adjective.anchor.tag != "JJ" else adjective.anchor.symbol
        tree.collapse(adverb.start, adjective.end, anchor._replace(base=base, symbol=name))


def read_frequency(_: Tree, adverb: Node) -> None:
    """Mark the "often" of "often does not win", which must stay outside the negation."""
    host = partner(adverb)
    if host and adverb.category.is_modifier and host.category.target.name == "S" and adverb.start < host.start:
        modifiers = modifiers_of(verb_chain(host))
        if any("not" in node.keys and node.start > adverb.start for node in modifiers):
            adverb.mark("HEDGE")


def join_rank(tree: Tree, superlative: Node) -> None:
    """Make one word of "second largest", which is not the largest."""
    start = superlative.start - 1
    if start >= 0 and ordinal(tree.words[start].form.lower()):
        anchor = tree.reader.phrase(tree.words[start : start + 2], "JJ", ["GRADED"])
        tree.collapse(start, superlative.end, anchor._replace(symbol=symbol(anchor.form)))


def join_time(tree: Tree, noun: Node) -> None:
    """Make one word of a time with no preposition, such as "last week" or "every day"."""
    phrase = noun
    if (function := partner(noun)) and function.op is Op.WORD and noun.parent and noun.category.name == "N":
        phrase = noun.parent if function.category.result.target.name == "S" else noun
    while (parent := phrase.parent) and parent.head is noun and parent.category.is_modifier:
        phrase = parent
    is_adverbial = phrase.category.is_modifier and phrase.category.target.name == "S" and phrase.category.arity < 3
    words = phrase.leaves()
    if not is_adverbial or phrase.end - phrase.start > _LONGEST_TIME:
        return
    if any(word.anchor.tag in ("IN", "TO") for word in words):
        return
    quantifiers = words[0].anchor.keys & {"every", "each"}
    marks = ["RATE"] if words[0].anchor.lemma == "a" and len(words) == 2 else ["WHEN", "NAME", "DATE"]
    marks += [*(["EVERY_TIME"] if quantifiers and len(words) == 2 else [])]
    anchor = tree.reader.phrase([word.anchor for word in words], "NN", marks)
    word = tree.collapse(phrase.start, phrase.end, anchor._replace(base=noun.anchor.symbol, parts=noun.anchor.parts))
    if word and "EVERY_TIME" in marks:
        restrict_times(tree, word)


def join_seeking(tree: Tree, verb: Node) -> None:
    """Make one transitive verb of "look for", whose object need not exist."""
    preposition = tree.at[verb.end] if verb.end < len(tree.at) else None
    parts = preposition and prepositional_phrase(preposition)
    if not preposition or not parts or parts[1].category.name != "NP" or verb.category.target.name != "S":
        return
    if parts[1].keys & {"PERIOD", "TIME", "while"} or "OWN" in verb.keys:
        return
    if "INTENSIONAL" not in tree.reader.keys(f"{verb.anchor.lemma} {preposition.anchor.lemma}", ""):
        return
    if tree.can_detach(parts[0]) and is_verb_phrase(verb.category):
        tree.detach(parts[0])
    elif not without_argument(verb, parts[0]):
        return
    fuse(tree, verb, preposition)
    take_first(tree, verb, parts[1])


def deny_preposition(tree: Tree, negation: Node) -> None:
    """Give the "not" of "students not in class" to the preposition, where the parser gave it to the noun."""
    preposition = tree.at[negation.end] if negation.end < len(tree.at) else None
    parts = preposition and prepositional_phrase(preposition)
    if preposition and parts and negation.category is parts[0].category is POSTMODIFIER and not preposition.term:
        negation.mark("SILENT")
        preposition.mark("DENIED")


def read_dating(_: Tree, preposition: Node) -> None:
    """Mark the "on" of "open on Monday", which limits a state to some times."""
    parts = prepositional_phrase(preposition)
    if parts and parts[1].keys & {"DATE", "TIME"}:
        preposition.mark("DATING")


def read_even(tree: Tree) -> None:
    """Make an adjective of the "even" of "a number is even if …", which was taken to go with the "if"."""
    for verb, word in pairwise(tree.at):
        is_stranded = verb and "be" in verb.keys and is_verb_phrase(verb.category)
        if verb and word and is_stranded and "even" in word.anchor.keys and tree.can_detach(word):
            word.anchor = tree.words[word.start] = tree.reader.retagged(word.anchor, "JJ")
            take_first(tree, verb, tree.detach(word).retype(ADJECTIVE))
            tree.fit_spans(word)
            if following := tree.at[word.end]:
                tree.fit_spans(following)
