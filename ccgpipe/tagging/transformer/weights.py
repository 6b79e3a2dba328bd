"""What fine-tuning has learnt, as a model stores it. The encoder itself is not stored."""

from collections import Counter
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError, ModelError
from ccgpipe.storage.arrays import load_stage, require, save_stage
from ccgpipe.storage.manifest import SMALL
from ccgpipe.tagging.transformer.hub import EncoderIdentity
from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.settings import KIND, Architecture

_NAME = "super"


def require_fit(fits: bool) -> None:
    require(fits, "the transformer's weights do not fit its network")


class TransformerWeights(NamedTuple):
    """The adapters and output layers, with what is needed to rebuild their network."""

    encoder: EncoderIdentity
    architecture: Architecture
    labels: Labels
    tag_counts: np.ndarray  # [categories, POS tags]: how often training saw the two on one word
    parameters: dict[str, np.ndarray]  # those of `Network.learnt`, in float16
    small: "TransformerWeights | None" = None  # a quicker network, which scores beside this one or alone

    def check_encoder(self, found: EncoderIdentity) -> None:
        if found.fingerprint != self.encoder.fingerprint:
            raise ModelError(
                f"{found.source}: this is not the encoder that the model was trained on, "
                f"which is {self.encoder.source}" + (f" at {self.encoder.revision}" if self.encoder.revision else "")
            )

    def members(self) -> list["TransformerWeights"]:
        """The weights of each network apart, the large one first."""
        return [self._replace(small=None), *(self.small.members() if self.small else ())]

    def tag_pairs(self) -> Counter[tuple[str, str]]:
        """The counts of `tag_counts`, by category and POS tag."""
        return Counter(dict(zip(product(*self.labels), self.tag_counts.ravel().tolist(), strict=True)))

    def save(self, folder: Path) -> None:
        settings = {"model": KIND, "encoder": self.encoder._asdict(), "architecture": asdict(self.architecture)}
        save_stage(folder, _NAME, settings | self.labels._asdict(), {"tag_counts": self.tag_counts, **self.parameters})
        if self.small:
            (folder / SMALL).mkdir(exist_ok=True)
            self.small.save(folder / SMALL)

    @staticmethod
    def load(folder: Path) -> "TransformerWeights":
        settings, arrays = load_stage(folder, _NAME)
        small = TransformerWeights.load(folder / SMALL) if (folder / SMALL).is_dir() else None
        try:
            labels, counts = Labels(settings["categories"], settings["pos"]), arrays.pop("tag_counts")
            require(counts.shape == tuple(map(len, labels)), "the transformer's counts do not fit its tags")
            list(map(Category.parse, labels.categories))
            encoder, architecture = EncoderIdentity(**settings["encoder"]), Architecture(**settings["architecture"])
            return TransformerWeights(encoder, architecture, labels, counts, arrays, small)
        except (InputError, LookupError, TypeError) as error:
            raise ModelError(f"{folder}: the transformer is damaged, or from a newer release ({error!r})") from None
