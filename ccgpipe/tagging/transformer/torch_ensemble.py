"""A model's networks in torch: for a GPU, or for a kind of encoder that has no graph in `runtime/`."""

from collections.abc import Iterator, Sequence

import torch

from ccgpipe.tagging.transformer.encoder import encoder_at
from ccgpipe.tagging.transformer.ensemble import SentenceScores
from ccgpipe.tagging.transformer.hardware import chosen_device, has_bfloat16
from ccgpipe.tagging.transformer.hub import Location
from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.network import Network
from ccgpipe.tagging.transformer.pieces import Pieces, by_length
from ccgpipe.tagging.transformer.weights import TransformerWeights

_CPU_BATCH_PIECES, _GPU_BATCH_PIECES = 512, 8192


class TorchEnsemble:
    """An Ensemble in float32, or in bfloat16 on a GPU that has it."""

    def __init__(self, members: Sequence[TransformerWeights], location: Location, device: str) -> None:
        hardware = chosen_device(device)
        self._batch_pieces = _CPU_BATCH_PIECES if hardware.type == "cpu" else _GPU_BATCH_PIECES
        self.labels = Labels.common([member.labels for member in members])
        self._networks: list[Network] = []
        for member in members:
            encoder = encoder_at(location, member.architecture.layers)
            network, self.pieces = Network.restored(member, encoder), encoder.pieces
            network.finish()
            network.keep_tags(*member.labels.places(self.labels))
            if hardware.type != "cpu" and has_bfloat16(hardware):
                network.use_bfloat16()
            if self._networks:  # the embeddings are frozen, and large
                network.encoder.set_input_embeddings(self._networks[0].encoder.get_input_embeddings())
            self._networks.append(network.to(hardware))

    def __call__(self, sentences: Sequence[Pieces]) -> list[SentenceScores]:
        by_number: dict[int, SentenceScores] = {}
        for batch in by_length(sentences, self._batch_pieces):
            by_number.update(zip(batch, self._run([sentences[number] for number in batch]), strict=True))
        return [by_number[number] for number in range(len(sentences))]

    def _run(self, sentences: Sequence[Pieces]) -> Iterator[SentenceScores]:
        batch = self.pieces.batch(sentences)
        with torch.inference_mode():
            outputs = zip(*(network(batch) for network in self._networks), strict=True)
            categories, pos, heads, spans = (torch.stack(scores).mean(0).cpu().numpy() for scores in outputs)
        first = 0
        for number, length in enumerate(map(len, sentences)):
            rows, square = slice(first, first + length), (number, slice(length), slice(length))
            yield SentenceScores(categories[rows], pos[rows], heads[square], spans[square])
            first += length
