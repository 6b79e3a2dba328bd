"""The families of encoder that have a graph: BERT's, with RoBERTa and DistilBERT, and ModernBERT's.

A batch's pieces are packed as [pieces, width], so no product is spent on padding. Only attention sees the windows.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from ccgpipe.tagging.transformer.pieces import PieceBatch
from ccgpipe.tagging.transformer.runtime.graph import MICROSOFT, Graph, Linear
from ccgpipe.tagging.transformer.runtime.parameters import Parameters, Tensors

_MASKED = np.float32(-1e30)


class Family(ABC):
    """An encoder's design, with the sizes in its config.json."""

    layer_names: ClassVar[str]

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.depth, self._heads = int(config["num_hidden_layers"]), int(config["num_attention_heads"])
        if config["hidden_size"] % self._heads:
            raise ValueError("its attention heads do not divide its width")
        self.prefix = ""  # of its tensors' names, in a file that also has a task's

    def parts(self, layers: int) -> tuple[str, ...]:
        """How the names of the tensors begin, in an encoder that is cut to this many layers."""
        return "embeddings.", "final_norm.", *(f"{self.layer_names}.{number}." for number in range(layers))

    def layout(self, batch: PieceBatch) -> dict[str, np.ndarray]:
        """The graph's inputs that say where the packed pieces are in their windows."""
        is_piece = batch.is_piece
        bias = np.where(is_piece, np.float32(0), _MASKED)[:, None, None]
        return {
            "padded": is_piece.cumsum().reshape(is_piece.shape) - 1,
            "packed": np.argwhere(is_piece),
            "bias": bias.repeat(is_piece.shape[1], 2),
        }

    @abstractmethod
    def tables(self, tensors: Tensors) -> tuple[np.ndarray, np.ndarray | None]:
        """The embeddings of pieces, and of their positions."""

    @abstractmethod
    def first(self, graph: Graph, parameters: Parameters, vectors: str) -> str:
        """What comes between the embeddings and the layers."""

    @abstractmethod
    def layer(self, graph: Graph, parameters: Parameters, number: int, vectors: str) -> str: ...

    def last(self, graph: Graph, parameters: Parameters, vectors: str) -> str:
        """What comes after the layers."""
        return vectors

    def _attention(self, graph: Graph, queries_keys_values: list[str], bias: str = "bias") -> str:
        padded = [graph.op("Gather", each, "padded") for each in queries_keys_values]
        mixed = graph.op("MultiHeadAttention", *padded, "", "", bias, num_heads=self._heads, domain=MICROSOFT)
        return graph.op("GatherND", mixed, "packed")


class Bert(Family):
    """BERT (Devlin and others 2019), and those that differ only in their training."""

    layer_names = "encoder.layer"
    _projections = ("attention.self.query", "attention.self.key", "attention.self.value")
    _mixing, _mixing_norm = "attention.output.dense", "attention.output.LayerNorm"
    _up, _down, _down_norm = "intermediate.dense", "output.dense", "output.LayerNorm"

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        is_roberta = config["model_type"].endswith("roberta")
        self.prefix = "roberta." if is_roberta else f"{config['model_type']}."
        self._first_position = config.get("pad_token_id", 1) + 1 if is_roberta else 0
        self._epsilon = config.get("layer_norm_eps", 1e-12)

    def tables(self, tensors: Tensors) -> tuple[np.ndarray, np.ndarray | None]:
        positions = tensors["embeddings.position_embeddings.weight"][self._first_position :]
        if "embeddings.token_type_embeddings.weight" in tensors:
            positions += tensors["embeddings.token_type_embeddings.weight"][0]
        return tensors["embeddings.word_embeddings.weight"], positions

    def first(self, graph: Graph, parameters: Parameters, vectors: str) -> str:
        return _normalised(graph, parameters, "embeddings.LayerNorm", vectors, self._epsilon)

    def layer(self, graph: Graph, parameters: Parameters, number: int, vectors: str) -> str:
        layer = f"{self.layer_names}.{number}."

        def added(vectors: str, inner: str, linear: str, norm: str) -> str:
            summed = graph.op("Add", graph.linear(inner, parameters.linear(layer + linear)), vectors)
            return _normalised(graph, parameters, layer + norm, summed, self._epsilon)

        projections = Linear.stacked([parameters.linear(layer + name) for name in self._projections])
        mixed = self._attention(graph, graph.split(graph.linear(vectors, projections), 3))
        vectors = added(vectors, mixed, self._mixing, self._mixing_norm)
        hidden = graph.op("Gelu", graph.linear(vectors, parameters.linear(layer + self._up)))
        return added(vectors, hidden, self._down, self._down_norm)


class DistilBert(Bert):
    """DistilBERT (Sanh and others 2019): BERT under other names."""

    layer_names = "transformer.layer"
    _projections = ("attention.q_lin", "attention.k_lin", "attention.v_lin")
    _mixing, _mixing_norm = "attention.out_lin", "sa_layer_norm"
    _up, _down, _down_norm = "ffn.lin1", "ffn.lin2", "output_layer_norm"

    def __init__(self, config: dict[str, Any]) -> None:
        names = {"num_hidden_layers": "n_layers", "num_attention_heads": "n_heads", "hidden_size": "dim"}
        super().__init__(config | {usual: config[own] for usual, own in names.items()})


