"""A model folder, whose stages are loaded when first used."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ccgpipe.errors import ModelError
from ccgpipe.storage.arrays import require
from ccgpipe.storage.manifest import EMBEDDED, SMALL, STAGE_NAMES, read_manifest
from ccgpipe.support.files import PathName, check_path
from ccgpipe.support.locks import cached_property
from ccgpipe.tagging.kinds import TWO_STAGE, Sources, SupertaggerKind, kind_name, kind_of
from ccgpipe.tagging.transformer.settings import KIND as TRANSFORMER
from ccgpipe.text.splitter import Boundaries, Splitter
from ccgpipe.text.user_words import UserWords, read_user_words

if TYPE_CHECKING:
    from ccgpipe.kernels.table_cache import TableCache
    from ccgpipe.parsing.parser import Parser
    from ccgpipe.questions import QuestionClassifier
    from ccgpipe.scores.supertagger import Supertagger
    from ccgpipe.tagging.tagger import Tagger

ACCURATE, CLASSIC = EMBEDDED.with_name("accurate"), EMBEDDED.with_name("classic")
# Each one's folder, and the stages that it takes from the default model.
NAMED_MODELS: dict[str, tuple[Path, tuple[str, ...]]] = {
    "default": (EMBEDDED, ()),
    "accurate": (ACCURATE, ("splitter", "chunk", "ner")),
    "classic": (CLASSIC, ("splitter", "pos", "chunk", "ner")),
}
_WORTH_CACHING = 500_000  # bytes


class Model:
    """A model, from its folder or its name. Each stage is checked and loaded when it is first used.

    `encoder` is a folder to take a transformer's encoder from, and `device` is torch's name for where it runs.
    `words` is a file of the user's own words.
    """

    def __init__(
        self,
        source: PathName | None = None,
        encoder: PathName | None = None,
        words: PathName | UserWords | None = None,
        device: str | None = None,
    ) -> None:
        check_path("" if source is None else source, "a model")
        check_path("" if encoder is None else encoder, "an encoder's folder")
        self.source: PathName | None
        if source is None or (source in NAMED_MODELS and not Path(source).is_dir()):
            self.source, (self.folder, names) = source, NAMED_MODELS[str(source or "default")]
            shared = {name: stage for name, stage in read_manifest(EMBEDDED).items() if name in names}
        else:
            self.source = self.folder = Path(source).expanduser().absolute()
            shared = {}
        self.stages = shared | read_manifest(self.folder)
        self.encoder = None if encoder is None else str(Path(encoder).expanduser().absolute())
        self.words = words if isinstance(words, UserWords) else UserWords() if words is None else read_user_words(words)
        self.device = device
        self._verified: set[str] = set()
        self._taggers: dict[str, Tagger] = {}

    def _checked(self, name: str) -> Path:
        if name not in self.stages:
            raise ModelError(f"{self.folder}: this model has no {STAGE_NAMES[name]}; see `ccgpipe train --help`")
        if name not in self._verified:
            self.stages[name].verify()
            self._verified.add(name)
        return self.stages[name].folder

    def _table_cache(self, name: str) -> "TableCache":
        """The cache for a stage that has been checked. A small one is as quickly done without."""
        from ccgpipe.kernels.table_cache import TableCache

        stage = self.stages[name]
        is_large = sum((stage.folder / file).stat().st_size for file in stage.files) >= _WORTH_CACHING
        return TableCache(repr(stage.files) if is_large else "")

    @cached_property
    def splitter(self) -> Splitter:
        if "splitter" not in self.stages:
            return self.tokenising
        return self.words.added_to(Splitter.load(self._checked("splitter"), _default_boundaries))

    @cached_property
    def tokenising(self) -> Splitter:
        """The splitter for lone sentences. It loads nothing unless a word needs mending."""
        return self.words.added_to(Splitter(fallback=_default_boundaries))

    def tagger(self, name: str) -> "Tagger":
        if name not in self._taggers:
            from ccgpipe.tagging.tagger import Tagger
            from ccgpipe.tagging.tasks import TASKS

            self._taggers[name] = Tagger.load(self._checked(name), TASKS[name], self._table_cache(name))
        return self._taggers[name]

    @cached_property
    def supertagger(self) -> "Supertagger":
        return self._load_supertagger(small=False)

    @cached_property
    def small_supertagger(self) -> "Supertagger":
        """The supertagger with the quicker network, in a model that has one."""
        return self._load_supertagger(small=True) if (self._checked("super") / SMALL).is_dir() else self.supertagger

    def _load_supertagger(self, small: bool) -> "Supertagger":
        return self.kind.load(Sources(self._checked("super"), self.tagger, self.encoder, self.device, small))

    def scorer(self, small: bool | None) -> "Supertagger":
        """The supertagger that the option `small_network` chooses."""
        return self.small_supertagger if small else self.supertagger

    @property
    def kind(self) -> SupertaggerKind:
        return kind_of(self.stages["super"]) if "super" in self.stages else TWO_STAGE

    @property
    def is_transformer(self) -> bool:
        return "super" in self.stages and kind_name(self.stages["super"]) == TRANSFORMER

    @property
    def search_defaults(self) -> dict[str, Any]:
        """The search options that were tuned for this model."""
        stored = self.stages["parser"].settings.get("search", {}) if "parser" in self.stages else {}
        require(isinstance(stored, dict), "the parser's search options are not a table")
        return stored

    @cached_property
    def parser(self) -> "Parser":
        from ccgpipe.parsing.model import ParsingModel
        from ccgpipe.parsing.parser import Parser

        return Parser(
            ParsingModel.load(self._checked("parser"), self._table_cache("parser")), self._table_cache("parser")
        )

    @cached_property
    def questions(self) -> "QuestionClassifier":
        from ccgpipe.questions import QuestionClassifier

        return QuestionClassifier.load(self._checked("questions"))


@cache
def _default_boundaries() -> Boundaries:
    """The default model's splitter weights and lexicon, for a model that has none."""
    return Splitter.load(Model(EMBEDDED)._checked("splitter")).boundaries
