"""Running text as the splitter sees it: words between spaces, each with its punctuation and its classes."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, pairwise

from ccgpipe.text.characters import APOSTROPHES, EMOJI, INVISIBLE, SUPERSCRIPTS
from ccgpipe.text.lexicon import OPENER, Lexicon
from ccgpipe.text.wordlists import Stop, WordLists, any_listed, kind_of_stop

SPACE, LINE, JOINED = "space", "line", "joined"  # what follows a word

_FACE = rf"[:;=]-?[()DPpO]++|<3|[{EMOJI}][{EMOJI}\u200d]*+"
_FOOTNOTE = rf"[{SUPERSCRIPTS}†‡]++(?:,[{SUPERSCRIPTS}]++)*|\[(?:\d[\d,–-]{{0,8}}|[a-z])\]"
# Marks that cannot open a sentence belong to the word before, even across a space.
# Atomic groups, because `re` mismatches the possessive form of a group before Python 3.11.5.
_CHUNK = re.compile(
    rf"""\S++ (?>(?: [^\S\r\n]++
                     (?: {_FACE} | (?:[.?!…,;:”)\]{INVISIBLE}]|''|{_FOOTNOTE})++ | »(?!\s*\w+«) | "(?=\s*+\Z) )
                     (?!\S) )*) \s*+""",
    re.VERBOSE,
)
_LOST_SPACE = re.compile(
    rf"""(?<![.?!…]) (?P<stop>[.?!…]++)
         (?>(?: [”’)\]{INVISIBLE}] | ["'»«](?=[^\W\d_]*+(?!\S)|["“]) | {_FOOTNOTE} )*)
         (?= ["“‘(«»]?+ (?P<next>[^\W\d_]++) )""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"://|www\.|\w@\w|\w\.(?:com|org|net|edu|gov)\b|\\")
_FOOTNOTES = re.compile(rf"(?<=\S)\s*(?:{_FOOTNOTE})|(?<=[a-z]{{3}}[.?!])\d\d?$|(?<=[.?!])[*_]{{1,2}}$")
_FACES = re.compile(rf"(?:{_FACE})(?!\w)")
_PARTS = re.compile(r"([\W_]*+)(.*[^\W_]|)(.*)", re.DOTALL)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES + "‹›‚", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("‐‑‒–—―", "-")
    | {"…": "...", "。": ".", "？": "?", "！": "!"}
)
_RULE = re.compile(r"[-=*_~#]{4}")
_STOPS = frozenset(".?!")
_STOPS_AS_LETTERS = str.maketrans(".?!…", "XXXX")
_DIGITS = str.maketrans("123456789", "0" * 9)
_CLITIC = re.compile(r"(.+?)(n't|'(?:s|re|ve|ll|d|m))")
_SUFFIX = re.compile(r"(?:ing|ed|ly|s)$")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_LINKING = ("IN", "CC", "W")
_LEADING_ON = ("DT", "IN", "TO", "CC", "PRP$")
DATE = "0/0/"  # the case of 3/14/2001, which often heads a message
_LONGEST = 200  # characters of a chunk that are looked at


@dataclass(slots=True)
class Word:
    """The text between two gaps, with all that the splitter's rules and predicates ask about it."""

    length: int  # as typed, with the white space after it
    width: int  # with one space after it
    gap: str
    text: str  # in lower case, with 0 for a digit and without the marks around it
    ending: str  # the marks after it
    case: str  # with the marks before it
    kind: str  # its case, and its usual case
    tag: str  # its usual one or two
    main_tag: str
    stop: Stop | None  # None unless its ending has a stop, a question mark or an exclamation mark
    verb: int  # 2 if it is usually a finite verb, 1 if it can be one
    links: bool  # a conjunction, preposition or wh-word
    needs_more: bool  # it is a function word, or has a comma
    is_name: bool  # or a number, but not a date: its capital says nothing about sentences
    reports: bool  # a verb of speech
    is_common: bool  # a known word in lower case, and too long to pass for an abbreviation
    brackets: int  # opened less closed
    quotes: int
    may_open: bool  # a sentence, with no stop before it
    may_end: int  # a sentence: 2 before any word, 1 before one that may open, 0 never


class WordReader:
    """A reader of `Word`s, which describes each distinct chunk once. `openers` are words that open sentences."""

    def __init__(self, lexicon: Lexicon, lists: WordLists, openers: Collection[str] = ()) -> None:
        self._lexicon, self._lists = lexicon, lists
        self._openers = frozenset(word.lower() for word in openers)
        self._reporting = lists["reporting"]
        abbreviations = any_listed([word for word in lists["leading"] | lists["general"] if "." in word])
        self._inner_stops = re.compile(rf"(?<!\w)(?:{abbreviations})\.")
        self._whole = re.compile(rf"(?<!\w)(?:{any_listed(lists['whole'])})(?!\w)")
        self._cached = lru_cache(maxsize=1 << 16)(self._read)

    def words(self, text: str) -> list[Word]:
        """The words of `text`. Their lengths add up to its own, less the white space that it starts with."""
        chunks = _CHUNK.findall(text)
        read = self._cached if max(map(len, chunks), default=0) < _LONGEST else self._read
        return list(chain.from_iterable(map(read, chunks)))

    def _read(self, chunk: str) -> tuple[Word, ...]:
        typed = chunk.rstrip()
        gap = LINE if "\n" in chunk or "\r" in chunk else SPACE
        if len(typed) > _LONGEST:
            return (self._word(f"{typed[:20]}://{typed[-20:]}", len(chunk), gap),)
        if not typed.isalnum():  # a stop in a token that is kept whole counts as a letter
            typed = self._whole.sub(lambda token: token[0].translate(_STOPS_AS_LETTERS), typed)
        if typed[:-1].isalnum() or (_STOPS.isdisjoint(typed[:-1]) and "…" not in typed):
            return (self._word(typed, len(chunk), gap),)
        cuts = [0, *self._lost_spaces(typed)]
        joined = (self._word(typed[start:end], end - start, JOINED) for start, end in pairwise(cuts))
        return (*joined, self._word(typed[cuts[-1] :], len(chunk) - cuts[-1], gap))

    def _lost_spaces(self, typed: str) -> list[int]:
        """The places after a stop inside a chunk where a sentence might begin."""
        if _ADDRESS.search(typed) or self._inner_stops.search(typed):
            return []
        places = []
        for match in _LOST_SPACE.finditer(typed, 1):
            following = match["next"]
            if match["stop"] == "." and match.end() == match.start("next") == match.start() + 1:
                is_dotted = typed.startswith(".", match.end("next")) and len(following) < 3
                is_letter = len(following) == 1 and (following not in "IAi" or typed[match.start() - 1].isupper())
                if is_dotted or is_letter or (following.islower() and following not in self._openers):
                    continue
            if following != "s":  # the U.S.'s
                places.append(match.end())
        return places

    def _word(self, typed: str, length: int, gap: str) -> Word:
        plain = typed
        if not typed.isascii():
            plain = unicodedata.normalize("NFC", _INVISIBLE.sub("", typed))
        core = plain.rstrip(".,")
        if core.isalnum() and core.isascii():  # most words
            opening, after = "", plain[len(core) :]
        else:
            plain = _FACES.sub("☺", _FOOTNOTES.sub("", plain)).translate(_PLAIN).replace("''", '"').replace("``", '"')
            opening, core, after = _PARTS.fullmatch(plain).groups()  # type: ignore[union-attr]
        if not core:
            opening, after = "", opening
        ending = after and _squeezed(after)
        stop = None
        if ending and not _STOPS.isdisjoint(ending) and "," not in ending and ending[-1] not in ";:":
            is_attached = after[0] == "." and ending.count(".") == 1
            stop = kind_of_stop(core, self._lists) if is_attached else Stop.FINAL
        text = (core if core.isalpha() else core.translate(_DIGITS)).lower()[:20]
        tag, usual = self._entry(text)
        main_tag, verb, links, is_function_word = _tag_facts(tag)
        case, opening = "x" if core.islower() and core.isalpha() else _case(core), opening and _squeezed(opening)
        leads_on = is_function_word and len(text) < 4 and case == "x"
        is_marked = bool(ending) and ending[-1] not in ",\"')%"
        may_end = 2 if stop or is_marked or gap != SPACE or case == "url" else int(bool(ending) or not leads_on)
        if gap == LINE and core and (after == "-" or typed.endswith("\xad")):  # a broken word, or a greeting: Ann-
            may_end = int(after == "-" and case == "Xx")
        # By position, which takes half the time of keywords.
        return Word(
            length,
            len(plain) + (gap != JOINED),
            gap,
            text or ending,
            ending,
            opening + case,
            opening + case + usual,
            tag if core else ending,
            main_tag if core else ending,
            stop,
            verb,
            links,
            ending == "," or (is_function_word and not ending),
            case not in ("x", "I", "url", "mark", DATE) and not opening and usual not in ("lower", OPENER),
            text in self._reporting,
            case == "x" and len(text) > 3 and tag[0] not in "-?",
            (plain.count("(") - plain.count(")")) if core != plain else 0,
            plain.count('"'),
            case != "x",
            may_end,
        )

    def _entry(self, text: str) -> tuple[str, str]:
        """The word's tags and its usual case, or a guess from its ending."""
        if clitic := "'" in text and _CLITIC.fullmatch(text):
            tag, usual = self._entry(clitic[1])
            if clitic[2] == "n't":
                return "MD", "lower"
            return ("POS", usual) if clitic[2] == "'s" and tag.startswith(("N", "-", "?")) else ("PRP+VBZ", usual)
        tag, _, usual = self._lexicon.get(text, "").partition(" ")
        if not tag:
            suffix = _SUFFIX.search(text)
            tag = "CD" if text[:1] == "0" else f"-{suffix[0]}" if suffix else "?"
            stem = self._lexicon.get(text[: suffix.start()], "") if suffix else ""
            usual = "lower" if stem.endswith((" lower", OPENER)) else ""
        return tag, OPENER if text in self._openers else usual


@cache
def _tag_facts(tag: str) -> tuple[str, int, bool, bool]:
    """The main tag, and a word's `verb`, its `links`, and whether it is a function word."""
    tags = tag.split("/")
    can_be_verb = any(option.startswith("VB") and option != "VBG" for option in tags) or tag in ("-ed", "-s")
    verb = 2 if tags[0].endswith(_FINITE) else int(can_be_verb)
    return tags[0], verb, tag.startswith(_LINKING), tags[0] in _LEADING_ON


def _squeezed(marks: str) -> str:
    """Marks with their runs shortened, so that rare spellings share features."""
    if len(marks) < 2:
        return marks
    if _RULE.search(marks):
        return "rule"
    marks = re.sub(r"[?!][?!.]+", lambda run: run[0][0], "".join(marks.split()))
    return re.sub(r"([^.])\1+", r"\1", re.sub(r"\.{3,}", "..", marks))[-3:]


def _case(core: str) -> str:
    if not core:
        return "mark"
    if not core.isalpha() and _ADDRESS.search(core):
        return "url"
    if core[0].isdigit():
        return re.sub(r"[^\W\d]+", "x", re.sub(r"\d+", "0", core))[:4]
    if core[0].isupper():
        return (
            "I" if core == "I" or core.startswith("I'") else "X" if len(core) == 1 else "XX" if core.isupper() else "Xx"
        )
    return "x"
