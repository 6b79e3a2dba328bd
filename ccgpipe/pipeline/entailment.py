"""Entailment between texts."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.pipeline.pipeline import Pipeline, load
from ccgpipe.result import Parse
from ccgpipe.semantics.inference.entailment import SECONDS, Judge, Verdict
from ccgpipe.semantics.inference.readings import READINGS
from ccgpipe.semantics.inference.wordnet import WordNet
from ccgpipe.semantics.lexicon.templates import load_templates
from ccgpipe.support.files import PathName

Text = str | Parse


def load_reader(
    model: PathName | None = None, encoder: PathName | None = None, words: PathName | None = None
) -> Pipeline:
    """A pipeline that gives the judge several readings of each sentence."""
    return load(model, encoder=encoder, words=words, nbest=READINGS, distinct=True)


_default_pipeline, _wordnet = lru_cache(1)(load_reader), lru_cache(1)(WordNet)


def entails(
    premises: Text | Sequence[Text],
    hypothesis: Text,
    *,
    pipeline: Pipeline | None = None,
    wordnet: bool | PathName = False,
    seconds: float = SECONDS,
    strict: bool = False,
    templates: PathName | None = None,
) -> str:
    """`entailment`, `contradiction` or `neutral`, which is also the answer when the prover's `seconds` run out.

    `wordnet` is True to look for the user's copy, or its folder. With `strict`, "a dog" in a premise and "a dog" in
    the hypothesis may be different dogs. `templates` is a file of the user's semantic templates.
    """
    judge = make_judge(wordnet, seconds, strict, templates)
    texts = premises if isinstance(premises, Sequence) and not isinstance(premises, str) else [premises]
    return decide(judge, pipeline or _default_pipeline(), texts, hypothesis).label


def make_judge(wordnet: bool | PathName, seconds: float, strict: bool = False, path: PathName | None = None) -> Judge:
    lexicon = None if wordnet is False else _wordnet(None if wordnet is True else Path(wordnet))
    return Judge(seconds, lexicon, load_templates(path), strict)


def decide(judge: Judge, pipeline: Pipeline, premises: Sequence[Text], hypothesis: Text) -> Verdict:
    *given, claim = (_parses(pipeline, text) for text in (*premises, hypothesis))
    if not claim:
        raise InputError("the hypothesis is empty")
    return judge.verdict([parse for parses in given for parse in parses], claim)


def _parses(pipeline: Pipeline, text: Text) -> list[Parse]:
    if not isinstance(text, str | Parse):
        raise InputError(f"a premise or hypothesis is a string or a Parse, not {text!r:.40}")
    return [text] if isinstance(text, Parse) else list(pipeline.parse_text(text))
