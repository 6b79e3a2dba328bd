"""The formulas in TPTP's first-order form, an axiom a sentence. The runners-up of an n-best list are comments."""

import re
from collections.abc import Iterator, Sequence

from ccgpipe.formats.shared.formulas import ranked_formulas
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.drs.formulas import Notation
from ccgpipe.semantics.drs.structure import Referent, Term
from ccgpipe.semantics.lexicon.templates import Templates

_PLAIN = re.compile(r"[a-z][A-Za-z0-9_]*")


def document_entry(document: DocumentStream, templates: Templates | None = None) -> Iterator[str]:
    for number, parse, formulas in ranked_formulas(document, templates):
        best, *others = (Tptp().formula(formula) for formula in formulas)
        lines = [f"% {_ascii(parse.text)}", f"fof(sentence_{number}, axiom, {best})."]
        lines += [f"% fof(sentence_{number}_{rank}, axiom, {text})." for rank, text in enumerate(others, 2)]
        yield "\n".join(lines) + "\n\n"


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
