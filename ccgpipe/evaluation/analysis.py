"""What a file says about one sentence, which may be less than a whole parse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.errors import InputError
from ccgpipe.formats.auto_reader import Failure
from ccgpipe.result import OK, Parse
from ccgpipe.support.files import PathName


@dataclass(slots=True)
class Analysis:
    """One sentence's words, tags and dependencies.

    A field is None where the file is silent. Dependency files name only the words that they link.
    """

    words: Mapping[int, str]
    dependencies: Sequence[Dependency] = ()
    length: int | None = None
    pos: Sequence[str] | None = None
    categories: Sequence[Category] | None = None
    spans_sentence: bool | None = None
    path: PathName | None = None
    line: int | None = None
    id: str | None = None
    fault: InputError | None = None  # why the sentence cannot be scored
    is_blank_line: bool = False  # which is a sentence given up, unless it only pads the end of its file
    is_missing: bool = False  # its file has no entry with its ID

    @staticmethod
    def of(sentence: "Parse | Analysis | Failure | None", path: PathName | None = None) -> "Analysis":
        """The analysis in a parse or a file's entry. None is a sentence that its parser gave up."""
        if isinstance(sentence, Analysis):
            return sentence
        if isinstance(sentence, Failure):
            return Analysis(
                {}, spans_sentence=False, path=path, line=sentence.line, id=sentence.id, fault=sentence.fault
            )
        if sentence is None:
            return Analysis({}, spans_sentence=False, path=path)
        return Analysis(
            dict(enumerate(sentence.words)),
            sentence.dependencies,
            len(sentence.words),
            sentence.pos,
            sentence.categories,
            sentence.status == OK,
            path=path,
            line=sentence.line if path else None,
            id=sentence.id,
        )

    @property
    def has_every_word(self) -> bool:
        return len(self.words) == self.length

    @property
    def is_given_up(self) -> bool:
        """Whether the parser offered nothing, not even fragments."""
        return self.spans_sentence is False and self.categories is None and not self.dependencies

    @property
    def place(self) -> str:
        """The sentence's place, for messages: ` (file, line 3)`, or nothing."""
        parts = [str(part) for part in (self.path, self.line and f"line {self.line}") if part]
        return f" ({', '.join(parts)})" if parts else ""