class ModernBert(Family):
    """ModernBERT (Warner and others 2024): rotary positions, gated layers, and mostly local attention."""

    layer_names = "layers"

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.prefix, self._epsilon = "model.", config.get("norm_eps", 1e-5)
        self._head_width = config["hidden_size"] // self._heads
        period, ropes = config.get("global_attn_every_n_layers", 3), config.get("rope_parameters") or {}
        usual = ["sliding_attention" if number % period else "full_attention" for number in range(self.depth)]
        self._kinds = config.get("layer_types") or usual
        self._bases = {
            "full_attention": config.get("global_rope_theta", 160_000.0),
            "sliding_attention": config.get("local_rope_theta", 10_000.0),
        } | {kind: rope["rope_theta"] for kind, rope in ropes.items()}

    def layout(self, batch: PieceBatch) -> dict[str, np.ndarray]:
        inputs, places = super().layout(batch), np.arange(batch.ids.shape[1])
        is_near = abs(places - places[:, None]) <= self.config.get("local_attention", 128) // 2
        inputs |= {"full_attention": inputs["bias"], "sliding_attention": np.where(is_near, inputs["bias"], _MASKED)}
        for kind, base in self._bases.items():
            angles = inputs["packed"][:, 1, None, None] * base ** -np.linspace(0, 1, self._head_width // 2, False)
            inputs[f"{kind} cos"], inputs[f"{kind} sin"] = (
                turn(angles).astype(np.float32) for turn in (np.cos, np.sin)
            )
        return inputs

    def tables(self, tensors: Tensors) -> tuple[np.ndarray, np.ndarray | None]:
        return tensors["embeddings.tok_embeddings.weight"], None

    def first(self, graph: Graph, parameters: Parameters, vectors: str) -> str:
        return _normalised(graph, parameters, "embeddings.norm", vectors, self._epsilon)

    def layer(self, graph: Graph, parameters: Parameters, number: int, vectors: str) -> str:
        layer, kind = f"{self.layer_names}.{number}.", self._kinds[number]
        inner = _normalised(graph, parameters, layer + "attn_norm", vectors, self._epsilon) if number else vectors
        queries, keys, values = graph.split(graph.linear(inner, parameters.linear(layer + "attn.Wqkv")), 3)
        turned = [self._rotated(graph, each, kind) for each in (queries, keys)]
        mixed = self._attention(graph, [*turned, values], bias=kind)
        vectors = graph.op("Add", graph.linear(mixed, parameters.linear(layer + "attn.Wo")), vectors)
        inner = _normalised(graph, parameters, layer + "mlp_norm", vectors, self._epsilon)
        hidden, gates = graph.split(graph.linear(inner, parameters.linear(layer + "mlp.Wi")), 2)
        hidden = graph.op("Mul", graph.op("Gelu", hidden), gates)
        return graph.op("Add", graph.linear(hidden, parameters.linear(layer + "mlp.Wo")), vectors)

    def last(self, graph: Graph, parameters: Parameters, vectors: str) -> str:
        return _normalised(graph, parameters, "final_norm", vectors, self._epsilon)

    def _rotated(self, graph: Graph, vectors: str, kind: str) -> str:
        """Turn the two halves of each head's vector, as complex numbers, by angles that grow with the position."""
        op, cos, sin = graph.op, f"{kind} cos", f"{kind} sin"
        real, imaginary = graph.split(op("Reshape", vectors, np.array([0, self._heads, -1])), 2)
        halves = (
            op("Sub", op("Mul", real, cos), op("Mul", imaginary, sin)),
            op("Add", op("Mul", real, sin), op("Mul", imaginary, cos)),
        )
        return op("Flatten", op("Concat", *halves, axis=-1))


_FAMILIES: dict[str, type[Family]] = {
    **dict.fromkeys(["bert", "electra", "roberta", "xlm-roberta"], Bert),
    "distilbert": DistilBert,
    "modernbert": ModernBert,
}


def family_of(config: dict[str, Any]) -> Family | None:
    """The family, or None if it is unknown, or if the settings ask for what its graph does not do."""
    usual = {
        **dict.fromkeys(["hidden_act", "activation", "hidden_activation"], "gelu"),
        **dict.fromkeys(["is_decoder", "add_cross_attention"], False),
        "position_embedding_type": "absolute",
        "embedding_size": config.get("hidden_size"),
        "rope_scaling": None,
    }
    family, ropes = _FAMILIES.get(config.get("model_type", "")), config.get("rope_parameters") or {}
    is_usual = all(config.get(name, value) == value for name, value in usual.items())
    is_usual &= all(rope.get("rope_type", "default") == "default" for rope in ropes.values())
    return family(config) if family and is_usual else None


def _normalised(graph: Graph, parameters: Parameters, name: str, vectors: str, epsilon: float) -> str:
    learnt = (parameters.vector(f"{name}.{part}") for part in ("weight", "bias"))
    return graph.op("LayerNormalization", vectors, *(each for each in learnt if each is not None), epsilon=epsilon)
