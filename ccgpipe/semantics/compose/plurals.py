"""Plurals: whether a predicate is said of each member, or only of them all together."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from ccgpipe.semantics.compose.nodes import PREDETERMINER, Node, Op, frame_of, is_clause, partner, silent
from ccgpipe.semantics.compose.syntax import (
    core_of,
    determiner_of,
    is_definite,
    predicate_of,
    prepositional_phrase,
    subject_of,
    verb_chain,
    whole_phrase,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.symbols import symbol

_SHARING = frozenset(["from", "in", "at", "on", "to", "for", "across", "throughout"])  # their objects may share a total
_ONE_THING = frozenset(["a", "the", "this", "that", "NAME", "PRP", "PRP$", "POS"])
_BOUNDED = frozenset(["AT_LEAST", "AT_MOST", "MORE_THAN", "LESS_THAN", "EXACTLY"])


class _Predication(NamedTuple):
    """A subject, its main verb with the other arguments, and every word of those and of the verb's modifiers."""

    subject: Node
    verb: Node
    objects: list[Node]
    beside: list[Node]
    words: list[Node]

    @staticmethod
    def of(subject: Node, predicate: Node) -> "_Predication":
        chain = verb_chain(predicate)
        frames = [frame_of(word) for word in chain]
        objects = [node for node in frames[-1].arguments if node is not subject]
        beside = [*objects, *(node for frame in frames for node in frame.modifiers)]
        return _Predication(subject, chain[-1], objects, beside, [word for node in beside for word in node.leaves()])

    def mentions(self, *keys: str) -> bool:
        return any(not word.anchor.keys.isdisjoint(keys) for word in self.words)

    @property
    def participants(self) -> list[Node]:
        """The noun phrases besides the subject: objects, and that of a passive's "by"."""
        agents = (prepositional_phrase(node.head) for node in self.beside if "by" in node.keys)
        phrases = [*self.objects, *(parts[1] for parts in agents if parts)]
        return [node for node in phrases if node.category.name == "NP"]


def is_collective(phrase: Node) -> bool:
    """Whether what is said of a plural noun phrase may be true only of all its members together."""
    phrase = whole_phrase(phrase)
    if predicate := predicate_of(phrase):
        predication = _Predication.of(phrase, predicate)
        return any(test(predication) for test in _SIGNS)
    function = partner(phrase)
    if function is None or function.category.is_modifier:
        return False
    subject = subject_of(_verb_above(phrase)) if _is_list(phrase) and not _is_in_noun(phrase) else None
    if _is_list(phrase) and all("COLOUR" in item.keys for item in core_of(phrase).children):
        return True
    if subject and "be" in function.keys:  # the winners are Ann and Bob
        if any("MEASURE" in conjunct.keys for conjunct in core_of(phrase).children):
            return True
        is_named = all("NAME" in conjunct.keys for conjunct in core_of(phrase).children)
        are_nouns = all("NOUN" in conjunct.keys for conjunct in core_of(phrase).children)
        return is_named or (are_nouns and "PLURAL" in subject.keys and is_definite(subject))
    if subject and core_of(subject).op is Op.COORDINATE and _may_pair(core_of(subject), core_of(phrase)):
        return True
    if subject and function.keys & _SHARING and (predicate := predicate_of(subject)):
        said = _Predication.of(subject, predicate)  # raised $900 from Ann and Bob
        has_total = any(_is_counted(node) for node in (subject, *said.participants) if node is not phrase)
        if has_total and "be" not in said.verb.keys and not said.mentions("each", "apiece", "both"):
            return True
    if "by" in function.keys and _is_list(phrase) and (host := partner(frame_of(function.head).top)):
        if any("JOINTLY" in node.keys for node in frame_of(verb_chain(host)[-1]).modifiers):
            return True
        return _may_share(verb_chain(host)[-1], phrase) and subject is not None and _is_one_task(subject)
    if "of" in function.keys and (host := partner(frame_of(function.head).top)):
        return bool(host.keys & {"GROUP", "MIXTURE", "COMPOSES"})
    if function.keys & {"into", "from"} and (host := partner(frame_of(function.head).top)):
        return "COMPOSES" in verb_chain(host)[-1].keys
    return "GATHERS" in function.keys


