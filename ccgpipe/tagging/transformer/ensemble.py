"""A model's networks, made ready to run. They err in different places, so the mean of their scores beats either's."""

from collections.abc import Sequence

import torch

from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.hardware import chosen_device, number_formats
from ccgpipe.tagging.transformer.network import Labels, Logits, Network
from ccgpipe.tagging.transformer.pieces import Pieces, WordPieces
from ccgpipe.tagging.transformer.quantisation import quantise_layers
from ccgpipe.tagging.transformer.weights import TransformerWeights

_CPU_BATCH_PIECES, _GPU_BATCH_PIECES = 512, 8192
_SAMPLE = (
    "`` Why did n't anyone tell Dr. Okafor that the ferry , which left Bergen at 6:15 on March 3 , had been sold ? '' "
    "she asked . Prices of wheat and other grains ( see below ) rose 12 % ; if you want them to fall , write to us !"
)


class Ensemble:
    """Networks on one encoder. Their `labels` are the tags that all of them know."""

    def __init__(
        self,
        members: Sequence[TransformerWeights],
        encoder: str | None,
        number_format: torch.dtype | None,
        device: str | None = None,
    ) -> None:
        self._device = chosen_device(device)
        self.batch_pieces = _CPU_BATCH_PIECES if self._device.type == "cpu" else _GPU_BATCH_PIECES
        kinds = zip(*(member.labels for member in members), strict=True)
        self.labels = Labels(*([tag for tag in first if all(tag in other for other in rest)] for first, *rest in kinds))
        number_format = number_format or number_formats(self._device)[0]
        self._networks: list[Network] = []
        for member in members:
            network, self.pieces = _ready(member, self.labels, encoder, number_format)
            if self._networks:  # the embeddings are frozen, and large
                network.encoder.set_input_embeddings(self._networks[0].encoder.get_input_embeddings())
            self._networks.append(network.to(self._device))

    def __call__(self, sentences: Sequence[Pieces]) -> Logits:
        batch = self.pieces.batch(sentences).to(self._device)
        outputs = zip(*(network(batch) for network in self._networks), strict=True)
        return Logits(*(torch.stack(scores).mean(0) for scores in outputs))


def _ready(
    weights: TransformerWeights, labels: Labels, encoder: str | None, number_format: torch.dtype
) -> tuple[Network, WordPieces]:
    source, revision = (encoder, None) if encoder else weights.encoder[:2]
    loaded = load_encoder(source, weights.architecture.layers, revision)
    network = weights.network(loaded)
    network.finish()
    network.keep_tags(*weights.labels.places(labels))
    if number_format == torch.int8:
        sample = loaded.pieces.batch([loaded.pieces.of(_SAMPLE.split())])
        quantise_layers(network, lambda: network(sample))
    elif number_format == torch.bfloat16:
        network.use_bfloat16()
    return network, loaded.pieces
