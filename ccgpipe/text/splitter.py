"""The sentence splitter: a maximum-entropy model of where sentences end (after Reynar and Ratnaparkhi 1997)."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from ccgpipe.errors import ModelError
from ccgpipe.support.locks import cached_property
from ccgpipe.text.gaps import KINDS, sentence_ends
from ccgpipe.text.lexicon import Lexicon
from ccgpipe.text.tokeniser import Tokeniser, default_tokeniser
from ccgpipe.text.wordlists import LONGEST_ABBREVIATION, Stop, WordLists, word_lists
from ccgpipe.text.words import WordReader

MAX_SENTENCE_WORDS = 10_000
_WINDOW = re.compile(rf"\s*+(?:\S++\s*+){{1,{MAX_SENTENCE_WORDS}}}")
_INNER_STOP = re.compile(r"\.\s++(?!(?:i|he|she|it|we|they)\b)[a-z\d]")  # a subject opens a clause
_FEWEST_OPENINGS = 3


class Boundaries(NamedTuple):
    """A lexicon and weights, learnt from text whose sentences are marked."""

    lexicon: Lexicon
    weights: Mapping[str, Mapping[str, float]]  # for each kind of gap, by predicate


class Splitter:
    """A sentence splitter and its tokeniser. Without `boundaries`, it calls `fallback` for some when it needs them.

    `openers` are words that open sentences. `lists` has the headings of grammar/abbreviations.txt. The model sees
    an abbreviation's heading as well as its spelling, so longer lists need no training.
    """

    def __init__(
        self,
        openers: Iterable[str] = (),
        boundaries: Boundaries | None = None,
        lists: WordLists | None = None,
        fallback: Callable[[], Boundaries] | None = None,
    ) -> None:
        self.lists = lists or word_lists("abbreviations")
        self.openers = self.lists["opening"].union(openers)
        self._stored, self._fallback = boundaries, fallback

    def __reduce__(self) -> tuple[Any, ...]:
        return Splitter, (self.openers, self._stored, self.lists, self._fallback)

    def with_lists(self, lists: WordLists) -> "Splitter":
        return Splitter(self.openers, self._stored, lists, self._fallback)

    @property
    def boundaries(self) -> Boundaries:
        if self._stored:
            return self._stored
        if self._fallback is None:
            raise ModelError("this sentence splitter has no weights; running text needs a model's splitter")
        return self._fallback()

    @property
    def lexicon(self) -> Lexicon:
        """The lexicon of known words. A splitter that has no weights knows none, and can still tokenise."""
        return self.boundaries.lexicon if self._stored or self._fallback else {}

    @cached_property
    def reader(self) -> WordReader:
        return WordReader(self.boundaries.lexicon, self.lists, self.openers)

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return default_tokeniser() if self.lists is word_lists("abbreviations") else Tokeniser(self.lists)

    @classmethod
    def train(cls, texts: Iterable[str]) -> "Splitter":
        """Learn the openers of paragraphs or sentences, raw or with spaces between their tokens.

        A treebank has lost the spacing and layout from which `training.splitter` learns boundaries.
        """
        text = "\n".join(texts)
        counts = Counter(re.findall(r"\b[A-Za-z]++\b", text))
        openings = Counter(re.findall(r"""[.?!]["”'`\s]++([A-Z][a-z]++)\b(?!\.)""", text))
        # A name can open many sentences too, but is never in lower case.
        usual = (word for word, count in openings.items() if count >= max(_FEWEST_OPENINGS, 0.75 * counts[word]))
        return cls(word for word in usual if counts[word.lower()])

    def save(self, folder: Path) -> None:
        from ccgpipe.storage.arrays import save_stage

        settings: dict[str, Any] = {"openers": sorted(self.openers)}
        if self._stored:
            by_entry: dict[str, list[str]] = {}
            for word, entry in sorted(self._stored.lexicon.items()):
                by_entry.setdefault(entry, []).append(word)
            settings["lexicon"] = {entry: " ".join(words) for entry, words in by_entry.items()}
            settings["weights"] = self._stored.weights
        save_stage(folder, "splitter", settings, {})

    @classmethod
    def load(cls, folder: Path, fallback: Callable[[], Boundaries] | None = None) -> "Splitter":
        from ccgpipe.storage.arrays import load_stage, require

        settings, _ = load_stage(folder, "splitter")
        openers = settings.get("openers") if isinstance(settings, dict) else None
        require(isinstance(openers, list) and all(isinstance(word, str) for word in openers), "the splitter's words")
        try:
            boundaries = _stored_boundaries(settings) if "weights" in settings else None
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            require(False, "the splitter's weights")
        return cls(openers or (), boundaries, fallback=fallback)

    def tokens(self, sentence: str) -> list[str]:
        """The tokens of one sentence. An unknown word keeps its stop before a word in lower case or a number."""
        tokens = self.tokeniser(sentence)
        if "." not in tokens[1:-1]:
            return tokens
        joined: list[str] = []
        end = 0
        for token in tokens:
            start = sentence.find(token, end)
            if 0 < start == end and _INNER_STOP.match(sentence, start) and self._may_be_clipped(joined[-1]):
                joined[-1] += token
            else:
                joined.append(token)
            end = start + len(token)
        return joined

    def _may_be_clipped(self, word: str) -> bool:
        return word.isalpha() and len(word) <= LONGEST_ABBREVIATION and not self.lexicon.get(word.lower())

    def is_final(self, line: str) -> bool:
        """Whether a line ends a sentence whatever the next one holds."""
        for last in self.reader.words(" ".join(line[-80:].split()[-2:]))[-1:]:
            is_bare = last.stop is Stop.FINAL and ".." not in last.ending
            return is_bare and (last.ending[-1] in ".?!" or (last.ending[0] == "." and last.ending[-1] in "\"')"))
        return False

    def ends(self, text: str) -> Iterator[int]:
        """The position after each sentence of `text`. The last is the end of the text."""
        start = 0
        while len(text) - start > 2 * MAX_SENTENCE_WORDS and (window := _WINDOW.match(text, start)):
            if window.end() == len(text):
                break
            # The window's last sentence is cut short, so the next window begins with it.
            ends = [start + end for end in self._inner_ends(window[0])] or [window.end()]
            yield from ends
            start = ends[-1]
        yield from (start + end for end in self._inner_ends(text[start:]))
        yield len(text)

    def _inner_ends(self, text: str) -> Iterator[int]:
        weights = self.boundaries.weights

        def judge(kind: str, predicates: list[str], _: int) -> bool:
            return sum(map(weights[kind].get, predicates, repeat(0.0))) > 0

        indent = len(text) - len(text.lstrip())
        for end in sentence_ends(self.reader.words(text), judge):
            end += indent
            while text[end - 1].isspace():
                end -= 1
            yield end


def _stored_boundaries(settings: Mapping[str, Any]) -> Boundaries:
    lexicon: dict[str, str] = {}
    for entry, words in settings["lexicon"].items():
        lexicon |= dict.fromkeys(words.split(), entry)
    weights = {kind: settings["weights"][kind] for kind in KINDS}
    if not all(math.isfinite(sum(table.values())) for table in weights.values()):
        raise ValueError
    return Boundaries(lexicon, weights)
