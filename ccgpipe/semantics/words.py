"""Words as the templates see them."""

from functools import lru_cache
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.result import Parse
from ccgpipe.semantics.types import is_verb_phrase
from ccgpipe.text.lemmas import lemmatise

_VERB_TAGS = {"dcl": "VBD", "ng": "VBG", "pss": "VBN", "pt": "VBN"}


class TemplateWord(NamedTuple):
    """A word for the templates. `keys` has each name for it: `*`, its lemma, its tag, `lemma/TAG`, and WORD or MARK."""

    form: str
    lemma: str
    keys: frozenset[str]


def read_words(parse: Parse) -> list[TemplateWord]:
    own_lemmas = map((parse.own_lemmas or {}).get, zip(parse.words, parse.pos, strict=True))
    return list(map(_word, parse.words, parse.pos, parse.categories, own_lemmas))


@lru_cache(maxsize=1 << 16)
def _word(form: str, tag: str, category: Category, own_lemma: str | None) -> TemplateWord:
    """Where the tag and the category disagree, the category, which the whole parse supports, is believed."""
    if form.isdecimal():
        tag = "CD"
    elif not tag.startswith(("VB", "MD")) and any(map(is_verb_phrase, category.spine())):
        tag = _VERB_TAGS.get(category.target.feature or "", tag)
        tag = "VBZ" if tag == "VBD" and form.endswith("s") else tag
    lemma = (own_lemma or lemmatise(form, tag)).lower()
    kind = "WORD" if any(map(str.isalnum, form)) or tag in ("$", "#", "NN", "SYM") else "MARK"
    return TemplateWord(form, lemma, frozenset(["*", lemma, tag, f"{lemma}/{tag}", kind]))
