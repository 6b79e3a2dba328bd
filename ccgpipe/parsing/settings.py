"""The settings of the parser's search and of its training."""

from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

from ccgpipe.ccg.rules import rules_named
from ccgpipe.errors import InputError
from ccgpipe.maxent.settings import Settings

MAX_WORDS = 250
MOST_EDGES = 20_000_000
SCHEDULES = ("widen", "narrow")
DECODERS = ("viterbi", "recall")
MODELS = ("normal-form", "dependency", "hybrid")
_RELAXED_SHARE = 10  # with every rule allowed a chart grows fast, so that level gets this much less room


class CostWeights(NamedTuple):
    """The weights of the model's real-valued features, which are the supertagger's negative log-probabilities."""

    supertag: float = 0.0  # of each word's category
    head: float = 0.0  # of each word's head
    span: float = 0.0  # of each constituent of two words or more


class JointWeights(NamedTuple):
    """The weights for a supertagger that scores heads and spans, which the model's features did not learn beside."""

    costs: CostWeights
    features: float  # the share of the hashed features' weights that counts; with 0 they are not looked up


class Calibration(NamedTuple):
    """The map from a share of the chart to the probability of being right. The defaults leave it as it is.

    Each word multiplies that probability by the probability of its categories in the chart, to the power `left_out`.
    """

    sharpness: float = 1.0  # multiplies every score
    left_out: float = 0.0
    doubt: float = 0.0  # the negative logarithm of one more factor for each word, for what no score foresees


class Level(NamedTuple):
    """One attempt at a sentence."""

    beta: float
    cutoff: int
    seen_rules: bool
    max_edges: int
    span_beta: float = 0.0


def _option(default: Any, description: str, **flag: Any) -> Any:
    """A field of Search. `flag` has whatever else argparse needs to know."""
    return field(default=default, metadata={"help": description, **flag})