def _is_list(phrase: Node) -> bool:
    return core_of(phrase).op is Op.COORDINATE


def _is_in_noun(phrase: Node) -> bool:
    return phrase.parent is not None and phrase.parent.category.target.name in ("N", "NP")


def _verb_above(phrase: Node) -> Node:
    return next((node for node in phrase.ancestors() if is_clause(node.category)), phrase)


def _may_pair(subjects: Node, others: Node) -> bool:
    """Whether "Ann and Bob were born in 1950 and 1960" may mean "respectively"."""
    is_conjoined = subjects.link is None or "and" in subjects.link.anchor.keys
    return is_conjoined and len(subjects.children) == len(others.children) and is_definite(others)


def _says_so(said: _Predication) -> bool:
    """It has "together", "each other", "the same" or "between them"."""
    shares = any("between" in word.keys and after.anchor.tag == "PRP" for word, after in pairwise(said.words))
    return shares or said.mentions("JOINTLY", "RECIPROCAL") or ("be" not in said.verb.keys and said.mentions("same"))


def _is_cumulative(said: _Predication) -> bool:
    """Another participant is counted or measured, and that may be the total: five boys ate ten pizzas."""
    if said.mentions("each", "apiece", "both") or ("be" in said.verb.keys and not _is_list(said.subject)):
        return False
    return any(_is_counted(node) for node in said.participants)


def _is_counted(phrase: Node) -> bool:
    words = (word for word in core_of(phrase).leaves() if word.start <= phrase.head.start)
    return any("MEASURE" in word.keys or ("NUMERAL" in word.keys and "ONE" not in word.keys) for word in words)


def _has_joint_result(said: _Predication) -> bool:
    """Things, and not people, "make" or "yield" something."""
    is_thing = not said.subject.keys & {"PERSON", "NAME", "PRP", "PLURAL"}
    return is_thing and _is_list(said.subject) and "YIELDS" in said.verb.keys


def _has_joint_deed(said: _Predication) -> bool:
    """Those who are listed "carried the sofa", which neither may have done alone."""
    is_active = said.verb.category.target.feature != "pss"
    is_task = is_active and any(map(_is_one_task, said.objects)) and not said.mentions("each", "both", "apiece")
    return is_task and _is_list(said.subject) and _may_share(said.verb, said.subject)


def _may_share(verb: Node, agents: Node) -> bool:
    return "JOINT_DEED" in verb.keys and not any(word.keys & {"both", "UNIVERSAL"} for word in agents.leaves())


def _is_one_task(phrase: Node) -> bool:
    return phrase.category.name == "NP" and not determiner_of(phrase).keys.isdisjoint(_ONE_THING)


def _has_group_noun(said: _Predication) -> bool:
    """They are "a couple", "sisters" or "the two owners"."""
    return bool(said.verb.keys & {"be", "make", "become", "remain"}) and any(map(_is_collective_noun, said.objects))


def _has_group_verb(said: _Predication) -> bool:
    """They "gather", or they "meet" or "get married" with no other party named."""
    if said.verb.keys & {"get", "become"} and any(node.keys & {"marry", "divorce", "MUTUAL"} for node in said.objects):
        return not said.mentions("to", "with", "from")
    takes_other = bool(said.objects) or any(node.keys & {"with", "to", "from"} for node in said.beside)
    return "COLLECTIVE" in said.verb.keys or ("MUTUAL" in said.verb.keys and not takes_other)


_SIGNS: list[Callable[[_Predication], bool]] = [
    _says_so,
    _is_cumulative,
    _has_joint_result,
    _has_joint_deed,
    _has_group_noun,
    _has_group_verb,
]


def _is_collective_noun(phrase: Node) -> bool:
    if phrase.category.name != "NP":
        return False
    if "PLURAL" not in phrase.keys:
        return True  # several things that are one thing
    words = phrase.leaves()
    is_related = any(word.anchor.keys & {"of", "to", "POS", "PRP$"} for word in words)
    is_counted = any(word.keys & {"CD", "only"} and word.end <= phrase.head.start for word in words)
    return is_counted or (bool(phrase.keys & {"KIN", "MUTUAL"}) and not is_related)


