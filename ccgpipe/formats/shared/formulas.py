"""A formula for every sentence, so that the output stays in line with the input."""

from ccgpipe.errors import FormulaTooLarge
from ccgpipe.formats.shared.escaping import sentence_id
from ccgpipe.result import Parse
from ccgpipe.semantics.formulas import ATOM, Formula
from ccgpipe.semantics.logic import logical_form
from ccgpipe.semantics.templates import Templates
from ccgpipe.support.progress import log

REFUSED: Formula = (ATOM, "Refused", ())


def formula_or_refusal(parse: Parse, number: int, templates: Templates | None) -> Formula:
    try:
        return logical_form(parse, templates)
    except FormulaTooLarge as error:
        log.warning("sentence %s is refused: %s", sentence_id(parse.id, number), error)
        return REFUSED
