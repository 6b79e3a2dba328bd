"""A parser for lambeq that needs no download. Install it with the extra `lambeq`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from lambeq import CCGParser, CCGRule, CCGTree, CCGType

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import Derivation, fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.errors import CcgpipeError, InputError
from ccgpipe.formats.shared.lowering import lowered
from ccgpipe.pipeline.pipeline import load
from ccgpipe.result import OK, Parse
from ccgpipe.support.files import PathName
from ccgpipe.text.inputs import as_sentence

__all__ = ["CcgpipeParser", "NoParseError", "to_ccg_tree"]
_CLOSER = "<sentence>"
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
    With `one_type`, every sentence gets a tree of type S, as `to_ccg_tree` describes.
    """

    def __init__(
        self,
        root_cats: Iterable[str] | None = None,
        verbose: str = "suppress",
        *,
        model: PathName | None = None,
        fragments: bool = False,
        one_type: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(root_cats, verbose)
        self._fragments, self._one_type = fragments or one_type, one_type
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
        readable: dict[int, Sequence[str]] = {}
        for number, sentence in enumerate(sentences):
            given = sentence if isinstance(sentence, str) else _spaceless(sentence)
            try:
                as_sentence(given)  # only a check: the pipeline has the user's own words
                readable[number] = given
            except InputError:
                if not suppress_exceptions:
                    raise
        trees: list[CCGTree | None] = [None] * len(sentences)
        for number, parse in zip(readable, self._pipeline.pipe(readable.values()), strict=True):
            if parse.status == OK or self._fragments:
                typed = [word for word in sentences[number] if not isinstance(word, str) or word.strip()]
                are_words = tokenised and all(isinstance(word, str) for word in typed)
                trees[number] = to_ccg_tree(replace(parse, words=typed) if are_words else parse, self._one_type)
            elif not suppress_exceptions:
                raise NoParseError(f"no spanning analysis for {parse.text!r}; fragments=True would give a tree")
        return trees


def _spaceless(tokens: Iterable[Any]) -> list[Any]:
    """The tokens as the parser takes them: `New York` as `New_York`, and without any that are blank."""
    joined = ("_".join(token.split()) if isinstance(token, str) else token for token in tokens)
    return [token for token in joined if token != ""]


def to_ccg_tree(parse: Parse, one_type: bool = False) -> CCGTree:
    """The derivation as lambeq's own kind of tree.

    With `one_type`, one more word, `<sentence>`, takes a root that is not S, or all the fragments, and gives S.
    """
    if not one_type:
        return _tree(parse.steps, parse.words)
    parts = [_tree(node.steps(), parse.words[node.start : node.end]) for node in _fragments(parse.tree)]
    if len(parts) == 1 and parts[0].biclosed_type == CCGType.SENTENCE:
        return parts[0]
    wired = [part for part in parts if part.biclosed_type != CCGType.PUNCTUATION]
    closing = reduce(lambda result, part: result.slash("\\", part.biclosed_type), wired, CCGType.SENTENCE)
    tree = CCGTree(_CLOSER, biclosed_type=closing)
    for part in reversed(parts):
        if part.biclosed_type == CCGType.PUNCTUATION:
            tree = CCGTree(rule=CCGRule("LP"), biclosed_type=tree.biclosed_type, children=[part, tree])
        else:
            tree = CCGTree(rule=CCGRule("BA"), biclosed_type=tree.biclosed_type.result, children=[part, tree])
    return tree


def _fragments(node: Derivation) -> list[Derivation]:
    return [part for child in node.children for part in _fragments(child)] if node.rule is Rule.GLUE else [node]


def _tree(steps: Sequence[Step], words: Sequence[str]) -> CCGTree:
    return fold(
        lowered(steps).steps(),
        lambda step, position: CCGTree(words[position], biclosed_type=_type(step.category)),
        _branch,
    )


def _branch(step: Step, children: list[CCGTree]) -> CCGTree:
    tree = CCGTree(rule=_rule(step), biclosed_type=_type(step.category), children=children)
    is_marks = tree.biclosed_type == CCGType.PUNCTUATION  # lambeq cannot draw two marks as a phrase
    return CCGTree(tree.text, biclosed_type=tree.biclosed_type) if is_marks else tree


def _rule(step: Step) -> CCGRule:
    if step.rule is Rule.TR:
        return CCGRule("FTR" if step.category.slash == "/" else "BTR")
    return CCGRule("U" if step.rule is Rule.LEX else step.rule.name)


def _type(category: Category) -> CCGType:
    if category.is_atom:
        return _ATOMS.get(category.name, CCGType.PUNCTUATION)
    return _type(category.result).slash(category.slash, _type(category.argument))
