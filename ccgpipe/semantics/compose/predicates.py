"""Predicates of several words: particles, the complements of adjectives, graded adjectives and bare times."""

from ccgpipe.ccg.category import FORWARD, Category, functor
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    core_of,
    fuse,
    predicate_of,
    prepositional_phrase,
    take_first,
    verb_chain,
    whole_phrase,
    without_argument,
)
from ccgpipe.semantics.compose.tree import ADJECTIVE, ADVERB, NOUN_MODIFIER, Node, Op, Tree, applied, frame_of, partner
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_PP = Category.parse("PP")
_LONGEST_TIME = 6


def join_particle(tree: Tree, particle: Node) -> None:
    """Make one predicate of "give up", which is no giving. A verb of motion keeps its own."""
    host = partner(particle)
    if host is None or particle.category is not ADVERB or not tree.can_detach(particle):
        return
    verb = host.head
    if "VERB" in verb.anchor.keys and not verb.anchor.keys & {"MOTION", "be"} and verb.start < particle.start:
        tree.detach(particle)
        verb.anchor = verb.anchor._replace(keys=frozenset(["*", "WORD", "VERB", verb.anchor.tag]))
        fuse(tree, verb, particle)


def join_idiom(tree: Tree, start: int, end: int) -> None:
    """Make one verb of "take place" or "kick the bucket", whose object is nothing."""
    verb = tree.at[start]
    if verb is None or "VERB" not in verb.anchor.keys:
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


def join_complement(tree: Tree, adjective: Node) -> None:
    """Make one relation of "safe for" or "free of", wherever the parser attached the preposition."""
    preposition = tree.at[adjective.end] if adjective.end < len(tree.at) else None
    parts = preposition and prepositional_phrase(preposition)
    if not preposition or not parts or adjective.category.target.feature != "adj" or adjective.term:
        return
    phrase, complement = parts
    is_argument = phrase.category is _PP and partner(phrase) is adjective
    is_listed = bool(preposition.anchor.keys & {"COMPLEMENT", "with", "at", "from"}) and adjective.category is ADJECTIVE
    if complement.category.name != "NP" and not is_verb_phrase(complement.category):
        return
    if complement.keys & {"TIME", "DATE", "PERIOD"} or ("at" in preposition.anchor.keys and "PLACE" in complement.keys):
        return
    if is_argument and not without_argument(adjective, phrase):
        return
    if not is_argument:
        if not is_listed or not tree.can_detach(phrase) or clause_of(adjective) not in phrase.ancestors():
            return
        tree.detach(phrase)
    fuse(tree, adjective, preposition)
    take_first(tree, adjective, complement)


def join_graded(tree: Tree, adjective: Node) -> None:
    """Make one word of "very tall" or "almost empty", so that the adverb stays with its adjective."""
    adverb = tree.at[adjective.start - 1] if adjective.start else None
    if adverb is None or partner(adjective) is not adverb or not adverb.category.is_modifier or adverb.term:
        return
    if adjective.category not in (NOUN_MODIFIER, ADJECTIVE) or adverb.anchor.keys & {"NEGATIVE", "SILENT", "NUMERAL"}:
        return
    if adverb.anchor.tag in ("RB", "RBR", "RBS", "JJ", "JJR", "JJS") and not adverb.anchor.keys & {"DISCOURSE", "both"}:
        marks = ["INTENSE" if "INTENSIFIER" in adverb.anchor.keys else "GRADED", *adjective.anchor.keys & {"RELATIVE"}]
        anchor = tree.reader.phrase([adverb.anchor, adjective.anchor], "JJ", marks)
        name = symbol(f"{adverb.anchor.form} {adjective.anchor.form}")
        base = symbol(adjective.anchor.form) if adjective.anchor.tag != "JJ" else adjective.anchor.symbol
        tree.collapse(adverb.start, adjective.end, anchor._replace(base=base, symbol=name))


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
    marks = ["WHEN", "NAME", "DATE", *(["EVERY_TIME"] if quantifiers and len(words) == 2 else [])]
    anchor = tree.reader.phrase([word.anchor for word in words], "NN", marks)
    tree.collapse(phrase.start, phrase.end, anchor._replace(base=noun.anchor.symbol, parts=noun.anchor.parts))


def join_seeking(tree: Tree, verb: Node) -> None:
    """Make one transitive verb of "look for", whose object need not exist."""
    preposition = tree.at[verb.end] if verb.end < len(tree.at) else None
    parts = preposition and prepositional_phrase(preposition)
    if not preposition or not parts or parts[1].category.name != "NP" or verb.category.target.name != "S":
        return
    if parts[1].keys & {"PERIOD", "TIME", "while"}:
        return
    if "INTENSIONAL" not in tree.reader.keys(f"{verb.anchor.lemma} {preposition.anchor.lemma}", ""):
        return
    if tree.can_detach(parts[0]) and is_verb_phrase(verb.category):
        tree.detach(parts[0])
    elif not without_argument(verb, parts[0]):
        return
    fuse(tree, verb, preposition)
    take_first(tree, verb, parts[1])


def read_weekday(tree: Tree, day: Node) -> None:
    """Read the day in "she said Sunday" as a time, and not as an object."""
    function = partner(day)
    verb = function.head if function and day.category.name == "NP" and function.start < day.start else None
    is_dated = verb and "VERB" in verb.keys and not verb.keys & {"be", "TAKES_TIME", "NAMES"}
    if function and verb and is_dated and is_verb_phrase(function.category.result) and without_argument(verb, day):
        day.retype(ADVERB).mark("WHEN")
        tree.modify(function, day)


def read_value(tree: Tree, figure: Node) -> None:
    """Mark the "be" of "the rent is $900": the rent has that value for a time, and is not the value."""
    function = partner(whole_phrase(figure))
    if "of" in tree.keys_at(figure.end) and "MEASURE" not in figure.keys:
        return
    if figure.category.name == "NP" and function and "be" in function.keys and function.start < figure.start:
        function.head.mark("VALUED")


def read_specification(_: Tree, noun: Node) -> None:
    """Mark the "be" of "the goal is to win", where the goal does not do the winning."""
    predicate = predicate_of(whole_phrase(noun))
    for verb in verb_chain(predicate) if predicate else ():
        if "be" in verb.anchor.keys and verb.category.slash == "/" and verb.category.argument.target.feature == "to":
            verb.mark("SPECIFIES")


def read_truth(tree: Tree, adjective: Node) -> None:
    """Mark the "be" of "it is likely that", whose clause the adjective decides."""
    function = partner(frame_of(adjective).top)
    if function is not None and function.op in (Op.WORD, Op.APPLY) and "be" in verb_chain(function)[0].anchor.keys:
        function.head.mark(
            *map(str.upper, adjective.anchor.keys & {"FACTIVE", "true", "false", "possible", "impossible"})
        )
