"""A Penn Treebank tokeniser. Tokens are slices of the text, and cover all but its white space."""

from functools import cache, lru_cache

import regex

from ccgpipe.text.wordlists import word_lists

# Two words written as one.
_NEGATED = "do|does|did|is|are|was|were|has|have|had|would|could|should|ai"
_FUSED = frozenset(["cannot", "gonna", "wanna", "gotta", *(f"{verb}nt" for verb in _NEGATED.split("|"))])
# Earlier alternatives win. One that can fail after a long scan is bounded, which keeps the time linear.
_TOKEN = r"""
    (?i: (?=(?:{fused}){end}) (?: can | gon | wan | got | (?:{negated})(?=nt) ) )
  | {invisible}*+ (?:
        (?i: (?:https?|ftp|file)://|www\.|mailto: )                   # URL, without the punctuation after it
        (?: {url} | \({url}*+\) | [.,;:!?'’]++(?={url}) )++
      | {letter} (?:{letter}|[.+%-]){{0,63}}+ @ {letter}++ (?:[.-]{letter}++)*+
      | {clitic}
      | -[LR][RCS]B-
      | (?<!{letter}) (?:
            {apostrophe} (?: \d\ds | (?i:em|til|till|cause|tis|twas) | \d\d(?!{apostrophe}) ) {end}
          | [@\#] (?=\p{{L}}|_) {letter}++
          | [A-Z]{{1,3}}\$
          | [A-Z] (?:\+\+|\#) {end}
          | (?i:w/) (?=\s)
        )
      | (?<!\S) (?: [:;=]-?[()DPp/] | <3 ) (?![^\s.,!])  # emoticon
      | (?=(?:\p{{L}}\p{{M}}*+){{1,6}}+\.) (?:
            (?: (?:\p{{L}}\p{{M}}*+\.){{2,12}}+ | (?i:{abbreviations})\. ) {end} (?!\.\.) (?:{hyphen}{part})*+
          | (?:{ambiguous})\. (?=\s[\p{{Ll}}\d(])
          | (?i:{numbering})\. (?=\s\d)
          | \p{{Lu}}\p{{M}}*+\. (?=\s\p{{L}})                       # initial
          | {part}\. (?=[,;])
        )
      | (?: (?<![^\s(]) [-−+]? \.? (?=\d) )?
        {part} (?:
            (?: {hyphen} | / | (?!{clitic}){apostrophe} | (?<=\d)[,:](?=\d) | (?<=\p{{Lu}})&(?=\p{{Lu}})
              | (?!(?<=\p{{Ll}}\p{{M}}*)\.\p{{Lu}}\p{{M}}*+\p{{Ll}}) \.     # not a stop that lost its space
            ) {part}
        )*+
      | [.…]++ (?![?!]) | [.?!]++ | -++ | [—―]++ | `` | '' | \*++ | =++ | ~++
      | \p{{Regional_Indicator}}{{2}}
      | \S (?: [\p{{M}}\p{{Emoji_Modifier}}]*+ \u200d \p{{Extended_Pictographic}} )*+
    ) [\p{{M}}\p{{Cf}}\p{{Emoji_Modifier}}]*+
  | {invisible}++
"""


@cache
def _pattern() -> regex.Pattern[str]:
    lists = word_lists("abbreviations")
    letter = r"[\p{L}\p{N}\p{M}\p{Cf}_]"
    apostrophe = "['’´`]"
    end = r"(?![\p{L}\p{N}\p{M}_])"
    negation = f"[nN]{apostrophe}[tT]{end}"

    def any_of(words: frozenset[str]) -> str:
        return "|".join(map(regex.escape, sorted(words)))

    source = _TOKEN.format(
        letter=letter,
        apostrophe=apostrophe,
        end=end,
        negated=_NEGATED,
        fused="|".join(sorted(_FUSED)),
        invisible=r"\p{Cf}",
        hyphen="[-‐‑–]",
        url=r"""[^\s<>"“”‘’'()\[\]{}.,;:!?—…]""",
        part=f"(?:(?!{negation}){letter})++",
        clitic=f"(?:{negation}|{apostrophe}(?i:s|re|ve|ll|d|m){end})",
        abbreviations=any_of(lists["leading"] | lists["general"]),
        ambiguous=any_of(lists["ambiguous"]),
        numbering=any_of(lists["numbering"]),
    )
    return regex.compile(source, regex.VERBOSE)


def tokenise(text: str) -> list[str]:
    """The tokens of one sentence."""
    tokens: list[str] = []
    chunks = text.split()
    for index, chunk in enumerate(chunks, 1):
        if chunk.isalpha() and chunk.lower() not in _FUSED:  # most are, and the pattern is slow
            tokens.append(chunk)
        else:
            # Only a stop's reading depends on what follows, and only on its first character.
            following = chunks[index][0] if chunk[-1] == "." and index < len(chunks) else "*"
            tokens += (_cached_tokens if len(chunk) < 40 else _chunk_tokens)(chunk, following)
    return tokens


def _chunk_tokens(chunk: str, following: str) -> list[str]:
    return _pattern().findall(f"{chunk} {following}")[:-1]


_cached_tokens = lru_cache(maxsize=1 << 14)(_chunk_tokens)
