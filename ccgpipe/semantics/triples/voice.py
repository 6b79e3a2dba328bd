"""A passive's verb group in the active voice, for the row that has its agent as the subject."""

import re
from collections.abc import Sequence
from functools import cache

from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.text.wordlists import word_lists

_PREFIXES = ("", "fore", "mis", "out", "over", "re", "under", "with")
_TAKES_ES = re.compile(r"(?:[sxzo]|[cs]h)$")
_TAKES_IES = re.compile(r"[^aeiou]y$")


def active(verb: Anchor, group: Sequence[Anchor], is_plural: bool) -> str:
    """The words of "was not sent" as "did not send", or of "is owned" as "owns"."""
    helpers = [word for word in group if word is not verb]
    lemma, *particles = verb.lemma.split()
    adverbs = [word.lemma if word.lemma == "not" else word.form.lower() for word in helpers if word.tag == "RB"]
    finite = next((word for word in helpers if word.tag in ("MD", "VBZ", "VBP", "VBD")), None)
    is_present = finite is not None and finite.tag in ("VBZ", "VBP")
    participle = verb.form.split()[0].lower()
    if finite and finite.tag == "MD":
        words = [finite.lemma, *adverbs, lemma]
    elif finite and finite.lemma == "have":
        words = ["had" if not is_present else "have" if is_plural else "has", *adverbs, participle]
    elif "not" in adverbs:
        words = ["did" if not is_present else "do" if is_plural else "does", *adverbs, lemma]
    elif is_present:
        words = [*adverbs, lemma if is_plural else _third_person(lemma)]
    else:
        words = [*adverbs, _past(participle)]
    return " ".join([*words, *particles])


def _third_person(lemma: str) -> str:
    return f"{lemma[:-1]}ies" if _TAKES_IES.search(lemma) else lemma + ("es" if _TAKES_ES.search(lemma) else "s")


def _past(participle: str) -> str:
    """The past tense. A verb with a prefix, such as "undertake", goes as its stem does."""
    for prefix in filter(participle.startswith, _PREFIXES):
        if past := _pasts().get(participle.removeprefix(prefix)):
            return prefix + past
    return participle


@cache
def _pasts() -> dict[str, str]:
    """The past tense of each participle that differs from it. The list of lemmas has them as `wrote,written=write`."""
    pasts = {}
    for entry in word_lists("lemmas")["verb"]:
        forms, _, lemma = entry.partition("=")
        past, *others = [form for form in forms.split(",") if not form.endswith(("ing", "s"))] or [lemma]
        if others:
            pasts[others[-1]] = past
        elif lemma.endswith(("come", "run")):
            pasts[lemma] = past
        elif past in (f"{lemma}n", f"{lemma}en"):
            pasts[past] = f"{lemma}ed" if lemma.endswith("w") else f"{lemma}d" if lemma.endswith("e") else lemma
    return pasts
