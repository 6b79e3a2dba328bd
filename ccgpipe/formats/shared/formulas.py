"""A formula for every sentence, so that the output stays in line with the input."""

from collections.abc import Iterator

from ccgpipe.errors import FormulaTooLarge
from ccgpipe.formats.shared.escaping import sentence_id
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.structure import Box, Predicate
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.support.progress import log

REFUSED = Box((), (Predicate("Refused", ()),))


def ranked_formulas(document: DocumentStream, templates: Templates | None) -> Iterator[tuple[int, Parse, list[Box]]]:
    """Each sentence's number, its parse, and a basic DRS for each of its n-best list. Runners-up are read alone."""
    discourse = Discourse(templates)
    for number, parse in enumerate(document.parses, document.first):
        readers = [discourse, *(Discourse(templates) for _ in parse.alternatives)]
        yield number, parse, [_or_refusal(*pair, number) for pair in zip(readers, parse.ranked, strict=True)]


def _or_refusal(discourse: Discourse, parse: Parse, number: int) -> Box:
    try:
        return discourse.add(parse).basic()
    except FormulaTooLarge as error:
        log.warning("sentence %s is refused: %s", sentence_id(parse.id, number), error)
        return REFUSED
