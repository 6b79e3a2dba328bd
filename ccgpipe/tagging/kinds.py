"""The kinds of supertagger. A model names its own as `model`, in the settings of its stage `super`.

A kind's code is imported only when it is loaded, so none needs another's libraries.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ccgpipe.errors import ModelError
from ccgpipe.storage.manifest import Stage

if TYPE_CHECKING:
    from ccgpipe.scores.supertagger import Supertagger
    from ccgpipe.tagging.tagger import Tagger


class SupertaggerKind(NamedTuple):
    """How to load one kind of supertagger."""

    load: Callable[[Path, Callable[[str], "Tagger"]], "Supertagger"]  # from its folder, and the model's taggers by name
    is_joint: bool  # it finds POS tags and categories in one pass, and the model needs no POS tagger


def _load_two_stage(folder: Path, taggers: Callable[[str], "Tagger"]) -> "Supertagger":
    from ccgpipe.tagging.two_stage import TwoStageSupertagger

    return TwoStageSupertagger(folder, taggers)


_TWO_STAGE = SupertaggerKind(_load_two_stage, is_joint=False)
KINDS = {"maxent": _TWO_STAGE, "crf": _TWO_STAGE, "recurrent": _TWO_STAGE}


def kind_of(stage: Stage) -> SupertaggerKind:
    name = str(stage.settings.get("model", "recurrent"))  # a tagger that was stored alone has no settings
    if name not in KINDS:
        raise ModelError(f"{stage.folder}: this ccgpipe has no supertagger of the kind {name!r:.40}; upgrade ccgpipe")
    return KINDS[name]
