"""Gathering the axioms that bear on one problem."""

from collections.abc import Iterable, Iterator, Sequence

from ccgpipe.semantics.drs.logic import basic
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Implication, Negation, Predicate, all_conditions
from ccgpipe.semantics.drs.symbols import IN_STATE, symbol
from ccgpipe.semantics.inference import actual, degrees, groups, people, presuppositions, reference, scene, times
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.lexical import derived_axioms, places_of_roles, plural_names, word_axioms
from ccgpipe.semantics.inference.problem import Problem
from ccgpipe.semantics.inference.statements import Source, Statement, lifted, plain, predicates, suffix_of
from ccgpipe.semantics.inference.wordnet import WordNet
from ccgpipe.semantics.lexicon.drafts import boxed
from ccgpipe.semantics.lexicon.primitives import Builder
from ccgpipe.semantics.lexicon.templates import Templates


def axioms(
    problem: Problem, templates: Templates, background: Sequence[Statement], wordnet: WordNet | None, strict: bool
) -> list[Statement]:
    """The laws of the problem's words, and what its texts take for granted."""
    known = _relevant(background, {fact.name for fact in problem.facts})
    facts = [*problem.facts, *(plain(fact) for statement in known for fact in predicates(statement.box))]
    laws = [*known, *presuppositions.impersonal_you(problem.told, problem.claim)]
    laws += () if strict else [*scene.absolute_adjectives(facts), *scene.compounds(facts), *scene.portions(facts)]
    facts += [fact for law in laws[len(known) :] for fact in predicates(law.box)]
    postulates = [law._replace(box=problem.calendar.dated(law.box)) for law in _postulates(templates, facts, strict)]
    laws += postulates
    facts += [fact for law in postulates for fact in predicates(law.box) if fact.name in ("Degree", people.PERSON)]
    implied = [fact for law in postulates for fact in predicates(law.box) if "NOUN" in fact.anchor.keys]
    laws += [*degrees.degree_axioms(facts), *degrees.unit_axioms(facts)]
    laws += people.person_axioms(problem.asserted, facts, problem.names, strict)
    laws += [*presuppositions.possession(facts), *actual.imitations(problem.predicates)]
    laws += word_axioms([*implied, *facts], wordnet, strict) if wordnet else ()
    laws += [*plural_names(facts), *places_of_roles(facts)]
    laws += derived_axioms(facts, laws)
    laws += problem.calendar.axioms(facts)
    return [*_wherever_needed(laws, problem), *_taken_for_granted(problem)]


def _taken_for_granted(problem: Problem) -> Iterator[Statement]:
    told, claim, facts = problem.told, problem.claim, problem.facts
    rules = (condition for condition in all_conditions(told) if type(condition) is Implication)
    has_conditionals = any("UNIVERSAL" not in rule.anchor.keys for rule in rules)
    yield from presuppositions.existence(told._replace(referents=()), has_conditionals)
    yield from presuppositions.majorities(claim)
    yield from presuppositions.distinct_names([told, claim], list(problem.names))
    yield from presuppositions.overlapping_majorities(facts)
    yield from presuppositions.containment(problem.predicates, problem.names)
    yield from presuppositions.specific_indefinites(told)
    yield from actual.privation(told)
    yield from actual.bans_on_actual_things(told)
    yield from groups.group_axioms(told, claim)
    yield from groups.all_that_one_has(problem.meanings, [box for _, box in problem.premises])
    yield from reference.apart_from_totals(told, list(problem.names))
    yield from degrees.sizes_for_their_kinds(problem.asserted, facts)
    if problem.is_one_time:
        yield from presuppositions.nonexistence(told)
        yield from times.compared_events(problem.predicates)


def _relevant(statements: Sequence[Statement], names: set[str]) -> list[Statement]:
    """The statements that share a word with these, or with another such statement."""
    waiting = [
        (one, {plain(fact).name for fact in predicates(one.box) if fact.name[0].islower()}) for one in statements
    ]
    chosen: list[Statement] = []
    while reached := [pair for pair in waiting if not names.isdisjoint(pair[1])]:
        waiting = [pair for pair in waiting if names.isdisjoint(pair[1])]
        chosen += [statement for statement, _ in reached]
        names = names.union(*(own for _, own in reached))
    return chosen


def _postulates(templates: Templates, facts: Sequence[Predicate], strict: bool) -> Iterator[Statement]:
    """The postulates of the words that occur, and of the words that occur in those postulates."""
    anchors = {str(fact[1][1]) if fact.name == "Degree" else fact.name: fact.anchor for fact in reversed(facts)}
    waiting = [(*entry, Source.POSTULATE, False) for entry in templates.postulates]
    waiting += [(*entry, Source.POSTULATE, True) for entry in standard_facts().postulates]
    waiting += [(*entry, Source.CONVENTION, True) for entry in standard_facts().conventions if not strict]
    while reached := [entry for entry in waiting if not entry[0] or {entry[0], symbol(entry[0])} & anchors.keys()]:
        waiting = [entry for entry in waiting if entry not in reached]
        for word, term, source, is_defeasible in reached:
            anchor = anchors.get(word, NO_ANCHOR)._replace(symbol=word and symbol(word))
            box = basic(boxed(term(Builder(), anchor)))
            yield Statement(source, f"The meaning of {word!r}." if word else "A postulate.", box, is_defeasible)
            if not is_defeasible:
                anchors = {fact.name: NO_ANCHOR for fact in predicates(box) if fact.name[0].islower()} | anchors


def _wherever_needed(laws: Iterable[Statement], problem: Problem) -> Iterator[Statement]:
    """The laws, and their copies for the states and worlds in which the problem uses their words."""
    laws = list({(law.text, _shape(law)): law for law in laws}.values())
    # Happy at school and sad at home: what is said with a qualification excludes no opposite outright.
    qualified = {plain(fact).name for fact in problem.predicates if suffix_of(fact.name) == IN_STATE}
    yield from (law for law in laws if not (_is_exclusion(law) and qualified.intersection(_shape(law))))
    for suffix in sorted({suffix_of(fact.name) for fact in problem.predicates} - {""}):
        names = {plain(fact).name for fact in problem.predicates if suffix_of(fact.name) == suffix}
        degree_laws = [law for law in laws if "Degree" in names and "Degree" in _shape(law)]
        for law in dict.fromkeys(_relevant(laws, names) + degree_laws):
            if not any(suffix_of(name) for name in _shape(law)):
                yield law._replace(box=lifted(law.box, suffix))


def _is_exclusion(law: Statement) -> bool:
    return law.is_defeasible and all(type(condition) is Negation for condition in law.box.conditions)


def _shape(law: Statement) -> tuple[str, ...]:
    return tuple(fact.name for fact in predicates(law.box))
