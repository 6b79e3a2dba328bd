"""The learnt steps: an attacher, which mends the heads of the first tree, and a labeller of relations and tags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import ModelError
from ccgpipe.kernels.table import HashTable
from ccgpipe.kernels.vectors import aligned
from ccgpipe.storage.arrays import load_stage, require, save_stage
from ccgpipe.ud.features import PAIR_ATTRIBUTES, compile_templates
from ccgpipe.ud.inference import attach, attachment_keys, known_rows, label, label_keys

STAGE = "ud"
_ARRAYS = ("keys", "vectors", "output")


class Tag(NamedTuple):
    upos: str
    xpos: str
    feats: str


class Weights:
    """A network's features, a vector for each after the zero one, and its output layer."""

    def __init__(self, keys: np.ndarray, vectors: np.ndarray, output: np.ndarray) -> None:
        require(vectors.shape == (len(keys) + 1, len(output)), "a UD network's arrays do not fit together")
        self.keys, self.vectors, self.output = keys, aligned(vectors.shape, vectors.dtype), output
        self.vectors[:] = vectors
        table = HashTable(value=np.int32, default=0).add(keys, np.arange(1, len(vectors)))
        self.network = table.slots, self.vectors, output

    def rows(self, keys: np.ndarray) -> np.ndarray:
        return known_rows(self.network[0], keys)


class ArcTemplates:
    """Templates for a word as a dependent and as a head, and for a pair as `dependent's|head's|pair attribute`."""

    def __init__(self, words: Sequence[str], pairs: Sequence[str]) -> None:
        self.words, self.pairs = words, pairs
        dependents, heads, attributes = zip(*(template.split("|") for template in pairs), strict=True)
        compiled = compile_templates([*words, *words, *dependents, *heads])
        first, second, third, fourth = np.split(compiled, np.cumsum([len(words), len(words), len(pairs)]))
        columns = np.array([PAIR_ATTRIBUTES.index(name) for name in attributes], np.int64)
        self.compiled = first, second, third, fourth, columns

    def keys(self, attributes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return attachment_keys(attributes, self.compiled)


class Attacher(NamedTuple):
    templates: ArcTemplates
    weights: Weights

    def attach(self, attributes: np.ndarray) -> np.ndarray:
        return attach(attributes, self.templates.compiled, self.weights.network)


class Labels:
    """The labeller's templates and classes. `allowed` is as `best_labels` takes it, with the UPOS sorted."""

    def __init__(
        self, templates: Sequence[str], relations: Sequence[str], tags: Sequence[Tag], allowed: np.ndarray
    ) -> None:
        self.templates, self.relations, self.tags, self.allowed = templates, relations, tags, allowed
        self.upos, self.upos_of_tag = np.unique([tag.upos for tag in tags], return_inverse=True)
        self.count = len(relations) + len(self.upos) + len(tags)
        self.compiled = compile_templates(templates)
        require(allowed.shape == (3, len(self.upos), len(relations)), "the UD labels do not fit together")

    def keys(self, attributes: np.ndarray, heads: np.ndarray) -> np.ndarray:
        return label_keys(attributes, heads, self.compiled)


@dataclass(frozen=True)
class UdModel:
    """The stage `ud`. `lemmas` has those on which UD differs from our lemmatiser, by `word XPOS`.

    `case_labels` are the enhanced relations that the treebanks use, such as `obl:because_of`.
    """

    attacher: Attacher
    labels: Labels
    labeller: Weights
    lemmas: Mapping[str, str]
    case_labels: frozenset[str]

    def analyse(self, attributes: np.ndarray) -> tuple[list[int], list[str], list[Tag]]:
        """The head, relation and tag of each word that `describe` describes."""
        heads, labels = self.attacher.attach(attributes), self.labels
        best = label(attributes, heads, labels.compiled, self.labeller.network, labels.upos_of_tag, labels.allowed)
        relations, tags = best.T.tolist()
        return heads.tolist(), [labels.relations[at] for at in relations], [labels.tags[at] for at in tags]

    def save(self, folder: Path) -> None:
        settings = {
            "word_templates": self.attacher.templates.words,
            "pair_templates": self.attacher.templates.pairs,
            "label_templates": self.labels.templates,
            "relations": self.labels.relations,
            "tags": self.labels.tags,
            "lemmas": self.lemmas,
            "case_labels": sorted(self.case_labels),
        }
        arrays = {"allowed": self.labels.allowed}
        for network, weights in (("attacher", self.attacher.weights), ("labeller", self.labeller)):
            arrays |= {f"{network}_{name}": getattr(weights, name) for name in _ARRAYS}
        save_stage(folder, STAGE, settings, arrays)

    @staticmethod
    def load(folder: Path) -> "UdModel":
        settings, arrays = load_stage(folder, STAGE)

        def weights(network: str) -> Weights:
            return Weights(*(arrays[f"{network}_{name}"] for name in _ARRAYS))

        try:
            tags = [Tag(*tag) for tag in settings["tags"]]
            labels = Labels(settings["label_templates"], settings["relations"], tags, arrays["allowed"])
            templates = ArcTemplates(settings["word_templates"], settings["pair_templates"])
            attacher, labeller = Attacher(templates, weights("attacher")), weights("labeller")
            model = UdModel(attacher, labels, labeller, settings["lemmas"], frozenset(settings["case_labels"]))
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{folder}: cannot read this stage of the model ({error!r})") from None
        require(model.labeller.output.shape[1:] == (labels.count,), "the UD labeller does not fit its labels")
        return model
