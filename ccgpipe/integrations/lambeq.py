"""A parser for lambeq that needs no download. Install it with the extra `lambeq`."""

from collections.abc import Iterable, Sequence
from typing import Any

from lambeq import CCGParser, CCGRule, CCGTree, CCGType

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.errors import CcgpipeError, InputError
from ccgpipe.formats.shared.lowering import lowered
from ccgpipe.pipeline.pipeline import load
from ccgpipe.result import OK, Parse
from ccgpipe.support.files import PathName
from ccgpipe.text.inputs import as_sentence

__all__ = ["CcgpipeParser", "NoParseError", "to_ccg_tree"]
_ATOMS = {
    "N": CCGType.NOUN,
    "NP": CCGType.NOUN_PHRASE,
    "S": CCGType.SENTENCE,
    "PP": CCGType.PREPOSITIONAL_PHRASE,
    "conj": CCGType.CONJUNCTION,
}


class NoParseError(CcgpipeError):
    """A sentence has only fragments."""


class CcgpipeParser(CCGParser):
    """The pipeline, as one of lambeq's parsers.

    With `fragments`, a sentence that has no spanning analysis gets a tree all the same.
    """

    def __init__(
        self,
        root_cats: Iterable[str] | None = None,
        verbose: str = "suppress",
        *,
        model: PathName | None = None,
        fragments: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(root_cats, verbose)
        self._fragments = fragments
        if root_cats is not None:
            settings["roots"] = tuple(root_cats)
        self._pipeline = load(model, **settings)

    def sentences2trees(
        self,
        sentences: Sequence[str] | Sequence[Sequence[str]],
        tokenised: bool = False,
        suppress_exceptions: bool = False,
        verbose: str | None = None,
    ) -> list[CCGTree | None]:
        if isinstance(sentences, str) or any(isinstance(sentence, str) == tokenised for sentence in sentences):
            raise InputError(
                f"with tokenised={tokenised}, give a list of {'lists of words' if tokenised else 'strings'}"
            )
        readable = {}
        for number, sentence in enumerate(sentences):
            try:
                as_sentence(sentence)  # only a check: the pipeline has the user's own words
                readable[number] = sentence
            except InputError:
                if not suppress_exceptions:
                    raise
        trees: list[CCGTree | None] = [None] * len(sentences)
        for number, parse in zip(readable, self._pipeline.pipe(readable.values()), strict=True):
            if parse.status == OK or self._fragments:
                trees[number] = to_ccg_tree(parse)
            elif not suppress_exceptions:
                raise NoParseError(f"no spanning analysis for {parse.text!r}; fragments=True would give a tree")
        return trees


def to_ccg_tree(parse: Parse) -> CCGTree:
    """The derivation as lambeq's own kind of tree."""
    return fold(
        lowered(parse.steps).steps(),
        lambda step, position: CCGTree(parse.words[position], biclosed_type=_type(step.category)),
        lambda step, children: CCGTree(rule=_rule(step), biclosed_type=_type(step.category), children=children),
    )


def _rule(step: Step) -> CCGRule:
    if step.rule is Rule.TR:
        return CCGRule("FTR" if step.category.slash == "/" else "BTR")
    return CCGRule("U" if step.rule is Rule.LEX else step.rule.name)


def _type(category: Category) -> CCGType:
    if category.is_atom:
        return _ATOMS.get(category.name, CCGType.PUNCTUATION)
    return _type(category.result).slash(category.slash, _type(category.argument))
