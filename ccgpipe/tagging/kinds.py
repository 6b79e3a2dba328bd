"""The kinds of supertagger. A model names its own as `model`, in the settings of its stage `super`.

A kind's code is imported only when it is loaded, so none needs another's libraries.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ccgpipe.errors import ModelError
from ccgpipe.storage.manifest import SMALL, Stage
from ccgpipe.tagging.transformer.extra import require_runtime

if TYPE_CHECKING:
    from ccgpipe.scores.supertagger import Supertagger
    from ccgpipe.tagging.tagger import Tagger

JOINT = "joint"  # a recurrent network that a transformer has taught
JOINT_AFTER_POS = "joint-after-pos"  # the same, in a model whose POS tagger is the user's


class Sources(NamedTuple):
    """The sources from which a supertagger is loaded."""

    folder: Path
    taggers: Callable[[str], "Tagger"]  # the model's, by their tasks' names
    encoder: str | None  # a transformer's encoder, if the user names a folder
    device: str | None  # torch's name for where a transformer runs
    small: bool  # whether to take the quicker network, which the folder then has


class SupertaggerKind(NamedTuple):
    """A kind of supertagger, with its loader."""

    load: Callable[[Sources], "Supertagger"]
    is_joint: bool  # it finds POS tags and categories in one pass, and the model needs no POS tagger
    scores_structure: bool = True  # heads and spans


def _load_two_stage(sources: Sources) -> "Supertagger":
    from ccgpipe.tagging.two_stage import TwoStageSupertagger

    return TwoStageSupertagger(sources.folder, sources.taggers)


def _load_joint(sources: Sources, pos_tagger: Callable[[], "Tagger"] | None = None) -> "Supertagger":
    from ccgpipe.tagging.joint import JointSupertagger

    supertagger = JointSupertagger(sources.folder, sources.taggers("super"), pos_tagger)
    return supertagger.smaller() if sources.small else supertagger


def _load_after_pos(sources: Sources) -> "Supertagger":
    return _load_joint(sources, lambda: sources.taggers("pos"))


def _load_transformer(sources: Sources) -> "Supertagger":
    require_runtime()
    from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
    from ccgpipe.tagging.transformer.weights import TransformerWeights

    weights = TransformerWeights.load(sources.folder / SMALL if sources.small else sources.folder)
    return TransformerSupertagger(weights, sources.encoder, device=sources.device)


TWO_STAGE = SupertaggerKind(_load_two_stage, is_joint=False, scores_structure=False)
KINDS = {
    "maxent": TWO_STAGE,
    "crf": TWO_STAGE,
    "recurrent": TWO_STAGE,
    JOINT: SupertaggerKind(_load_joint, is_joint=True),
    JOINT_AFTER_POS: SupertaggerKind(_load_after_pos, is_joint=False),
    "transformer": SupertaggerKind(_load_transformer, is_joint=True),
}


def kind_name(stage: Stage) -> str:
    return str(stage.settings.get("model", "recurrent"))  # a tagger that was stored alone has no settings


def kind_of(stage: Stage) -> SupertaggerKind:
    name = kind_name(stage)
    if name not in KINDS:
        raise ModelError(f"{stage.folder}: this ccgpipe has no supertagger of the kind {name!r:.40}; upgrade ccgpipe")
    return KINDS[name]