@dataclass(frozen=True)
class Search:
    """The options of the parser's search. Each field is also a keyword of `load`, and a flag of the command line."""

    betas: tuple[float, ...] = _option(
        (0.01, 0.002, 0.0001), "a word gets the categories within a factor B of its best", metavar="B,B,…"
    )
    cutoffs: tuple[int, ...] = _option((), "the tag dictionary's cutoff at each beta; 0 for none", metavar="K,K,…")
    schedule: str = _option("widen", "start with the largest beta (default) or the smallest", choices=SCHEDULES)
    normal_form: bool | None = _option(None, "Eisner's constraints (default: as the model was trained)")
    seen_rules: bool = _option(True, "combine categories only as training did (default)")
    relax: bool = _option(True, "drop that constraint for a last attempt (default)")
    max_edges: int = _option(500_000, "the limit on a chart's size", metavar="N")
    beam: float = _option(0.02, "drop what is this much less likely than its rival; 0 for no beam", metavar="B")
    roots: tuple[str, ...] = _option((), "the categories that a sentence may have", metavar="CAT,CAT,…")
    decoder: str = _option("viterbi", "the likeliest derivation (default), or the best recall", choices=DECODERS)
    nbest: int = _option(1, "give the K best derivations, with probabilities", metavar="K")
    distinct: bool = _option(False, "those must differ in their dependencies; other POS tags are tried too")
    probabilities: bool = _option(False, "give marginals, and count the derivations")
    lexicon: str | None = _option(None, "lines of `word CATEGORY...`, or an NLTK lexicon", metavar="FILE")
    lexicon_only: bool = _option(False, "use no model, and list every derivation that the lexicon allows")
    rules: tuple[str, ...] = _option((), "the rules or groups of rules to use", metavar="RULE,RULE,…")
    span_beta: float = _option(0.0, "at the largest beta, skip spans that are less likely than B", metavar="B")
    small_network: bool | None = _option(None, "score with the model's quicker network, if it has one")

    def __post_init__(self) -> None:
        if not all(isinstance(value, Real) for value in (*self.betas, self.beam, self.span_beta)):
            raise InputError("the betas and the beam must be numbers")
        if not all(isinstance(n, Integral) and int(n) < 2**31 for n in (*self.cutoffs, self.max_edges, self.nbest)):
            raise InputError("cutoffs, max_edges and nbest must be whole numbers, under two billion")
        if not self.betas or not all(0 < beta <= 1 for beta in self.betas):
            raise InputError("each beta must be above 0 and at most 1")
        if len(self.cutoffs) not in (0, 1, len(self.betas)) or any(k < 0 for k in self.cutoffs):
            raise InputError("give one dictionary cutoff, or one for each beta, and none below 0")
        for value, choices in ((self.schedule, SCHEDULES), (self.decoder, DECODERS)):
            if value not in choices:
                raise InputError(f"unknown setting {value!r}; choose from {', '.join(choices)}")
        for name, share in (("beam", self.beam), ("span beta", self.span_beta)):
            if not 0 <= share <= 1:
                raise InputError(f"the {name} must be from 0 (none) to 1")
        if not 1 <= self.max_edges <= MOST_EDGES:
            raise InputError(f"the limit on a chart's edges must be from 1 to {MOST_EDGES:,}")
        if self.nbest < 1 or (self.nbest > 1 and self.decoder != "viterbi"):
            raise InputError("an n-best list needs a length of 1 or more, and the Viterbi decoder")
        if self.lexicon_only and self.lexicon is None:
            raise InputError("parsing with only a lexicon needs one: give --lexicon FILE too")
        rules_named(self.rules)

    @property
    def lowest_beta(self) -> float:
        return min(self.betas)

    @property
    def needs_marginals(self) -> bool:
        return self.probabilities or self.decoder == "recall"

    @property
    def is_best_only(self) -> bool:
        """Whether Viterbi's derivation is all that is wanted."""
        return self.nbest == 1 and not self.needs_marginals

    @property
    def seeks_readings(self) -> bool:
        """Whether the n-best list should also have the readings that need other POS tags."""
        return self.distinct and self.nbest > 1

    def levels(self) -> list[Level]:
        """The levels, in the order in which they are tried."""
        cutoffs = self.cutoffs if len(self.cutoffs) > 1 else (self.cutoffs or (0,)) * len(self.betas)
        pairs = sorted(zip(self.betas, cutoffs, strict=True), key=lambda pair: -pair[0])
        # The spans widen faster than the categories: a sentence that gets that far has surprised the supertagger.
        spans = [self.span_beta * (beta / pairs[0][0]) ** 2 for beta, _ in pairs]
        levels = [Level(*pair, self.seen_rules, self.max_edges, span) for pair, span in zip(pairs, spans, strict=True)]
        return levels if self.schedule == "widen" else levels[::-1]

    def relaxed_level(self) -> Level | None:
        if not (self.relax and self.seen_rules):
            return None
        levels = sorted(self.levels(), reverse=True)
        beta, cutoff, _, max_edges, _ = levels[(len(levels) - 1) // 2]
        return Level(beta, cutoff, False, max(max_edges // _RELAXED_SHARE, 1))


# Each is a set of changes to the model's own defaults.
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "fast": {
        "betas": (0.1, 0.03, 0.003),
        "beam": 0.2,
        "span_beta": 0.03,
        "relax": False,
        "max_edges": 100_000,
        "small_network": True,
    },
    "exact": {"beam": 0.0, "span_beta": 0.0, "max_edges": 2_000_000},
}
LEXICON_ONLY_SEARCH: dict[str, Any] = {"betas": (1.0,), "beam": 0.0, "seen_rules": False, "nbest": 1000}


@dataclass(frozen=True)
class ParserTraining:
    """The options of the parser's training: its model, its charts and its estimator."""

    model: str = "normal-form"
    estimation: Settings = field(default_factory=lambda: Settings(sigma=0.3, tolerance=3e-4))
    betas: tuple[float, ...] = (0.003, 0.01, 0.05, 0.1, 0.5)  # the smallest whose chart fits is used
    cutoff: int = 0  # the tag dictionary's k
    normal_form: bool | None = None  # Eisner's constraints; by default on, except in the dependency model
    seen_rules: bool = True
    max_edges: int = 20_000
    feature_cutoff: int = 2
    supertag_feature: bool = True  # the supertagger's negative log-probabilities, as real-valued features
    supertag_scale: float = 2.0  # of their weights afterwards: the charts came from weaker taggers

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise InputError(f"unknown parsing model {self.model!r}; choose from {', '.join(MODELS)}")
        if self.feature_cutoff < 1:
            raise InputError("the feature cutoff must be 1 or more")
        self.search()

    def search(self) -> Search:
        is_normal = self.model != "dependency" if self.normal_form is None else self.normal_form
        return Search(self.betas, (self.cutoff,), "narrow", is_normal, self.seen_rules, False, self.max_edges, 0.0)


# With a transformer, the charts come from held-out sentences and the finished supertagger, so nothing is scaled.
TRANSFORMER_TRAINING = ParserTraining(
    estimation=Settings(sigma=0.1, tolerance=1e-5), betas=(1e-4, 1e-3, 0.01, 0.1), max_edges=50_000, supertag_scale=1.0
)
TRANSFORMER_SEARCH = {"betas": [0.01, 0.001, 0.00001], "beam": 0.01}  # stored with that parser, as its model's defaults
