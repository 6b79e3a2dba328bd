"""The parsing model: the seen rules, and a weight for each feature."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.errors import InputError, ModelError
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.settings import MODELS, Calibration, CostWeights, JointWeights
from ccgpipe.storage.arrays import load_stage, require, require_indices, save_stage

WEIGHT_STEP = 1 / 128  # stored weights are multiples of this
_NAME = "parser"
_NO_CHILD = -1


@dataclass(frozen=True, eq=False)
class ParsingModel:
    """The log-linear model over derivations, with the grammar that it was trained with."""

    grammar: Grammar
    kind: str  # one of MODELS
    normal_form: bool
    seen: Sequence[Step]
    keys: np.ndarray  # uint32, rising
    weights: np.ndarray
    cost_weights: CostWeights
    joint: JointWeights | None = None  # in place of `cost_weights`, for a supertagger that scores heads and spans
    calibration: Calibration = field(default_factory=Calibration)

    def save(self, folder: Path) -> None:
        """Write the model to a folder. Features whose weights round to nothing are left out."""
        numbers: dict[Category | None, int] = {None: _NO_CHILD}
        rules = [
            [numbers.setdefault(category, len(numbers) - 1) for category in (step.category, *step.children, None)[:3]]
            for step in self.seen
        ]
        settings = {
            "model": self.kind,
            "normal_form": self.normal_form,
            **{f"{name}_weight": weight for name, weight in self.cost_weights._asdict().items()},
            "joint": self.joint and [*self.joint.costs, self.joint.features],
            "calibration": self.calibration,
            "categories": [category.text for category in numbers if category],
            "rules": [step.rule.value for step in self.seen],
        }
        steps = np.rint(self.weights / WEIGHT_STEP).clip(-(2**15), 2**15 - 1).astype(np.int16)
        arrays = {
            "rules": np.array(rules, np.int32).reshape(-1, 3),
            "key_gaps": np.diff(self.keys[steps != 0], prepend=np.uint32(0)),  # these compress, unlike the keys
            "weights": steps[steps != 0],
        }
        save_stage(folder, _NAME, settings, arrays)
        self.grammar.save(folder / "grammar")

    @staticmethod
    def load(folder: Path, table_cache: TableCache = NO_CACHE) -> "ParsingModel":
        settings, arrays = load_stage(folder, _NAME, table_cache)
        try:
            grammar = Grammar.load(folder / "grammar")
            categories = list(map(Category.parse, settings["categories"]))
            rules, gaps, steps = arrays["rules"], arrays["key_gaps"], arrays["weights"]
            require_indices(rules, len(categories), "a category of a seen rule is", _NO_CHILD)
            require((rules[:, :2] >= 0).all(), "a seen rule has no child")
            seen = [
                Step(Rule(rule), categories[result], tuple(categories[c] for c in children if c != _NO_CHILD))
                for rule, (result, *children) in zip(settings["rules"], rules.tolist(), strict=True)
            ]
            require(all(map(_is_possible, seen)) and len(set(seen)) == len(seen), "a seen rule is malformed")
            fits = gaps.dtype == np.uint32 and steps.dtype == np.int16 and gaps.shape == steps.shape == (len(gaps),)
            require(fits, "the parser's weights do not fit its features")
            settings = {"head_weight": 0, "span_weight": 0, **settings}  # older models have neither
            kind, costs = settings["model"], CostWeights(*(float(settings[f"{n}_weight"]) for n in CostWeights._fields))
            joint, calibration = ([*map(float, settings.get(name) or ())] for name in ("joint", "calibration"))
            is_known = kind in MODELS and all(map(math.isfinite, [*costs, *joint, *calibration]))
            require(is_known and min(calibration, default=0) >= 0, "the parser's settings are not known")
            return ParsingModel(
                *(grammar, kind, bool(settings["normal_form"]), seen),
                *(np.cumsum(gaps, dtype=np.uint32), steps * WEIGHT_STEP, costs),
                JointWeights(CostWeights(*joint[:-1]), joint[-1]) if joint else None,
                Calibration(*calibration),
            )
        except (InputError, LookupError, TypeError, ValueError) as error:
            raise ModelError(f"{folder}: the parser is damaged, or from a newer release ({error})") from None


def _is_possible(step: Step) -> bool:
    return step.rule is not Rule.WORD and (len(step.children) == 1) == (step.rule in (Rule.TR, Rule.LEX))
