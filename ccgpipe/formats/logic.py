"""A first-order formula for each sentence, on one line, as `nltk.sem.Expression.fromstring` reads it."""

from collections.abc import Iterator

from ccgpipe.formats.shared.formulas import ranked_formulas
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.drs.formulas import to_text
from ccgpipe.semantics.lexicon.templates import Templates


def document_entry(document: DocumentStream, templates: Templates | None = None) -> Iterator[str]:
    for _, _, formulas in ranked_formulas(document, templates):
        yield "".join(f"{to_text(formula)}\n" for formula in formulas)
