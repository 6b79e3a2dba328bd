"""A Penn Treebank tokeniser. Tokens are slices of the text, and cover all but its white space."""

import re
from functools import cache, lru_cache

import regex

from ccgpipe.support.locks import cached_property
from ccgpipe.text.characters import APOSTROPHES, MAX_TOKEN_CHARACTERS, SUPERSCRIPTS
from ccgpipe.text.wordlists import WordLists, any_listed, word_lists

# Two words written as one.
_NEGATED = "do|does|did|is|are|was|were|has|have|had|would|could|should|ai"
FUSED = frozenset(["cannot", "gonna", "wanna", "gotta", *(f"{verb}nt" for verb in _NEGATED.split("|"))])
_ELIDED = r"\d\ds?|(?i:em|til|till|cause|cos|tis|twas|bout)"  # after an apostrophe
_LAST, _ANY = "$", "*"  # stand for what follows a chunk
# Earlier alternatives win. One that can fail after a long scan is bounded, which keeps the time linear.
_TOKEN = r"""
    (?<!{letter}) (?:{whole}) {end} (?:{hyphen}{part})*+
  | (?i: (?=(?:{fused}){end}) (?: can | gon | wan | got | (?:{negated})(?=nt) ) )
  | {invisible}*+ (?:
        (?i: (?:https?|ftp|file)://|www\.|mailto:|data:(?=\w++/) )    # URL, without the punctuation after it
        (?: {url} | \({url}*+\) | [.,;:!?'’]++(?={url}) )++
      | {letter} (?:{letter}|[.+%-]){{0,63}}+ @ {letter}++ (?:[.-]{letter}++)*+
      | {clitic}
      | ^ {apostrophe} [tT] {end}                                     # didn 't
      | -[LR][RCS]B-
      | (?<=\p{{Ll}}{{3}}|[^\w\s]) {superscript}++ (?:[,˒]{superscript}++)*+ {end}          # footnote marks
      | (?<=[.,;:!?]["”’')]?(?:\[\d{{1,3}}\]){{0,9}}) \[\d{{1,3}}(?:[,–-]\d{{1,3}})*+\]
      | (?<!{letter}) (?:
            {apostrophe} (?:{elided}) {end} (?!{apostrophe})
          | (?i:o|ol|an) {apostrophe} {end}
          | [@\#] (?=\p{{L}}|_) {letter}++
          | [A-Z]{{1,3}}\$
          | [A-Z] (?:\+\+|\#) {end}
          | (?i:w/) (?=\s)
        )
      | (?<!\S) (?: [:;=]-?[()DPp/] | <3 ) (?![^\s.,!])  # emoticon
      | (?=[^\s.]{{1,{longest}}}+\.) (?:
            (?: (?:\p{{L}}\p{{M}}*+\.){{2,12}}+ | (?:{abbreviations})\. )
            (?: {end} | (?<=\p{{Lu}}\p{{L}}*\.) (?=\p{{Lu}}\p{{Ll}}{{2}}) ) (?!\.\.) (?:{hyphen}{part})*+
          | (?:{ambiguous})\. (?=\s[\p{{Ll}}\d(])
          | (?:{numbering})\. (?=\s\d)
          | \p{{Lu}}\p{{M}}*+\. (?=\s\p{{L}})                       # initial
          | (?:\p{{L}}\p{{M}}*+){{1,6}}+\. (?=[,;])
        )
      | (?: (?<![^\s(]) [-−+]? \.? (?=\d) )?
        {part} (?:
            (?: {hyphen} | / ) (?:{whole}) {end}
          | (?: {hyphen} | / | (?!{clitic}){apostrophe} | (?<=\d)[,:](?=\d) | (?<=\p{{Lu}})&(?=\p{{Lu}})
              | (?!(?<=\p{{Ll}}{{3}})\.\d\d?\s\$) \.                  # not a stop before a footnote's number
            ) {part}
        )*+
        (?: (?<=\p{{L}}{{2}}(?i:in)) {apostrophe} {end} )?            # talkin'
      | [.…]++ (?![?!]) | [.?!]++ | -++ | [—―]++ | `` | '' | \*++ | =++ | ~++ | <++ | >++
      | \p{{Regional_Indicator}}{{2}}
      | \S (?: [\p{{M}}\p{{Emoji_Modifier}}]*+ \u200d \p{{Extended_Pictographic}} )*+
    ) [\p{{M}}\p{{Cf}}\p{{Emoji_Modifier}}]*+
  | {invisible}++
"""
_OPENING_QUOTE = re.compile(rf"[{APOSTROPHES}](?<![\w.)\]{APOSTROPHES}].)(?=\w)")
# It runs over the apostrophes in it's and talkin', if it can still close after them.
_QUOTATION = re.compile(
    rf"""(?> [^{APOSTROPHES}] | (?<=\w).(?=\w) | (?<=in). ){{1,400}} (?<=\S) [{APOSTROPHES}] (?!\w)""", re.VERBOSE
)
_ELISIONS = re.compile(rf"(?:{_ELIDED}|s|re|ve|ll|d|m|t)\b.*\s.*(?:in|s).", re.DOTALL)  # 'em all goin'


