"""The ranker's features of a mention itself: its determiner, its neighbours and its noun."""

from sys import intern

from ccgpipe.semantics.drs.entities import PERSONS, Entity, Traits
from ccgpipe.semantics.drs.mentions import CORE_ROLES, SUBJECT
from ccgpipe.semantics.drs.selection import UNKNOWN, Selection, Word
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor, Predicate, Referent

_MODIFIERS = frozenset(["JJ", "JJR", "JJS", "NN", "NNS", "NNP", "NNPS", "CD", "HYPH"])
_CLOSED = frozenset(["IN", "TO", "CC", "WP", "WDT", "WRB", "DT", "RP"])
_NOUN_OF_KIND = {"place": "city", "country": "country", "body": "company", "sum": "people"}
_HUMAN = 6  # the least grade of a noun that is rather a person's than a thing's


def traits_of(entity: Entity, selection: Selection) -> Traits:
    """The traits of an entity's last mention, which it keeps until its next."""
    words, anchor, first = entity.setting.words, entity.mention.anchor, entity.referent.anchor
    start, end, determiner = min(anchor.tokens[0], len(words)), anchor.tokens[-1] + 1, "pronoun"
    if not anchor.tag.startswith("PRP"):
        while start and words[start - 1].tag in _MODIFIERS:
            start -= 1
        has_determiner = start > 0 and words[start - 1].tag in ("DT", "PRP$", "POS")
        determiner, start = (_shape(words[start - 1]), start - 1) if has_determiner else ("bare", start)
    lead, noun = words[start - 1] if start else NO_ANCHOR, _noun(entity, selection)
    head, slot = filled_slot(entity.link, entity.role == SUBJECT, selection)
    name = entity.names[0].split() if entity.names else ()
    features = (
        determiner,
        _shape(lead),
        _shape(words[end]) if end < len(words) else "",
        (noun.humanity, bool(entity.name)),
        noun.prominence,
        "light" if "LIGHT_NOUN" in first.keys else entity.noun != first.lemma,
        noun.cluster,
        entity.noun.rpartition(" ")[2],
        (slot.humanity, entity.kind),
        (head.lemma, entity.role == SUBJECT),
        (head.tag, entity.role),
        (min(entity.count, 4), min(entity.topics, 3)),
        (first.tag, anchor.tag, min(len(name), 3), bool(name) and first.form.isupper()),
        words[end + 1].tag if end + 1 < len(words) else "",
        words[start - 2].tag if start > 1 else "",
        lead.lemma,
    )
    preposition = start - 1 if lead.tag == "IN" else -1
    ending = name[0][-2:] if name else ""
    entity.traits = Traits(noun.row, slot.row, head, ending, noun.humanity >= _HUMAN, preposition, features)
    return entity.traits


def filled_slot(role: Predicate | None, is_subject: bool, selection: Selection) -> tuple[Anchor, Word]:
    """The word that has this role, and the role as one of its slots."""
    if role is None or type(head := role.arguments[0]) is not Referent:
        return NO_ANCHOR, UNKNOWN
    name, word = role.name, head.anchor
    if name in CORE_ROLES:
        name = "subject" if name == "Agent" or (is_subject and word.tag != "VBN") else "object"
    return word, selection.word(f"{name.rpartition('_')[2]} {word.lemma}")


def _shape(word: Anchor) -> str:
    """A function word itself, and the tag of any other."""
    return intern(word.form.lower()) if word.tag in _CLOSED or word.lemma in ("be", "have") else word.tag


def _noun(entity: Entity, selection: Selection) -> Word:
    """The noun that stands for an entity: its own, the head of its name, or a typical one of its kind."""
    if entity.name and entity.kind in PERSONS:
        return selection.word("he")
    noun = selection.word(entity.noun.partition(" of ")[0].rpartition(" ")[2])
    return selection.word(_NOUN_OF_KIND.get(entity.kind, "")) if noun is UNKNOWN else noun
