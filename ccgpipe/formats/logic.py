"""A first-order formula for each sentence, on one line, as `nltk.sem.Expression.fromstring` reads it.

Any other formula of the same sentence follows a comment, which `nltk.sem.logic.read_logic` passes over.
"""

from collections.abc import Iterator
from functools import partial

from ccgpipe.formats.shared.escaping import document_id, sentence_id
from ccgpipe.formats.shared.meanings import REFUSED, MeaningReader, document_formula, label, or_refusal
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.formulas import checked_text, to_text
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.semantics.own_terms import own_formulas
from ccgpipe.semantics.whole_text import whole_formula


def document_entry(
    document: DocumentStream,
    templates: Templates | None = None,
    readings: bool = False,
    ids: bool = False,
    per_document: bool = False,
) -> Iterator[str]:
    if per_document:
        whole = document_formula(document, templates, lambda meanings: checked_text(whole_formula(meanings)))
        yield f"# document {document_id(document.id, document.number)}\n" * ids + f"{whole or REFUSED}\n"
        return
    reader = MeaningReader(templates, readings)
    for number, parse in enumerate(document.parses, document.first):
        if parse.own_terms:
            formulas = list(_own(parse, number, readings))
        else:
            formulas = [("", reader.best(parse, number, _formula)), *reader.others(parse, number, _formula)]
        comment = f"# sentence {sentence_id(parse.id, number)}"
        yield "".join(
            (f"{comment}, {which}\n" if which else f"{comment}\n" * ids) + f"{formula}\n" for which, formula in formulas
        )


def _formula(meaning: SentenceMeaning) -> str:
    return checked_text(to_text(meaning.basic()))


def _own(parse: Parse, number: int, readings: bool) -> Iterator[tuple[str, str]]:
    """The labelled formulas that a lexicon's own semantics gives."""

    def texts(ranked: Parse) -> list[str]:
        return [str(formula) for formula in own_formulas(ranked, only_first=not readings)]

    for rank, ranked in enumerate(parse.ranked, 1):
        formulas = or_refusal(partial(texts, ranked), parse, number) or [REFUSED]
        yield from ((label(rank, reading), formula) for reading, formula in enumerate(formulas, 1))
