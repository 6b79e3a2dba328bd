"""Data augmentation for the splitter: paragraphs with the faults and layouts that corpora have tidied away."""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from random import Random

from ccgpipe.text.lexicon import RARE, Lexicon
from ccgpipe.text.wordlists import word_lists

Paragraph = Sequence[str]  # its sentences
Typed = list[str]  # sentences, each with the white space after it

_STOPPED = re.compile(r"""[.?!…]["'”’)\]]*$""")
_PLAIN_END = re.compile(r"(?<=[a-z]{2})\.$")
_SPACE_AFTER_STOP = re.compile(r"(?<=[.?!]) (?=[A-Z])")
_WORD = re.compile(r"(?<!\S)[A-Za-z]+(?![^\s.,])")
_CLIPPABLE = re.compile(r"(?<= )[A-Za-z][a-z]{5,}(?= [a-z\d])")
_SUBJECT = re.compile(r"^(?:He|She|I|We|They|It|You|This|That)(?= )")
_PHRASE = re.compile(r"\b[Tt]he ([a-z]+)(?: ([a-z]+))?(?![^ ,.])")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_NOUN_SUBJECT = re.compile(r"(?:The|These|Those|Some|Many|My|Our|His|Her|Their|A) ([a-z]+) (?=(\w+))")
_CASES: list[Callable[[str], str]] = [str, str.lower, str.upper]
_ITEM_CASES: list[Callable[[str], str]] = [str, str.capitalize, str.title]
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ZONES = ("EST", "ET", "PST", "EDT", "GMT", "PT", "CET", "Eastern", "Pacific time", "Central Time", "London time")
_PLACES = ("U.S.", "U.S.", "U.K.", "U.N.", "E.U.", "U.S.A.", "U.A.E.", "U.S.S.R.")
_FIRMS = ("Inc.", "Corp.", "Co.", "Ltd.", "Jr.", "Sr.", "St.", "Ave.", "Rd.", "et al.", "D.C.", "Calif.")
_RANKS = ("St.", "Mt.", "Gen.", "Gov.", "Sen.", "Rep.", "Rev.", "Col.", "Ms.", "Ft.")
_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "Sen.", "Gen.")
_STREETS = ("St.", "St.", "St.", "Ave.", "Rd.", "Blvd.")
_DEGREES = ("B.A.", "M.A.", "M.D.", "Ph.D.", "B.Sc.", "M.B.A.", "J.D.", "M.S.")
_MEASURES = ("lbs.", "oz.", "ft.", "hrs.", "yrs.", "B.C.", "A.D.", "m.p.h.")


def as_typed(paragraph: Paragraph) -> Typed:
    return [f"{sentence} " for sentence in paragraph]


def augmented_copies(paragraphs: Sequence[Paragraph], lexicon: Lexicon, rng: Random) -> Iterator[Typed]:
    """Yield each paragraph with one kind of change. Some run on from the paragraph before, as from a heading."""
    augmenter = _Augmenter(lexicon, rng)
    kinds = {
        augmenter.wrapped: 8,
        augmenter.broken: 3,
        augmenter.one_a_line: 3,
        augmenter.listed: 1,
        augmenter.without_spaces: 3,
        augmenter.with_abbreviations: 9,
        augmenter.with_clipped_words: 2,
        augmenter.as_speech: 2,
        augmenter.with_faces: 1,
    }
    for before, paragraph in zip([[], *paragraphs], paragraphs, strict=False):
        sentences = [*before[-1:], *paragraph] if len(paragraph) < 2 or rng.random() < 0.3 else list(paragraph)
        typed = rng.choices(list(kinds), list(kinds.values()))[0](sentences)
        case = rng.choices(_CASES, [88, 9, 3])[0]
        yield list(map(case, typed))


def unstopped_copies(paragraphs: Sequence[Paragraph], rng: Random) -> Iterator[Typed]:
    """Yield sentences alone and without their full stops, as in a table's cell. Some are in a headline's capitals."""
    for paragraph in paragraphs:
        sentence = rng.choice(paragraph)
        if _PLAIN_END.search(sentence):
            yield [string.capwords(sentence[:-1]) if rng.random() < 0.2 else sentence[:-1]]


