"""The classes of character that the splitter and the tokeniser must agree on, as the insides of `[...]`."""

APOSTROPHES = "'’‘´`ʼʻ′‛＇\x92"
SUPERSCRIPTS = "⁰¹²³⁴-⁹"
# Soft hyphens, zero-width characters and direction marks.
INVISIBLE = "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
EMOJI = "\u2600-\u27bf\U0001f1e6-\U0001faff\ufe0f"

MAX_TOKEN_CHARACTERS = 10_000
