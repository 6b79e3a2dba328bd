"""The ranker's features of a mention itself: its determiner, its neighbours, its slot and its noun."""

from bisect import bisect
from collections.abc import Hashable, Sequence

from ccgpipe.semantics.drs.entities import PERSONS, Entity, Setting
from ccgpipe.semantics.drs.mentions import CORE_ROLES
from ccgpipe.semantics.drs.selection import UNKNOWN, Selection, Word
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor, Referent

PLACES = (1, 2, 5, 10, 20)  # the bounds of the ranges of a place in its sentence
_MODIFIERS = frozenset(["JJ", "JJR", "JJS", "NN", "NNS", "NNP", "NNPS", "CD", "HYPH"])
_CLOSED = frozenset(["IN", "TO", "CC", "WP", "WDT", "WRB", "DT", "RP"])
_OWN_FORM = frozenset(["be", "have", "own"])
_NOUN_OF_KIND = {"place": "city", "country": "country", "body": "company", "sum": "people"}
_PARTS = ("PARTITIVE", "LIGHT_NOUN", "CD", "MEASURE")


def shape(word: Anchor) -> str:
    """A function word itself, and the tag of any other."""
    return word.form.lower() if word.tag in _CLOSED or word.lemma in _OWN_FORM else word.tag


def word_at(words: Sequence[Anchor], place: int) -> Anchor:
    return words[place] if 0 <= place < len(words) else NO_ANCHOR


def slot_of(setting: Setting, referent: Referent) -> str:
    """The slot that a noun phrase fills, as `Selection` names it."""
    roles = setting.roles.get(referent)
    if not roles or type(head := roles[0].arguments[0]) is not Referent:
        return ""
    name, word = roles[0].name, head.anchor
    if name in CORE_ROLES:
        is_subject = name == "Agent" or (referent in setting.subjects and word.tag != "VBN")
        return f"subject {word.lemma}" if is_subject else f"object {word.lemma}"
    return f"{name.rpartition('_')[2]} {word.lemma}"


def traits_of(entity: Entity, selection: Selection) -> tuple[Hashable, ...]:
    """An entity's noun, slot and preposition's place, and then the features of its last mention."""
    setting, anchor = entity.setting, entity.mention.anchor
    words, start = setting.words, min(anchor.tokens[0], len(setting.words))
    determiner = "pronoun" if anchor.tag.startswith("PRP") else ""
    while not determiner:
        word = word_at(words, start - 1)
        if word.tag in _MODIFIERS:
            start -= 1
        elif word.tag in ("DT", "PRP$", "POS"):
            determiner, start = shape(word), start - 1
        else:
            determiner = "bare"
    lead, slot, noun = word_at(words, start - 1), slot_of(setting, entity.mention), _noun(entity, selection)
    follower, first = word_at(words, anchor.tokens[-1] + 1), entity.referent.anchor
    outer = ""
    if lead.tag == "IN" and entity.role != "subject":  # is it inside a subject, as in "many of the people"?
        heads = [term.anchor.tokens[-1:] for term in setting.subjects if type(term) is Referent]
        is_part = lead.lemma == "of" and not word_at(words, start - 2).keys.isdisjoint(_PARTS)
        outer = ("whole" if is_part else "inside") + " of a subject" * ((start - 1,) in heads or (start - 2,) in heads)
    return (
        noun.row,
        slot,
        start - 1 if outer else -9,
        (first.tag, min(len(first.tokens), 3)),
        determiner,
        shape(lead),
        shape(follower),
        bisect(PLACES, start),
        outer,
        selection.word(slot).humanity,
        (noun.humanity, bool(entity.name)),
        noun.prominence,
        "light" if "LIGHT_NOUN" in first.keys else "described" * (entity.noun != first.lemma),
    )


def _noun(entity: Entity, selection: Selection) -> Word:
    """The noun that stands for an entity: its own, the head of its name, or a typical one of its kind."""
    if entity.name and entity.kind in PERSONS:
        return selection.word("he")
    noun = selection.word(entity.noun.partition(" of ")[0].rpartition(" ")[2])
    return selection.word(_NOUN_OF_KIND.get(entity.kind, "")) if noun is UNKNOWN else noun
