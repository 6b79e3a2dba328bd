"""Whether a model and a lexicon can give meanings at all, found before anything is printed."""

from collections.abc import Iterable

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.own_lexicon import OwnLexicon
from ccgpipe.errors import InputError
from ccgpipe.pipeline.pieces import PieceParser
from ccgpipe.semantics.lexicon.types import unknown_atoms
from ccgpipe.support.progress import log


def check_categories(parser: PieceParser, shows_own_terms: bool) -> None:
    """Raise InputError for a category that may have no meaning. `shows_own_terms` if a lexicon's can be used."""
    lexicon, search = parser.lexicon, parser.search
    if lexicon and lexicon.terms and search.lexicon_only:
        if not shows_own_terms:
            raise InputError("its {semantics} are shown only by the format logic, and as terms", search.lexicon)
        if word := _without_term(lexicon, parser.grammar.punctuation):
            raise InputError(f"an entry for {word!r:.60} has no {{semantics}}", search.lexicon)
        return
    if lexicon and lexicon.terms:
        log.warning("the lexicon's {semantics} are used only with --lexicon-only; these meanings are the templates'")
    if cause := _unknown(parser.own_categories, "lexicon"):
        raise InputError(f"{cause}; or give each entry its {{semantics}}, in NLTK's notation", search.lexicon)
    if cause := _unknown({category for step in parser.parser.model.seen for category in step.children}, "model"):
        raise InputError(cause)


def _without_term(lexicon: OwnLexicon, punctuation: frozenset[Category]) -> str | None:
    entries = ((word, category) for word, categories in lexicon.entries.items() for category in categories)
    lacking = (entry for entry in entries if entry not in (lexicon.terms or ()) and entry[1] not in punctuation)
    return next((word for word, _ in lacking), None)


def _unknown(categories: Iterable[Category], owner: str) -> str:
    atoms = ", ".join(sorted({atom for category in categories for atom in unknown_atoms(category)}))
    return atoms and f"meanings need CCGbank's atoms S, NP, N and PP, but this {owner} has {atoms:.100}"
