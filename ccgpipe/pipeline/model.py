"""A model folder, whose stages are loaded when first used."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ccgpipe.errors import ModelError
from ccgpipe.storage.manifest import STAGE_NAMES, read_manifest
from ccgpipe.support.files import PathName
from ccgpipe.tagging.kinds import kind_of
from ccgpipe.text.splitter import Splitter

if TYPE_CHECKING:
    from ccgpipe.parsing.parser import Parser
    from ccgpipe.questions import QuestionClassifier
    from ccgpipe.scores.supertagger import Supertagger
    from ccgpipe.tagging.tagger import Tagger

EMBEDDED = Path(__file__).parents[1] / "models" / "en"


class Model:
    """A model folder. Each stage is checked and loaded when it is first used."""

    def __init__(self, folder: PathName | None = None) -> None:
        self.folder = EMBEDDED if folder is None else Path(folder).expanduser().absolute()
        self.stages = read_manifest(self.folder)
        self._verified: set[str] = set()
        self._taggers: dict[str, Tagger] = {}

    def _checked(self, name: str) -> Path:
        if name not in self.stages:
            raise ModelError(f"{self.folder}: this model has no {STAGE_NAMES[name]}; see `ccgpipe train --help`")
        if name not in self._verified:
            self.stages[name].verify()
            self._verified.add(name)
        return self.stages[name].folder

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter.load(self._checked("splitter")) if "splitter" in self.stages else Splitter()

    def tagger(self, name: str) -> "Tagger":
        if name not in self._taggers:
            from ccgpipe.tagging.tagger import Tagger
            from ccgpipe.tagging.tasks import TASKS

            self._taggers[name] = Tagger.load(self._checked(name), TASKS[name])
        return self._taggers[name]

    @cached_property
    def supertagger(self) -> "Supertagger":
        folder = self._checked("super")
        return kind_of(self.stages["super"]).load(folder, self.tagger)

    @property
    def tags_jointly(self) -> bool:
        """Whether POS tags come from the supertagger."""
        return "super" in self.stages and kind_of(self.stages["super"]).is_joint

    @cached_property
    def parser(self) -> "Parser":
        from ccgpipe.parsing.model import ParsingModel
        from ccgpipe.parsing.parser import Parser

        return Parser(ParsingModel.load(self._checked("parser")))

    @cached_property
    def questions(self) -> "QuestionClassifier":
        from ccgpipe.questions import QuestionClassifier

        return QuestionClassifier.load(self._checked("questions"))
