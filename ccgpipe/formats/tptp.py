"""The formulas in TPTP's first-order form, an axiom a sentence. A sentence's other formulas are comments."""

import re
from collections.abc import Iterator, Sequence

from ccgpipe.formats.shared.escaping import document_id, sentence_id
from ccgpipe.formats.shared.meanings import REFUSED, MeaningReader, document_formula
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.formulas import Notation
from ccgpipe.semantics.drs.structure import Referent, Term
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.semantics.whole_text import whole_formula

_PLAIN = re.compile(r"[a-z][A-Za-z0-9_]*")


def document_entry(
    document: DocumentStream, templates: Templates | None = None, readings: bool = False, per_document: bool = False
) -> Iterator[str]:
    if per_document:
        whole = document_formula(document, templates, lambda meanings: whole_formula(meanings, Tptp()))
        name = _ascii(document_id(document.id, document.number))
        yield f"% document {name}\nfof(document_{document.number}, axiom, {whole or _functor(REFUSED, 0)}).\n\n"
        return
    reader = MeaningReader(templates, readings)
    for number, parse in enumerate(document.parses, document.first):
        caption = _ascii(f"{sentence_id(parse.id, number)}. {parse.text}")
        lines = [f"% {caption}", f"fof(sentence_{number}, axiom, {reader.best(parse, number, _formula)})."]
        for label, formula in reader.others(parse, number, _formula):
            lines.append(f"% fof(sentence_{number}_{re.sub(',? ', '_', label)}, axiom, {formula}).")
        yield "\n".join(lines) + "\n\n"


def _formula(meaning: SentenceMeaning) -> str:
    return Tptp().formula(meaning.basic())


class Tptp(Notation):
    """TPTP's first-order form."""

    true, implication, equivalence, existential, universal = "$true", "=>", "<=>", "?", "!"

    def term(self, term: Term) -> str:
        name = super().term(term)
        return name.upper() if isinstance(term, Referent) else _functor(name, 0)

    def atom(self, name: str, arguments: Sequence[str]) -> str:
        return super().atom(_functor(name, len(arguments)), arguments)

    def negated(self, formula: str) -> str:
        return f"~ {formula}"

    def quantified(self, quantifier: str, variables: Sequence[str], body: str) -> str:
        return f"{quantifier} [{','.join(variables)}] : {body}"


def _functor(name: str, arity: int) -> str:
    """A prover allows a symbol only one arity, so `up` the adverb, `up_2` the preposition and `up_0` a name differ."""
    if arity != 1 or name[-1].isdecimal():
        name = f"{name}_{arity}"
    return name if _PLAIN.fullmatch(name) else f"'{_ascii(name, '~')}'"


def _ascii(text: str, escape: str = "\\") -> str:
    """TPTP allows only printable ASCII."""
    return re.sub(r"[^ -~]", lambda found: f"{escape}u{ord(found[0]):04x}", text)