class Tokeniser:
    """A tokeniser of single sentences. `lists` has the headings of grammar/abbreviations.txt."""

    def __init__(self, lists: WordLists) -> None:
        self._lists = lists
        listed = (lists[name] for name in ("leading", "general", "ambiguous", "numbering", "whole"))
        self._special = FUSED.union(word.lower().rstrip(".") for words in listed for word in words)
        self._whole = re.compile(rf"(?:{any_listed(lists['whole'])})(?!\w)")
        self._cached_tokens = lru_cache(maxsize=1 << 14)(self._chunk_tokens)

    def __call__(self, text: str) -> list[str]:
        """The tokens of one sentence."""
        tokens: list[str] = []
        chunks = _with_quotes_apart(text, self._whole).split()
        for index, chunk in enumerate(chunks, 1):
            # Most are plain words, and the pattern is slow.
            if chunk.isalnum() and chunk.isascii() and chunk.lower() not in FUSED:
                tokens.append(chunk)
            elif chunk[-1] in ".," and self._is_plain(word := chunk[:-1]):
                tokens += word, chunk[-1]
            elif len(chunk) > MAX_TOKEN_CHARACTERS:
                tokens.append(chunk)
            else:
                # Only a stop's reading depends on what follows, and only on its first character.
                following = _LAST if index == len(chunks) else chunks[index][0] if chunk[-1] == "." else _ANY
                tokens += (self._cached_tokens if len(chunk) < 40 else self._chunk_tokens)(chunk, following)
        return tokens

    def _is_plain(self, word: str) -> bool:
        return len(word) > 1 and word.isalnum() and word.isascii() and word.lower() not in self._special

    def _chunk_tokens(self, chunk: str, following: str) -> list[str]:
        return self._pattern.findall(f"{chunk} {following}")[:-1]

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        lists = self._lists
        superscript = f"[{SUPERSCRIPTS}]"
        # ʼ is a letter to Unicode. A superscript is part of m² and km², but a footnote mark after a longer word.
        letter = rf"(?:[^\Wʼ]|[\p{{M}}\p{{Cf}}]|(?!(?<=\p{{Ll}}{{3}}|[^\w{SUPERSCRIPTS}]){superscript})\p{{N}})"
        apostrophe = f"[{APOSTROPHES}]"
        end = r"(?![^\Wʼ])"
        negation = f"[nN]{apostrophe}[tT]{end}"
        clitic = f"(?:{negation}|{apostrophe}(?i:s|re|ve|ll|d|m){end})"
        abbreviations = lists["leading"] | lists["general"]
        source = _TOKEN.format(
            letter=letter,
            apostrophe=apostrophe,
            superscript=superscript,
            end=end,
            negated=_NEGATED,
            elided=_ELIDED,
            fused="|".join(sorted(FUSED)),
            invisible=r"\p{Cf}",
            hyphen="[-‐‑–]",
            url=r"""[^\s<>"“”‘’'()\[\]{}.,;:!?—…]""",
            part=f"(?:(?!{negation}){letter})++",
            clitic=clitic,
            longest=max(map(len, [*abbreviations, *lists["ambiguous"], *lists["numbering"]]), default=1),
            abbreviations=any_listed(abbreviations),
            ambiguous=any_listed(lists["ambiguous"]),
            numbering=any_listed(lists["numbering"]),
            whole=any_listed(lists["whole"]),
        )
        return regex.compile(source, regex.VERBOSE)


def _with_quotes_apart(text: str, whole: re.Pattern[str]) -> str:
    """The text with spaces inside each pair of single quotation marks, so that any other such mark is an apostrophe."""
    if text.isascii() and "'" not in text and "`" not in text:
        return text
    pieces, start, place = [], 0, 0
    while opening := _OPENING_QUOTE.search(text, place):
        place = opening.end()
        if whole.match(text, opening.start()):
            continue
        if (quoted := _QUOTATION.match(text, place)) and not _ELISIONS.fullmatch(quoted[0]):
            pieces += [text[start:place], quoted[0][:-1], quoted[0][-1]]
            start = place = quoted.end()
    return " ".join([*pieces, text[start:]]) if pieces else text


@cache
def default_tokeniser() -> Tokeniser:
    return Tokeniser(word_lists("abbreviations"))
