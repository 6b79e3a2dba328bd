"""One sentence's analysis, as the pipeline and the readers of derivations give it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.dependencies import Dependency, find_dependencies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.own_lexicon import OwnTerms
from ccgpipe.ccg.rules import Step
from ccgpipe.parsing.output import DependencyFields, DependencyRows
from ccgpipe.support.files import PathName
from ccgpipe.support.locks import cached_property

if TYPE_CHECKING:
    from nltk.sem import Expression

    from ccgpipe.drs import Drs
    from ccgpipe.semantics.triples import Triple
    from ccgpipe.ud.sentence import UdWord

OK = "ok"
FRAGMENTS = "fragments"


class Token(NamedTuple):
    """A word with its tags.

    `start` and `end` index the sentence's text. `chunk` and `entity` are None unless asked for.
    """

    word: str
    lemma: str
    pos: str
    category: Category
    start: int
    end: int
    chunk: str | None = None
    entity: str | None = None


class KnownDependencies(NamedTuple):
    """Dependencies that came with a derivation, perhaps with probabilities, and what they hold for."""

    steps: Sequence[Step]
    grammar: Grammar
    dependencies: Iterable[Dependency]


@dataclass(eq=False, repr=False)
class Parse:
    """A sentence with its derivation. `tree`, `tokens` and `dependencies` are worked out when first used.

    ccgpipe never changes one that it has made, though its owner may. `dataclasses.replace` gives a copy that keeps
    the parser's dependencies, unless it has other steps or another grammar.
    """

    words: Sequence[str]  # as typed
    pos: Sequence[str]
    steps: Sequence[Step]  # the derivation in postorder
    status: str = OK  # FRAGMENTS when there is no spanning analysis
    text: str = ""  # the sentence as typed; by default the words with spaces between
    spans: Sequence[tuple[int, int]] | None = None  # of the words in `text`; None for that default
    line: int | None = None  # where the sentence began in its input
    offset: int | None = None
    id: str | None = None
    probability: float | None = None  # that this derivation is the right one, when asked for
    derivation_count: float | None = None  # in the chart, when asked for
    alternatives: Sequence["Parse"] = ()  # the runners-up of an n-best list, best first
    chunks: Sequence[str] | None = None
    entities: Sequence[str] | None = None
    grammar: Grammar = field(default_factory=default_grammar)
    known_dependencies: KnownDependencies | None = None
    own_lemmas: Mapping[tuple[str, str], str] | None = None  # from the user's file, by word and POS tag
    document: Any = None  # the id of the text that `line` and `offset` count in
    unmet: Sequence[Constraint] = ()  # the user's constraints that this derivation breaks
    own_terms: OwnTerms | None = None  # the semantics of the lexicon that it was parsed with

    def __post_init__(self) -> None:
        if not self.text:
            self.text = " ".join(self.words)

    @staticmethod
    def from_tree(words: Sequence[str], pos: Sequence[str], tree: Derivation, **details: Any) -> "Parse":
        return Parse(words, pos, tree.steps(), **details)

    @property
    def category(self) -> Category:
        """The root's category."""
        return self.steps[-1].category

    @property
    def ranked(self) -> list["Parse"]:
        """The whole n-best list: this parse, then its alternatives."""
        return [self, *self.alternatives]

    @cached_property
    def categories(self) -> list[Category]:
        """The words' lexical categories."""
        return [step.category for step in self.steps if not step.children]

    @cached_property
    def tree(self) -> Derivation:
        return Derivation.from_steps(self.steps)

    @cached_property
    def dependencies(self) -> list[Dependency]:
        known = _known_dependencies(self)
        return find_dependencies(self.steps, self.grammar, self.words) if known is None else list(known)

    @property
    def word_spans(self) -> Sequence[tuple[int, int]]:
        """The start and end of each word in `text`."""
        if self.spans:
            return self.spans
        spans, start = [], 0
        for word in self.words:
            end = start + len(word)
            spans.append((start, end))
            start = end + 1
        return spans

    @cached_property
    def tokens(self) -> list[Token]:
        from ccgpipe.text.lemmas import lemmatise

        unset = [None] * len(self.words)
        columns = (self.words, self.pos, self.categories, self.word_spans, self.chunks or unset, self.entities or unset)
        lemmas = self.own_lemmas or {}
        return [
            Token(word, lemmas.get((word, pos)) or lemmatise(word, pos), pos, category, start, end, chunk, entity)
            for word, pos, category, (start, end), chunk, entity in zip(*columns, strict=True)
        ]

    @property
    def drs(self) -> "Drs":
        """The discourse representation structure of this sentence alone. Raises FormulaTooLarge as `logic` does."""
        from ccgpipe.drs import merged
        from ccgpipe.semantics.discourse import Discourse

        return merged([Discourse().add(self)])

    @property
    def logic(self) -> "Expression":
        """The first-order logical form. Raises FormulaTooLarge past the limit on its size."""
        from ccgpipe.semantics.discourse import Discourse
        from ccgpipe.semantics.drs.formulas import to_expression
        from ccgpipe.semantics.own_terms import own_formulas

        if self.own_terms:
            return own_formulas(self, only_first=True)[0]
        return to_expression(Discourse().add(self).basic())

    @property
    def readings(self) -> "list[Expression]":
        """The logical form of each scope reading. The first is `logic`."""
        from ccgpipe.semantics.drs.formulas import to_expression
        from ccgpipe.semantics.own_terms import own_formulas
        from ccgpipe.semantics.scope_readings import scope_readings

        if self.own_terms:
            return own_formulas(self)
        return [to_expression(reading.basic()) for reading in scope_readings(self)]

    @property
    def triples(self) -> "list[Triple]":
        """The triples of subject, relation and object: who did what to whom."""
        from ccgpipe.semantics.triples import find_triples

        return find_triples(self)

    @property
    def ud(self) -> "list[UdWord]":
        """The sentence's words in Universal Dependencies, with the columns of CoNLL-U."""
        from ccgpipe.ud.sentence import ud_words

        return ud_words(self)

    def format(
        self,
        name: str = "draw",
        quotes: bool = True,
        *,
        terms: bool = False,
        templates: PathName | None = None,
        **options: Any,
    ) -> str:
        """This parse as a whole document in one of `ccgpipe.formats.FORMATS`."""
        from ccgpipe.formats import Format

        return Format(name, quotes, terms, templates, options).document([self])

    def _repr_svg_(self) -> str:
        """The picture that Jupyter shows."""
        return self.format("svg")

    def __getstate__(self) -> dict[str, Any]:
        # A deep tree would overflow pickle's stack, and the steps give it back.
        return {name: value for name, value in vars(self).items() if name != "tree"}

    def __repr__(self) -> str:
        return f"<Parse {self.category} ({self.status}): {self.text!r}>"


def _known_dependencies(parse: Parse) -> Iterable[Dependency] | None:
    known = parse.known_dependencies
    return known.dependencies if known and known.steps is parse.steps and known.grammar is parse.grammar else None


def dependency_fields(parse: Parse) -> Iterable[DependencyFields]:
    """A parse's dependencies as tuples, for printers, which are quicker if no objects are made and kept."""
    known = None if "dependencies" in vars(parse) else _known_dependencies(parse)
    return known.fields() if type(known) is DependencyRows else parse.dependencies
