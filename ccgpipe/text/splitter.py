"""Where sentences end, by Punkt (Kiss and Strunk 2006) and a written list of abbreviations."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path

from ccgpipe.text.wordlists import word_lists

# Atomic groups, because `re` mismatches the possessive form of a group before Python 3.11.5.
_CANDIDATE = re.compile(
    r"""(?P<stop> [.?!…] (?<![.?!…]{2}) [.?!…]*+ )
        (?P<closers> (?>(?: ["'”’»)\]*_\u200b-\u200f] | \[\d{1,3}\] )*) )
        (?>(?: \s++ (?: '' | [”)\]] | [:;]-?[()DP]
          | [\u2600-\u27bf\U0001f1e6-\U0001faff\ufe0f\u200d]++ ) (?!\S) )*)  # emoji
        (?!\S)""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"""\s*+["'`“‘«(\[]{0,3}+(\w{1,30}|\S?)""")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|[A-ZÀ-Þ][\u0300-\u036f]*")
_REVERSED_WORD = re.compile(r"(?:[\w\u0300-\u036f]|[.'’&/](?=\w))*")
_ITEM_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4}|[IVX]{1,4}")
_ATTRIBUTION = re.compile(
    r"\s++(?:[A-Z][\w.]{0,20}+\s++){1,3}(?:said|says|asked|asks|cried|shouted|replied|exclaimed|whispered)[.,]"
)
_WORD_REACH = 24
_FEWEST_OPENINGS = 3


class Stop(Enum):
    """What the full stop after a word can be."""

    FINAL = auto()
    LEADING = auto()  # Dr.
    ABBREVIATION = auto()  # Inc., U.S., J.
    AMBIGUOUS = auto()  # Mass., No.


def word_before(text: str, end: int) -> str:
    """The word that ends at `end`, with any stops and apostrophes inside it."""
    reach = text[max(end - _WORD_REACH, 0) : end]
    return _REVERSED_WORD.match(reach[::-1])[0][::-1]  # type: ignore[index]


def kind_of_stop(word: str) -> Stop:
    lists = word_lists("abbreviations")
    lower = word.lower()
    if lower in lists["leading"]:
        return Stop.LEADING
    if lower in lists["general"] or _INITIALS.fullmatch(word):
        return Stop.ABBREVIATION
    return Stop.AMBIGUOUS if word in lists["ambiguous"] or lower in lists["numbering"] else Stop.FINAL


class Splitter:
    """Punkt's only hard decision is whether a capitalised word after an abbreviation or an ellipsis opens
    a sentence. Training asks it once for each word and keeps the answers, so splitting never imports NLTK.
    """

    def __init__(self, openers: Iterable[str] = ()) -> None:
        self.openers = word_lists("abbreviations")["opening"].union(openers)

    @classmethod
    def train(cls, texts: Iterable[str]) -> "Splitter":
        """Learn from paragraphs or sentences, raw or with spaces between their tokens."""
        from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

        text = "\n\n".join(texts)
        trainer = PunktTrainer()
        if "." in text:  # Punkt's statistics divide by the number of stops
            trainer.train(text)
        parameters = trainer.get_params()
        parameters.abbrev_types.add("etc")
        punkt = PunktSentenceTokenizer(parameters)
        # Punkt also accepts rare words, and titles such as President, which would split "U.S. President".
        capitalised = Counter(re.findall(r"\b[A-Z][a-z]*+\b", text))
        openings = Counter(re.findall(r"""[.?!]["”'\s]++([A-Z][a-z]*+)\b(?!\.)""", text))
        frequent = (word for word, count in openings.items() if count >= max(_FEWEST_OPENINGS, capitalised[word] / 2))
        return cls(word for word in frequent if punkt.text_contains_sentbreak(f"etc. {word} follows"))

    def save(self, folder: Path) -> None:
        from ccgpipe.storage.arrays import save_stage

        save_stage(folder, "splitter", {"openers": sorted(self.openers)}, {})

    @classmethod
    def load(cls, folder: Path) -> "Splitter":
        from ccgpipe.storage.arrays import load_stage, require

        settings, _ = load_stage(folder, "splitter")
        openers = settings.get("openers") if isinstance(settings, dict) else None
        require(
            isinstance(openers, list) and all(isinstance(word, str) for word in openers),
            "the splitter's words",
        )
        return cls(openers or ())

    def ends(self, text: str) -> Iterator[int]:
        """The position after each sentence of `text`. The last is the end of the text."""
        start = 0
        for candidate in _CANDIDATE.finditer(text):
            if candidate.end() < len(text) and self._ends_sentence(text, start, candidate):
                start = candidate.end()
                yield start
        yield len(text)

    def _ends_sentence(self, text: str, start: int, candidate: re.Match[str]) -> bool:
        stop, position = candidate["stop"], candidate.start()
        following = _NEXT_WORD.match(text, candidate.end())[1]  # type: ignore[index]
        if following in (".", ",", ";", ":", "?", "!"):
            return False
        if stop[-1] in "?!":
            runs_on = following[:1].islower() or _ATTRIBUTION.match(text, candidate.end())
            return not (candidate["closers"] and runs_on)
        if stop != "." or text.endswith(". ", 0, position):
            return following in self.openers
        word = word_before(text, position)
        if position - start < _WORD_REACH and _ITEM_NUMBER.fullmatch(text[start:position].lstrip()):
            return False
        match kind_of_stop(word):
            case Stop.LEADING:
                return False
            case Stop.ABBREVIATION:
                is_initial = len(following) == 1 and text.startswith(".", candidate.end() + 2)
                return following in self.openers and not is_initial
            case Stop.AMBIGUOUS:
                in_lower_case = following[:1].islower() and word in word_lists("abbreviations")["ambiguous"]
                return not (following[:1].isdigit() or in_lower_case)
        return True
