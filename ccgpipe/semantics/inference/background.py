"""The user's background knowledge, from plain English sentences."""

from collections.abc import Iterator

from ccgpipe.errors import InputError
from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.structure import NOW, Box, Condition, Implication, Negation, Predicate, Sort
from ccgpipe.semantics.inference.paraphrases import normalised
from ccgpipe.semantics.inference.problem import is_whole
from ccgpipe.semantics.inference.statements import Source, Statement, holding, predicates, rewritten, variables
from ccgpipe.semantics.inference.times import TENSES, Calendar
from ccgpipe.semantics.lexicon.templates import Templates


def read_knowledge(parse: Parse, templates: Templates) -> Iterator[Statement]:
    """What one sentence says. A rule in the present tense holds at all times."""
    meaning = Discourse(templates).add(parse)
    if not is_whole(meaning.drs) or parse.category.feature != "dcl":
        raise InputError(f"knowledge must be a statement, and this was not parsed as one: {parse.text}")
    box = Calendar([meaning.basic()]).dated(normalised(meaning.basic()))
    yield Statement(Source.KNOWLEDGE, parse.text, box)
    if len(box.conditions) == 1 and not box.referents:
        for relation in TENSES:
            if law := _at_all_times(box.conditions[0], relation):
                yield Statement(Source.KNOWLEDGE, parse.text, holding(law))


def _at_all_times(law: Condition, relation: str) -> Condition | None:
    """The rule with any time for its "now", if its cases are events. So whoever snored, slept."""
    (time,) = variables(1, Sort.TIME)

    def is_present(fact: Predicate) -> bool:
        return fact.name == "Time" and fact.arguments[1:] == (NOW,)

    def shifted(box: Box, is_outermost: bool = False) -> Box:
        moved = rewritten(box, lambda f: [Predicate(relation, (f.arguments[0], time)) if is_present(f) else f])
        return moved._replace(referents=(time, *box.referents)) if is_outermost else moved

    if type(law) is Implication and any(map(is_present, predicates(law.antecedent))):
        return Implication(shifted(law.antecedent, True), shifted(law.consequent), law.anchor)
    if type(law) is Negation and any(map(is_present, predicates(law.box))):
        return Negation(shifted(law.box, True), law.anchor)
    return None