class _Augmenter:
    """The changes that can be made to a paragraph."""

    def __init__(self, lexicon: Lexicon, rng: Random) -> None:
        self._lexicon, self._rng = lexicon, rng
        self._names = sorted(word.title() for word, entry in lexicon.items() if entry == "NNP name") or ["Lee"]
        self._rare = sorted(word.title() for word, entry in lexicon.items() if entry == RARE and word.isalpha())
        nouns = (word for word, entry in lexicon.items() if entry.startswith(("NNS", "VBG", "NN title", "NNP title")))
        self._bare_nouns = sorted(map(str.title, nouns)) or ["Dogs"]
        self._reporting = sorted(word_lists("abbreviations")["reporting"])

    def _happens(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _name(self) -> str:
        return self._rng.choice(self._rare if self._rare and self._happens(0.4) else self._names)

    def _subject(self) -> str:
        """A subject with no article to go by: a name, perhaps with a title, or a bare noun."""
        name = self._name()
        subjects = [name, f"{self._rng.choice(_TITLES)} {name}", self._rng.choice(self._bare_nouns)]
        return self._rng.choices(subjects, [5, 2, 3])[0]

    def _tag(self, word: str) -> str:
        return self._lexicon.get(word.lower(), "").partition(" ")[0].partition("/")[0]

    def _is_clause(self, text: str) -> bool:
        return bool(_SUBJECT.match(text)) or any(self._tag(word) in _FINITE for word in text.split())

    def wrapped(self, sentences: list[str]) -> Typed:
        """Wrap the lines, evenly or raggedly. A sentence with no stop ends its line."""
        rng = self._rng
        width, slack = rng.choice([rng.randint(18, 60), rng.randint(40, 100)]), rng.choice([0, 0, 0.2, 0.5])
        hyphenates = self._happens(0.2)
        typed, column, limit = [], 0, float(width)
        for sentence, following in zip(sentences, [*sentences[1:], "."], strict=True):
            words, text = sentence.split(), ""
            for word, after in zip(words, [*words[1:], ""], strict=True):
                column += len(word) + 1
                is_full = column + len(after or following.split()[0]) > limit
                if is_full and hyphenates and after and len(word) > 5 and word.replace("-", "").isalpha():
                    cut = word.find("-") + 1 or rng.randint(2, len(word) - 3)
                    text, column = f"{text}{word[:cut].rstrip('-')}-\n{word[cut:]} ", len(word) - cut
                elif is_full or not (after or _STOPPED.search(word)):
                    text, column, limit = f"{text}{word}\n", 0, width * (1 - slack * rng.random())
                else:
                    text += f"{word} "
            typed.append(text)
        if self._happens(0.1):
            typed[-1] = typed[-1].rstrip().rstrip(".")
        return typed

    def broken(self, sentences: list[str]) -> Typed:
        """Break each sentence into a few lines of like length, which begin with capitals where they can."""
        typed = []
        for sentence in filter(_STOPPED.search, sentences):
            spaces, count = [space.start() for space in re.finditer(" ", sentence)], self._rng.choice([2, 2, 3, 4])
            characters = list(sentence)
            for number in range(1, count if len(spaces) > 2 * count else 0):
                even = len(sentence) * number / count + self._rng.uniform(-3, 12)
                characters[min(spaces, key=lambda at: abs(at - even) - 15 * sentence[at + 1].isupper())] = "\n"
            typed.append("".join(characters) + "\n")
        return typed

    def one_a_line(self, sentences: list[str]) -> Typed:
        """Put each sentence on a line, with most or all of the full stops left off."""
        share = self._rng.choice([0.6, *[1] * 6])
        if self._happens(0.5):  # such lines tend to be short
            sentences = [sentence.partition(", ")[0] for sentence in sentences]
        if self._happens(0.2):
            sentences = [sentence.lower() for sentence in sentences]
        return [f"{sentence.removesuffix('.') if self._happens(share) else sentence}\n" for sentence in sentences]

    def listed(self, sentences: list[str]) -> Typed:
        """List the paragraph's noun phrases, one a line and with no bullets."""
        items, run = list[str](), list[str]()
        for word in " ".join(sentences).split():
            tag = self._tag(word)
            if tag.startswith(("NN", "JJ")) or (tag in ("CD", "DT") and not run):
                run.append(word)
            else:
                items += [" ".join(run)] if run and self._tag(run[-1]).startswith("NN") else []
                run = []
        case = self._rng.choice(_ITEM_CASES)
        return [f"{case(item)}\n" for item in items[: self._rng.randint(2, 8)]]

    def without_spaces(self, sentences: list[str]) -> Typed:
        """Drop the spaces after stops, and add dotted names, as programs have, to tell from those."""
        typed: Typed = []
        for sentence in sentences:
            if typed and self._happens(0.3):
                sentence = _SUBJECT.sub(self._name(), sentence)
            elif _SUBJECT.match(sentence) and self._happens(0.3):  # as in a review: Works well.
                predicate = sentence.partition(" ")[2]
                sentence = predicate[:1].upper() + predicate[1:]
            words = list(_WORD.finditer(sentence))
            nouns = [word for word in words if self._tag(word[0]) in ("NN", "NNS", "NNP", "")]
            if nouns and self._happens(0.12):
                noun, other = self._rng.choice(nouns), self._rng.choice(nouns * 2 + words)[0]
                name = f"{noun[0].capitalize() if self._happens(0.9) else noun[0]}.{other.capitalize()}"
                sentence = sentence[: noun.start()] + name + sentence[noun.end() :]
            elif self._happens(0.2):
                sentence = self._abbreviation_inside(sentence)
            gap = "" if _STOPPED.search(sentence) else "\n"
            typed.append(_SPACE_AFTER_STOP.sub("", sentence) + gap)
        return typed

    def as_speech(self, sentences: list[str]) -> Typed:
        """Put sentences in quotation marks, with or without a speaker after them."""
        choice, typed = self._rng.choice, []
        for sentence in sentences:
            if sentence[-1] in ".?!" and not any(mark in sentence for mark in '"“”') and self._happens(0.7):
                if self._happens(0.5):
                    sentence = " ".join(sentence[:-1].split()[: self._rng.randint(1, 5)]).rstrip(",") + sentence[-1]
                speaker, verb = choice([self._name(), "I", "she", "the man"]), choice(self._reporting)
                sentence = f'"{sentence[:-1]}{choice([sentence[-1], "?", "!"])}"'
                if self._happens(0.5):
                    sentence = (
                        f'{sentence[:-2]}{choice("?!")}" {speaker} {verb}{choice(["", "", " softly", " again"])}.'
                    )
            typed.append(sentence + (" " if _STOPPED.search(sentence) else "\n"))
        return typed

    def with_faces(self, sentences: list[str]) -> Typed:
        """Add emoticons after stops."""
        return [f"{text}{' :)' * self._happens(0.4)} " if _STOPPED.search(text) else f"{text}\n" for text in sentences]

    def with_abbreviations(self, sentences: list[str]) -> Typed:
        """Add abbreviations and letters, which are too rare in corpora, above all at the ends of sentences."""
        typed: Typed = []
        for sentence in sentences:
            if self._happens(0.5):  # short sentences are too
                clause = sentence.partition(", ")[0]
                is_clause = clause != sentence and self._is_clause(clause)
                sentence = f"{clause}." if is_clause and self._tag(clause.split()[0]) not in ("IN", "WRB") else sentence
            if _SUBJECT.match(sentence) and self._happens(0.3):
                verbs = [word for word in sentence.split()[1:3] if word.endswith("ed") or self._tag(word) == "VBD"]
                sentence = f"{sentence.split()[0]} {verbs[0].rstrip('.,')}." if verbs else sentence
            if self._happens(0.6) and (typed or self._happens(0.3)):
                sentence = _SUBJECT.sub(self._subject(), sentence)
            if (subject := _NOUN_SUBJECT.match(sentence)) and self._tag(subject[2]) in _FINITE:  # no article to go by
                noun = subject[1].title() if self._tag(subject[1]) == "NNS" else self._name()
                sentence = noun + sentence[subject.end(1) :]
            if self._happens(0.6):
                sentence = self._abbreviation_inside(sentence)
            if self._happens(0.5) and _PLAIN_END.search(sentence) and self._is_clause(sentence):
                sentence = self._abbreviation_last(sentence[:-1])
            typed.append(sentence + (" " if _STOPPED.search(sentence) else "\n"))
        return typed

    def with_clipped_words(self, sentences: list[str]) -> Typed:
        """Cut words short, as abbreviations that no list has, before a word in lower case or a number."""

        def clipped(word: re.Match[str]) -> str:
            stems = [word[0][:end] for end in range(2, min(len(word[0]) - 1, 7)) if word[0][end - 1] not in "aeiou"]
            stem = self._rng.choice([*stems, word[0][0] + re.sub("[aeiou]", "", word[0][1:])[:3]])
            # One that is also a word is told from it by a number before it.
            is_clear = not self._tag(stem) or sentence[: word.start()].rstrip()[-1:].isdigit()
            if not is_clear or not self._happens(0.25):
                return word[0]
            return (
                f"{stem.title()}. {self._rng.randint(1, 400)}{self._rng.choice(['', '', 'd', 'th'])}"
                if self._happens(0.15)
                else f"{stem}."
            )

        typed = []
        for sentence in sentences:
            text = _CLIPPABLE.sub(clipped, sentence) if sentence[0].isupper() else sentence
            typed.append(text + (" " if _STOPPED.search(sentence) else "\n"))
        return typed

    def _time(self) -> str:
        hour = f"{self._rng.randint(1, 12)}{self._rng.choice(['', '', ':30'])}"
        return f"{hour} {self._rng.choice(['a.m.', 'p.m.', 'a.m.', 'p.m.', 'A.M.', 'P.M.'])}"

    def _letter(self) -> str:
        return f"{self._rng.choice(string.ascii_uppercase)}."

    def _abbreviation_last(self, bare: str) -> str:
        choice = self._rng.choice
        street = choice([self._name(), choice(self._bare_nouns)])
        endings = [
            f"{choice(['at', 'by', 'until', 'before', 'after'])} {self._time()}",
            f"{choice(['in', 'to', 'from', 'outside', 'for'])} the {choice(_PLACES)}",
            f"{choice(['at', 'with', 'for', 'on'])} {self._name()} {choice(_FIRMS)}",
            choice([f"{choice(['at', 'by', 'in'])} {self._rng.randint(2, 500)} {choice(_MEASURES)}", "etc."]),
            f"{choice(['on', 'in', 'to', 'at 12', 'off'])} {street} {choice(_STREETS)}",
            f"{choice(['with', 'for', 'and'])} {choice(['a', 'an', 'her', 'his'])} {choice(_DEGREES)}",
            f"{choice(['under', 'to', 'of', 'by'])} {self._name()} {choice(['I.', 'I.', 'V.'])}",
            f"{choice(['and so', 'as', 'more than', 'and neither'])} {choice(['do', 'did', 'am', 'was', 'have'])} I.",
        ]
        if self._tag(bare.split()[-1]) in ("NN", "") and self._happens(0.6):  # a label: "exit D."
            return f"{bare} {self._letter()}"
        return f"{bare} {self._rng.choices(endings, [4, 3, 2, 2, 2, 1, 2, 1])[0]}"

    def _abbreviation_inside(self, sentence: str) -> str:
        choice = self._rng.choice
        places = []
        for word in _WORD.finditer(sentence):
            before = sentence[: word.start()].split()[-1:]
            entry = self._lexicon.get(word[0].lower(), "")
            if word[0].istitle() and (not entry or entry.startswith("NNP")) and before != ["the"]:
                if word[0] not in _DAYS and not (
                    before and self._tag(before[0]).startswith(("NN", "JJ")) and before[0].islower()
                ):
                    places.append((word.start(), choice(_RANKS) if self._happens(0.4) else self._letter()))
            elif word[0].istitle() and before in (["the"], ["The"], ["a"]) and not entry.endswith("name") and entry:
                places.append((word.start(), choice(_PLACES)))
        phrases = [phrase for phrase in _PHRASE.finditer(sentence) if self._tag(phrase[1]) in ("NN", "JJ")]
        if phrases and self._happens(0.3):  # the name of a body: the U.S. Forest Service
            phrase = choice(phrases)
            end = phrase.end(2 if phrase[2] and self._tag(phrase[2]).startswith("NN") else 1)
            start = phrase.start(1)
            return f"{sentence[:start]}{choice(_PLACES)} {sentence[start:end].title()}{sentence[end:]}"
        if places and self._happens(0.8):
            place, abbreviation = choice(places)
            return f"{sentence[:place]}{abbreviation} {sentence[place:]}"
        if _PLAIN_END.search(sentence) and self._happens(0.3):
            head, comma, rest = sentence[:-1].partition(", ")
            return f"{head} at {self._time()} {choice(_DAYS + _ZONES)}{comma}{rest}."
        first = sentence.split()[0]
        if self._happens(0.3) and (first == "I" or first in self._names):
            return f"{choice([f'At {self._time()}', f'In the {choice(_PLACES)}'])} {sentence}"
        return sentence
