"""Fitting a parser's few last weights on development data: its joint weights by F1, its calibration by likelihood."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import ccgpipe
from ccgpipe.evaluation.parses import Scores, score_parses
from ccgpipe.evaluation.systems import read_all
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.parser import Parser
from ccgpipe.parsing.settings import MAX_WORDS, Calibration, CostWeights, JointWeights, Search
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.result.building import build_parse
from ccgpipe.storage.manifest import Stage, write_model
from ccgpipe.support.progress import log
from ccgpipe.text.forms import model_forms
from ccgpipe.text.sentence import Sentence
from ccgpipe.training.distillation.reparsing import model_search
from tools.build.run import Run

_FIRST_WEIGHTS = (0.4, 0.4, 0.5)  # of heads, spans and features, where that of the supertags is 1
_STEPS = (1.5, 1.2)
_SHARPNESSES = (0.5, 0.7, 0.85, 1.0, 1.2)
_SUREST = 1 - 1e-6


class Development:
    """Gold sentences with a model's supertagger's scores, to be parsed again and again."""

    def __init__(self, model: Model, gold: Path) -> None:
        self.search = model_search(model)
        self._gold = [entry for entry in read_all(gold) if not entry.fault and len(entry.words) <= MAX_WORDS]
        self._words = [[entry.words[place] for place in range(len(entry.words))] for entry in self._gold]
        forms = list(map(model_forms, self._words))
        self._scored = model.supertagger.score(forms, [None] * len(forms), self.search.lowest_beta)

    def parses(self, parser: ParsingModel, search: Search) -> list[Parse]:
        found = zip(Parser(parser).parse(self._scored, search), self._words, strict=True)
        return [build_parse(Sentence(words, " ".join(words)), output, parser.grammar) for output, words in found]

    def scores(self, parses: Sequence[Parse]) -> Scores:
        return score_parses(self._gold, parses)


def with_features_of(parser: ParsingModel, other: ParsingModel, share: float) -> ParsingModel:
    """The parser with a share of another's feature weights added to its own."""
    keys, places = np.unique(np.concatenate([parser.keys, other.keys]), return_inverse=True)
    return replace(parser, keys=keys, weights=np.bincount(places, np.r_[parser.weights, share * other.weights]))


def with_joint_weights(parser: ParsingModel, development: Development) -> ParsingModel:
    """The parser with the joint weights that coordinate ascent on labelled F1 finds."""

    def weighted(weights: Sequence[float]) -> ParsingModel:
        head, span, features = weights
        return replace(parser, joint=JointWeights(CostWeights(-1.0, -head, -span), features))

    def f1(weights: Sequence[float]) -> float:
        score = development.scores(development.parses(weighted(weights), development.search)).f1
        log.info("weights of heads, spans and features %s: F1 %.2f", np.round(weights, 2), score)
        return score

    best = f1(_FIRST_WEIGHTS), list(_FIRST_WEIGHTS)
    for step in _STEPS:
        for place in range(len(_FIRST_WEIGHTS)):
            trials = [[*best[1][:place], best[1][place] * by, *best[1][place + 1 :]] for by in (step, 1 / step)]
            best = max(best, *((f1(weights), weights) for weights in trials))
    return weighted(best[1])


def calibrated(parser: ParsingModel, development: Development) -> ParsingModel:
    """The parser with the calibration that best predicts which sentences come out wholly right."""
    search = replace(development.search, probabilities=True)

    def log_probabilities(calibration: Calibration) -> tuple[np.ndarray, list[Parse]]:
        parses = development.parses(replace(parser, calibration=calibration), search)
        return np.log([max(parse.probability or 0, math.ulp(0)) for parse in parses]), parses

    (plain, parses), (counted, _) = log_probabilities(Calibration()), log_probabilities(Calibration(left_out=1.0))
    evidence = np.array([plain - counted, [len(parse.words) for parse in parses]])
    is_right = np.array([counts.exact_sentences for counts in development.scores(parses).sentences], bool)

    def surprise(weights: np.ndarray, shares: np.ndarray) -> float:
        probabilities = np.exp(shares - weights @ evidence).clip(1 - _SUREST, _SUREST)
        return float(-np.log(np.where(is_right, probabilities, 1 - probabilities)).mean())

    fits = []
    for sharpness in _SHARPNESSES:
        shares = plain if sharpness == 1 else log_probabilities(Calibration(sharpness))[0]
        fit = minimize(surprise, [0.5, 0.01], (shares,), bounds=[(0, None)] * 2)
        fits.append((fit.fun, Calibration(sharpness, *np.round(fit.x, 4).tolist())))
        log.info("%s: %.4f nats a sentence", fits[-1][1], fit.fun)
    return replace(parser, calibration=min(fits)[1])


def tuned(
    run: Run, stages: Mapping[str, Stage], corpora: Sequence[str] = ("masc",), fits_joint_weights: bool = False
) -> dict[str, Stage]:
    """The stages with their parser fitted on MASC dev, and scored on the dev part of each corpus."""
    draft, treebank = run.scratch / "draft", run.path("treebank")
    write_model(draft, stages)
    model = run.model_at(draft)
    development, parser = Development(model, treebank / "masc.dev.auto"), model.parser.model
    parser = calibrated(with_joint_weights(parser, development) if fits_joint_weights else parser, development)
    stored = run.trainer().store("tuned", parser)
    stage = replace(stages["parser"], folder=stored.folder, files=stored.files)
    write_model(draft, {**stages, "parser": stage})
    pipeline = ccgpipe.load(draft, encoder=model.encoder)
    scores = {f"{name} dev": ccgpipe.evaluate(treebank / f"{name}.dev.auto", pipeline).summary() for name in corpora}
    log.info("%s", scores)
    return {**stages, "parser": replace(stage, scores=scores)}