def read_count(tree: Tree, numeral: Node) -> None:
    """Mark a number as exact where it may be a total, so that no smaller number follows from it."""
    phrase = whole_phrase(numeral)
    if phrase.category.name != "NP" or "MEASURE" in numeral.anchor.keys:
        return
    predicate, function = predicate_of(phrase), partner(phrase)
    if "ONE" in numeral.anchor.keys and (predicate or "of" in tree.keys_at(numeral.end)):
        return
    is_fixed = function is not None and "have" in function.keys and not predicate and counts_parts(phrase)
    if determiner_of(phrase) is numeral and (_is_joint(phrase, numeral) or (is_fixed and not numeral.keys & _BOUNDED)):
        numeral.mark("TOTAL")
        return
    is_scale = any(word.keys & {"SCALE", "lose", "lead", "trail", "beat"} for word in tree.words[: numeral.start])
    if function and function.keys & {"to", "from", "by"} and not is_scale:
        return
    is_amount = function and not predicate and "TOTALS" in function.keys and "AGENT" not in function.keys
    if is_amount or is_collective(phrase):
        numeral.mark("TOTAL")


def counts_parts(phrase: Node) -> bool:
    """Whether it is like "three sides" or "seven days", of which a thing has just so many."""
    is_period = "PERIOD" in phrase.keys
    return is_period or ("FIXED_PART" in phrase.keys and "NUMERAL" in determiner_of(phrase).keys)


def _is_joint(phrase: Node, numeral: Node) -> bool:
    """Whether the counted things are a participant in a cumulative clause, or may have acted as one on one thing."""
    verb = partner(phrase) if predicate_of(phrase) else _verb_above(phrase)
    subject = verb and subject_of(verb)
    predicate = subject and predicate_of(subject)
    if not subject or not predicate or not numeral.anchor.keys.isdisjoint((*_BOUNDED, "ONE", "ZERO")):
        return False
    said = _Predication.of(subject, predicate)
    others = [node for node in (subject, *said.participants) if node is not phrase]
    if len(others) > len(said.participants) or said.mentions("each", "apiece") or "be" in said.verb.keys:
        return False
    if any(_is_counted(node) and "PLURAL" in node.keys for node in others):
        return True
    is_passive = said.verb.category.target.feature == "pss"
    is_agent = (phrase is subject) != is_passive
    is_one_thing = any("PLURAL" not in node.keys and determiner_of(node).keys & _ONE_THING for node in others)
    return is_agent and is_one_thing and not said.verb.keys & {"INDIVIDUAL", "STATIVE", "BELIEF", "FACTIVE", "MOTION"}


def read_joint(_: Tree, numeral: Node) -> None:
    """Mark a plural agent whose deed may be no one member's, so that the prover does not take it for one."""
    phrase = whole_phrase(numeral)
    if "TOTAL" in numeral.anchor.keys and "PLURAL" in phrase.keys:
        phrase.head.mark("JOINT")
    subject = subject_of(_verb_above(phrase))
    predicate = subject and "PLURAL" in subject.keys and predicate_of(subject)
    if subject and predicate and "be" not in predicate.keys and _is_cumulative(_Predication.of(subject, predicate)):
        subject.head.mark("JOINT")


def read_proportion(tree: Tree, share: Node) -> None:
    """Tie the subject of "half of them own a red car" to its predicate, since more than half may own a car."""
    is_share = share.keys & {"SHARE", "PROPORTION"} or share.anchor.base == "percent"
    if not is_share or share.keys & {"majority", "AT_LEAST", "MORE_THAN"} or not share.parent:
        return
    phrase = whole_phrase(share.parent if share.category.is_modifier else share)
    predicate = predicate_of(phrase)
    is_part = "of" in tree.keys_at(share.end) or "PROPORTION" in share.keys or share.category is PREDETERMINER
    if not predicate or not is_part:
        return
    opener = " ".join(word.lemma for word in tree.words[phrase.start : phrase.start + 2])
    if opener not in ("more than", "at least") and not opener.startswith("over "):
        said = symbol(" ".join(word.anchor.lemma for word in predicate.leaves() if "WORD" in word.keys))
        tree.modify(phrase, silent(PREDETERMINER, share.anchor._replace(symbol=said), "ALL_THAT"))
