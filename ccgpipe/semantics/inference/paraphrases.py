"""One form for constructions that say the same in other words, and two for a verb that says two things."""

from collections.abc import Iterator, Sequence

from ccgpipe.semantics.drs.structure import NOW, Box, Condition, Equality, Predicate, Referent, Term, map_boxes
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import plain, predicates, rewritten, suffix_of


def normalised(box: Box) -> Box:
    """A basic DRS in which what is "located in" is in, a dog "named Rex" is Rex, and a bed "slept in" is an object."""
    conditions = [map_boxes(condition, normalised) for condition in box.conditions]
    for event in box.referents:
        facts = [one for one in conditions if type(one) is Predicate and one.arguments[:1] == (event,)]
        themes = [fact.arguments[1] for fact in facts if fact.name == "Theme"]
        if len(themes) == 1 and event.anchor.tag == "VBN":
            replacement = list(_paraphrase(event, themes[0], facts))
            conditions = [*(one for one in conditions if not replacement or one not in facts), *replacement]
    return Box(box.referents, tuple(conditions))


def _paraphrase(event: Referent, theme: Term, facts: list[Predicate]) -> Iterator[Condition]:
    """What stands for all the facts about a passive's event. Nothing, if they stay."""
    rest = [fact for fact in facts if fact.name not in ("Theme", event.anchor.symbol) and fact[1][1:] != (NOW,)]
    stranded = [fact for fact in rest if len(fact.arguments) == 1 and fact.anchor.tag in ("IN", "TO")]
    is_stated = all(fact.name[0].islower() for fact in rest)  # it has no agent, and is not in the past
    if event.anchor.symbol in standard_facts().classes["PLACES"] and is_stated:
        yield from (fact._replace(arguments=(theme, *fact.arguments[1:])) for fact in rest)
    elif event.anchor.symbol in standard_facts().classes["NAMES"] and [fact.name for fact in rest] == ["Attribute"]:
        if isinstance(name := rest[0].arguments[1], str):
            yield from facts
            yield Equality(theme, name, event.anchor)
    elif len(stranded) == 1:
        yield from (fact for fact in facts if fact.name != "Theme" and fact is not stranded[0])
        yield stranded[0]._replace(arguments=(event, theme))


def with_senses_apart(boxes: Sequence[Box]) -> list[Box]:
    """Basic DRSs in which to run a shop, or to leave keys on a table, is another verb than to run or to leave."""
    facts, classes = [plain(fact) for box in boxes for fact in predicates(box)], standard_facts().classes
    objects = {fact.arguments[0]: fact.arguments[1] for fact in facts if fact.name == "Theme"}
    placed = {fact.arguments[0] for fact in facts if fact.name in ("on", "in", "with", "behind", "Recipient")}
    verbs = [fact for fact in facts if len(fact.arguments) == 1 and "VERB" in fact.anchor.keys]
    intransitive = {fact.name for fact in verbs if fact.arguments[0] not in objects}

    def is_other_sense(name: str, event: Term) -> bool:
        if name not in intransitive or not isinstance(theme := objects.get(event), Referent):
            return False
        is_path = theme.anchor.symbol in classes["PATHS"] or "MEASURE" in theme.anchor.keys
        return not is_path and (name in classes["OTHER_WITH_OBJECT"] or (name == "leave" and event in placed))

    def renamed(fact: Predicate) -> list[Predicate]:
        name, arguments, _ = plain(fact)
        is_other = len(arguments) == 1 and is_other_sense(name, arguments[0])
        return [fact._replace(name=f"{name}_something{suffix_of(fact.name)}") if is_other else fact]

    return [rewritten(box, renamed) for box in boxes]
