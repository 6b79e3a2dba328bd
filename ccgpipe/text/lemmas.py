"""English lemmas from a word and its Penn tag, by suffix rules and the exceptions in grammar/lemmas.txt."""

import re
from functools import cache, lru_cache

from ccgpipe.text.characters import MAX_TOKEN_CHARACTERS
from ccgpipe.text.forms import model_forms
from ccgpipe.text.wordlists import word_lists

_DOUBLED = re.compile(r"(?:[^aeiou]|qu)[aeiou]([bdgkmnprtv])\1$")
# Stems that lost an e to their suffix: hop(ing), but not open(ing).
_LOST_E = re.compile(
    r"""(?: ^ (?:[^aeiouy]*|s?qu) [aeiouy] [^aeiouwxy]  # one short syllable
          | [cuv] | [^z]z | [^s]s | [^gn]g | [^aeiouylrw]l | [^aeiouyr]r
          | (?:[^aeo]at | [^aeo]ut | [^aeo]ot | quot)
          | [^aeo] (?:[aiou][bdk] | [aiu]r | [au]m | (?<!u)in | un | ul | ap | ed | yp)
    )$""",
    re.VERBOSE,
)
_LATIN_IN_US = re.compile(r"..[cinprst](?<!exc)(?<!poten)uses$")  # circuses, but not causes


@cache
def _exceptions(heading: str) -> dict[str, str]:
    lemmas: dict[str, str] = {}
    for entry in word_lists("lemmas")[heading]:
        forms, _, lemma = entry.partition("=")
        lemmas |= dict.fromkeys(forms.split(","), lemma or forms)
    return lemmas


@cache
def _listed(heading: str) -> tuple[str, ...]:
    return tuple(word_lists("lemmas")[heading])


@cache
def _compound_plural() -> re.Pattern[str]:
    return re.compile(rf"(.{{3,}}?)({'|'.join(sorted(word_lists('lemmas')['compound noun']))})")


def lemmatise(word: str, pos: str) -> str:
    """The dictionary form, in lower case unless the word is a name."""
    return word if len(word) > MAX_TOKEN_CHARACTERS else _lemmatise(word, pos)


@lru_cache(maxsize=1 << 16)
def _lemmatise(word: str, pos: str) -> str:
    is_plain = word.isalpha() and word.isascii()
    if not (is_plain or any(map(str.isalpha, word))):
        return word
    if word in ("iff", "Iff"):  # its form is "if"
        return "iff"
    form = word if is_plain else model_forms([word])[0]
    # Taggers often miss a plural that has no s, or that is spelt like a singular, and take a first word for a name.
    if pos != "NNS" and (singular := _irregular_singular(form.lower())):
        return form[0] + singular[1:] if pos == "NNPS" else singular
    if pos in ("NNP", "ADD") or "://" in form:
        return form
    if pos == "NNPS":
        return _singular(form) if form.endswith(("s", "men")) and form.lower() not in _exceptions("noun") else form
    head, hyphen, last = form.lower().rpartition("-")
    return head + hyphen + _lemma(last, pos) if last else form.lower()


def _lemma(word: str, pos: str) -> str:
    if pos.startswith("VB"):
        return _verb(word, pos)
    if pos == "NNS":
        return _exceptions("noun").get(word) or _irregular_singular(word) or _singular(word)
    if pos in ("JJR", "JJS", "RBR", "RBS"):
        return _positive(word, pos)
    if pos == "PRP" and word in ("her", "'s"):
        return "she" if word == "her" else "we"
    if pos in ("MD", "PRP", "DT", "RB", "TO"):
        return _exceptions("other").get(word, word)
    return word


def _irregular_singular(word: str) -> str | None:
    """The singular, if the word can only be a plural."""
    plurals = _exceptions("plural")
    may_be_compound = word not in plurals and word.endswith(_listed("compound noun"))
    if may_be_compound and (compound := _compound_plural().fullmatch(word)):
        return compound[1] + plurals[compound[2]]
    return plurals.get(word)


def _singular(word: str) -> str:
    if word.endswith("men"):
        return word[:-2] + "an"
    if word.endswith(("eaux", "eaus", "ae")):
        return word[:-1]
    if word.endswith(("yses", "theses", "gnoses", "opses")) and len(word) > 6:
        return word[:-2] + "is"
    if _LATIN_IN_US.search(word):
        return word[:-2]
    if len(word) < 3 or word.endswith(("ss", "us", "sis")):
        return word
    return _without_s(word)


def _without_s(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes", "zzes", "tzes", "oes")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s").removesuffix("'") or word


def _verb(word: str, pos: str) -> str:
    irregular = _exceptions("verb")
    if pos in ("VB", "VBP"):  # found, lay and saw are verbs of their own
        lemma = irregular.get(word, word)
        return lemma if lemma in ("be", "have", "want", "get") else word
    if word == "'d":
        return "have"
    if word in irregular:
        return irregular[word]
    for prefix in filter(word.startswith, _listed("verb prefix")):
        rest = word.removeprefix(prefix)
        if len(rest) > 2 and rest in irregular:
            return prefix + irregular[rest]
    if pos == "VBZ":
        return _without_s(word)
    if pos == "VBG":
        return _base(word, re.sub(r"in[g']?$", "", word))
    if word.endswith("ied"):
        return word[:-3] + "y" if len(word) > 4 else word[:-1]
    return _base(word, word.removesuffix("ed"))


def _base(word: str, stem: str) -> str:
    """The word that gave `stem` to a suffix which begins with a vowel."""
    known = word_lists("lemmas")["base verb"]
    if stem == word or len(stem) < 2:
        return word
    for candidate in (stem, stem + "e", stem.removesuffix("l")):
        if candidate in known:
            return candidate
    if _DOUBLED.search(stem[-5:]):
        return stem[:-1]
    return stem + "e" if len(stem) < 40 and _LOST_E.search(stem) else stem


def _positive(word: str, pos: str) -> str:
    if word in _exceptions("grade"):
        lemma = _exceptions("grade")[word]
        return "well" if lemma == "good" and pos.startswith("RB") else lemma
    stem = re.sub(r"e(?:r|st)$", "", word)
    return stem[:-1] + "y" if stem != word and stem.endswith("i") else _base(word, stem)
