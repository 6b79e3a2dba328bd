"""A tagging task, and the choices in training a tagger for it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ccgpipe.errors import InputError
from ccgpipe.maxent.settings import Settings
from ccgpipe.tagging.features.predicates import POS_DISTRIBUTION, TAG, Predicate, Spread

MODELS = {
    "maxent": "a maximum-entropy model of each tag, given the previous two",
    "crf": "a linear-chain conditional random field",
    "recurrent": "a maximum-entropy model of each tag over a small recurrent network",
}
SIZE_STEP = 32  # a network's layers are whole tiles of the matrix product


@dataclass(frozen=True)
class NetworkSettings:
    """The recurrent tagger's sizes and training schedule."""

    width: int = 96  # of a word's vector
    memory: int = 64  # cells in each direction of a layer
    layers: int = 2
    epochs: int = 9
    batch_words: int = 500
    rate: float = 0.004
    embedding_rate: float = 0.1
    dropout: float = 0.25
    predicate_dropout: float = 0.3
    decay: float = 0.03

    def __post_init__(self) -> None:
        if min(self.width, self.memory, self.layers, self.epochs, self.batch_words) < 1:
            raise InputError("a network's sizes and its number of epochs must be 1 or more")
        if self.width % SIZE_STEP or self.memory % SIZE_STEP:
            raise InputError(f"a network's width and memory must be multiples of {SIZE_STEP}")


@dataclass(frozen=True)
class Options:
    """The options of a tagger's training."""

    model: str = "maxent"
    estimation: Settings = field(default_factory=lambda: Settings(sigma=1.5, tolerance=1e-4))
    network: NetworkSettings = field(default_factory=NetworkSettings)
    history: bool = True  # whether to use the predicates on earlier tags
    tag_cutoff: int = 1  # rarer tags are never assigned
    dictionary_cutoff: int | None = None  # a word this frequent takes only the tags that it was seen with
    feature_cutoff: int = 1  # rarer pairs of a predicate and a tag get no weight of their own
    recased: float = 0.0  # the share of sentences seen again in capitals, in lower case or as a headline
    pos_distribution: bool = False  # whether to use the predicates on the POS tagger's probabilities
    conjunctions: int = 0  # how many conjunctions of the task's predicates to discover

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise InputError(f"unknown kind of tagger {self.model!r}; choose from {', '.join(MODELS)}")
        if min(self.tag_cutoff, self.feature_cutoff) < 1 or (self.dictionary_cutoff or 1) < 1:
            raise InputError("a cutoff must be 1 or more")
        if not 0 <= self.recased <= 1:
            raise InputError("the share of recased sentences must be from 0 to 1")
        if self.conjunctions < 0:
            raise InputError("the number of conjunctions must be 0 or more")


@dataclass(frozen=True)
class Task:
    """A tagging task: a name, the contextual predicates, and the default options."""

    name: str
    predicates: tuple[Predicate, ...]
    options: Options = field(default_factory=Options)

    def predicates_for(self, options: Options, lists: Collection[str] = ()) -> list[Predicate]:
        """The predicates that this kind of model can use. An attribute named `in X` needs the list X."""
        chosen = [p for p in self.predicates if options.history or not p.history]
        chosen = [p for p in chosen if not (name := p.atoms[0].attribute.name).startswith("in ") or name[3:] in lists]
        if not options.pos_distribution:
            chosen = [p for p in chosen if p.atoms[0].attribute != POS_DISTRIBUTION]
        if options.model == "crf":
            return [*(p for p in chosen if not p.history), TAG[-1]]
        if options.model == "recurrent":  # the network carries the context itself
            return [p for p in chosen if all(at == 0 and not isinstance(what, Spread) for what, at in p.atoms)]
        return chosen
