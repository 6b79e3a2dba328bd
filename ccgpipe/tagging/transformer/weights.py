"""What fine-tuning has learnt, as a model stores it. The encoder itself is not stored."""

from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ccgpipe.errors import InputError, ModelError
from ccgpipe.storage.arrays import load_stage, require, save_stage
from ccgpipe.tagging.transformer.encoder import Encoder, EncoderIdentity
from ccgpipe.tagging.transformer.network import Labels, Network
from ccgpipe.tagging.transformer.settings import KIND, Architecture

_NAME = "super"


class TransformerWeights(NamedTuple):
    encoder: EncoderIdentity
    architecture: Architecture
    labels: Labels
    tag_counts: np.ndarray  # [categories, POS tags]: how often training saw the two on one word
    parameters: dict[str, np.ndarray]  # those of `Network.learnt`, in float16

    @staticmethod
    def of(
        network: Network, encoder: EncoderIdentity, architecture: Architecture, labels: Labels, tag_counts: np.ndarray
    ) -> "TransformerWeights":
        parameters = {name: each.detach().half().cpu().numpy() for name, each in network.learnt().items()}
        return TransformerWeights(encoder, architecture, labels, tag_counts, parameters)

    def network(self, encoder: Encoder) -> Network:
        if encoder.identity.fingerprint != self.encoder.fingerprint:
            raise ModelError(
                f"{encoder.identity.source}: this is not the encoder that the model was trained on, "
                f"which is {self.encoder.source}" + (f" at {self.encoder.revision}" if self.encoder.revision else "")
            )
        network = Network(encoder.module, self.architecture, self.labels)
        learnt = {name: torch.from_numpy(values) for name, values in self.parameters.items()}
        shapes = [{name: each.shape for name, each in own.items()} for own in (learnt, network.learnt())]
        require(shapes[0] == shapes[1], "the transformer's weights do not fit its network")
        network.load_state_dict(learnt, strict=False)
        return network.eval()

    def save(self, folder: Path) -> None:
        settings = {"model": KIND, "encoder": self.encoder._asdict(), "architecture": asdict(self.architecture)}
        save_stage(folder, _NAME, settings | self.labels._asdict(), {"tag_counts": self.tag_counts, **self.parameters})

    @staticmethod
    def load(folder: Path) -> "TransformerWeights":
        settings, arrays = load_stage(folder, _NAME)
        try:
            labels, counts = Labels(settings["categories"], settings["pos"]), arrays.pop("tag_counts")
            require(counts.shape == tuple(map(len, labels)), "the transformer's counts do not fit its tags")
            encoder, architecture = EncoderIdentity(**settings["encoder"]), Architecture(**settings["architecture"])
            return TransformerWeights(encoder, architecture, labels, counts, arrays)
        except (InputError, LookupError, TypeError) as error:
            raise ModelError(f"{folder}: the transformer is damaged, or from a newer release ({error!r})") from None
