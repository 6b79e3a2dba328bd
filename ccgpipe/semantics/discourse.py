"""The meaning of a text, a sentence at a time."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ccgpipe.errors import FormulaTooLarge
from ccgpipe.result import Parse
from ccgpipe.semantics.compose.fold import Fold
from ccgpipe.semantics.compose.rebracket import rebracket
from ccgpipe.semantics.compose.scope import Order, impose
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.entities import Memory
from ccgpipe.semantics.drs.logic import basic
from ccgpipe.semantics.drs.mentions import Mention
from ccgpipe.semantics.drs.ranking import Ranker
from ccgpipe.semantics.drs.resolution import resolve
from ccgpipe.semantics.drs.structure import Box, Term, merge
from ccgpipe.semantics.lexicon.templates import Templates, load_templates


class SentenceMeaning(NamedTuple):
    """One sentence's share of its document's DRS, which is the merge of them all.

    `drs` may mention referents of earlier sentences. `background` introduces those, each with its name or its noun.
    """

    parse: Parse
    index: int  # type: ignore[assignment]  # its place in the document, as anchors give it
    drs: Box
    background: Box
    mentions: tuple[Mention, ...]
    tree: Tree  # as it was rebracketed, for the extent of each phrase
    quoted: Collection[int] = ()  # the tokens inside quotation marks
    speaker: Term | None = None  # who says them, if that is known

    def basic(self) -> Box:
        """A closed, basic DRS for the sentence alone."""
        with bounded():
            return basic(merge([self.background, self.drs]))


class Discourse:
    """Reads the sentences of one document in order. Its memory is bounded."""

    def __init__(self, templates: Templates | None = None) -> None:
        self.templates = templates or load_templates()
        self.memory = Memory()
        self.ranker: Ranker | None = None  # of a pronoun's antecedents, if not the standard one
        self.length = 0
        self._previous: Tree | None = None

    def add(self, parse: Parse, order: Order = ()) -> SentenceMeaning:
        """Read the next sentence, with its quantifiers in `order` if one is given.

        After FormulaTooLarge the discourse goes on without the sentence.
        """
        self.length += 1
        with bounded():
            tree, box, subjects = compose(parse, self.length - 1, self.templates, self._previous, order)
            resolved = resolve(box, self.memory, subjects, tree.words, parse.line, self.ranker)
        self._previous = tree
        box, background, mentions, quoted, speaker = resolved
        return SentenceMeaning(parse, self.length - 1, box, background, mentions, tree, quoted, speaker)


def compose(
    parse: Parse, index: int, templates: Templates, previous: Tree | None, order: Order = ()
) -> tuple[Tree, Box, Collection[Term]]:
    """A sentence's rebracketed tree, its unresolved DRS, and the referents of its subjects."""
    tree = rebracket(Tree(parse, index, templates), previous)
    fold = Fold(impose(tree, order) if order else tree)
    return tree, fold.box(), fold.builder.subjects


def read_document(parses: Iterable[Parse], templates: Templates | None = None) -> Iterator[SentenceMeaning]:
    """The meanings of a document's sentences, as a stream."""
    return map(Discourse(templates).add, parses)


@contextmanager
def bounded() -> Iterator[None]:
    """Report a meaning that is too deep for Python's stack as one that is too large."""
    try:
        yield
    except RecursionError:
        raise FormulaTooLarge("its meaning is nested too deeply") from None
