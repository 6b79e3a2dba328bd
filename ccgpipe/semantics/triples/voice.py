"""Verbs in the form that their row needs: a passive as its active, and a participle with a tense."""

import re
from collections.abc import Sequence
from functools import cache

from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.rows import Argument
from ccgpipe.text.wordlists import word_lists

FINITE = ("VBD", "VBZ", "VBP", "MD")
_VERBS = frozenset([*FINITE, "VB", "VBG", "VBN"])
_PLURALS = frozenset(["PLURAL", "and", "they", "we", "you", "i"])
_PREFIXES = ("", "fore", "mis", "out", "over", "re", "under", "with")
_TAKES_ES = re.compile(r"(?:[sxzo]|[cs]h)$")
_TAKES_IES = re.compile(r"[^aeiou]y$")


def active(verb: Anchor, group: Sequence[Anchor], plural: bool) -> str:
    """The words of "was not sent" as "did not send", or of "is owned" as "owns"."""
    helpers = [word for word in group if word is not verb]
    lemma, *particles = verb.lemma.split()
    adverbs = [word.lemma if word.lemma == "not" else word.form.lower() for word in helpers if word.tag == "RB"]
    tensed = next((word for word in helpers if word.tag in FINITE), None)
    is_present = tensed.tag in ("VBZ", "VBP") if tensed else "GOES_ON" in verb.keys and not helpers
    participle = verb.form.split()[0].lower()
    if tensed and tensed.tag == "MD":
        words = [tensed.lemma, *adverbs, lemma]
    elif tensed and tensed.lemma == "have":
        words = ["had" if not is_present else "have" if plural else "has", *adverbs, participle]
    elif "not" in adverbs:
        words = ["did" if not is_present else "do" if plural else "does", *adverbs, lemma]
    elif is_present:
        words = [*adverbs, lemma if plural else _third_person(lemma)]
    else:
        words = [*adverbs, _past(participle)]
    return " ".join([*words, *particles])


def as_predicate(group: Sequence[Anchor], subject: Argument, extents: Extents) -> str:
    """A verb group's words. A present participle takes the tense of the nearest finite verb, and an infinitive "to"."""
    at, verb = next(((at, word) for at, word in enumerate(group) if word.tag in _VERBS), (0, group[0]))
    if verb.tag == "VB" and all(word.tag != "MD" for word in group):
        words = extents.worded(group)
        return f"to {words}" if extents.tags[verb.tokens[0] - 1] == "TO" and " to " not in words else words
    if verb.tag != "VBG":
        return extents.worded(group)
    token, tags = verb.tokens[0], extents.tags
    nearest = next((tag for tag in (*tags[token::-1], *tags[token:]) if tag in FINITE), "VBZ")
    tensed = _finite(extents.words[token], nearest == "VBD", is_plural(subject))
    after = extents.joined([*verb.tokens[1:], *(token for word in group[at + 1 :] for token in word.tokens)])
    before = extents.worded([word for word in group[:at] if word.tag != "TO"])
    return " ".join(filter(None, (before, tensed, after)))


def is_plural(subject: Argument) -> bool:
    return subject.is_list or (subject.referent is not None and not _PLURALS.isdisjoint(subject.referent.anchor.keys))


def _finite(participle: Anchor, is_past: bool, plural: bool) -> str:
    """The word "scoring" as "scored" or "scores"."""
    lemma, form = participle.lemma, participle.form.lower()
    if lemma == "be":
        return (("is", "are"), ("was", "were"))[is_past][plural]
    if not is_past:
        return lemma if plural else _third_person(lemma)
    for prefix in filter(lemma.startswith, _PREFIXES):
        if past := _irregular_pasts().get(lemma.removeprefix(prefix)):
            return prefix + past
    if "UNCHANGING" in participle.keys:
        return lemma
    if lemma.endswith("e"):
        return f"{lemma}d"
    return f"{lemma[:-1]}ied" if _TAKES_IES.search(lemma) else f"{form.removesuffix('ing')}ed"


def after_name(predicate: str, verb_tag: str) -> str:
    """The words that followed "I", for the speaker's name: "am" is "is", and "think" is "thinks"."""
    first, space, rest = predicate.partition(" ")
    if verb_tag != "VBP":
        return predicate
    stem, denial = (first[:-3], first[-3:]) if first.endswith(("n't", "n’t")) else (first, "")
    return ("is" if stem == "am" else _third_person(stem)) + denial + space + rest


def _third_person(lemma: str) -> str:
    if lemma == "have":
        return "has"
    return f"{lemma[:-1]}ies" if _TAKES_IES.search(lemma) else lemma + ("es" if _TAKES_ES.search(lemma) else "s")


def _past(participle: str) -> str:
    """The past tense. A verb with a prefix, such as "undertake", goes as its stem does."""
    for prefix in filter(participle.startswith, _PREFIXES):
        if past := _pasts().get(participle.removeprefix(prefix)):
            return prefix + past
    return participle


@cache
def _irregular_pasts() -> dict[str, str]:
    """The past tense of each verb that the list of lemmas has one for."""
    pasts = {}
    for entry in word_lists("lemmas")["verb"]:
        forms, _, lemma = entry.partition("=")
        past = next((form for form in forms.split(",") if not form.endswith(("ing", "s"))), "")
        if (
            lemma
            and past
            and (not past.endswith("n") or past.endswith(("an", "on", "un")))
            and not past.startswith(("wan", f"{lemma}s"))
        ):
            pasts[lemma] = past
    return pasts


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
