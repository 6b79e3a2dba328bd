"""Binding names: the same name again, a part of a longer one, or its initials."""

from functools import lru_cache

from ccgpipe.semantics.drs.entities import GENDERS, PERSONS, UNKNOWN_NAMES, Entity, Kind, kind_of
from ccgpipe.semantics.drs.mentions import OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.scopes import Pending
from ccgpipe.semantics.drs.structure import NAMED, Anchor, Predicate, Referent

ALIAS = "alias="  # begins the key of the acronym that followed a name in brackets
_SUFFIXES = (",", "jr", "jr.", "sr", "sr.")
_JOINING = frozenset(["upon", "of", "and", "&"])  # Stratford upon Avon is not Avon
_PLACES = (Kind.PLACE, Kind.COUNTRY)
_NONE = Kind.NONE  # an enum's members are slow to look up
_MOST_NAMES = 6  # of one entity
_NOUNS_OF_CLASS = {"FIRM": ("company", "firm"), "CITY": ("city",), "COUNTRY": ("country", "nation")}


def bind_name(context: Context, referent: Referent, pending: Pending) -> None:
    anchor, content = referent.anchor, pending.content
    kind, words = kind_of(anchor.keys, anchor.lemma), _index_words(anchor.lemma, anchor.form)
    known = [entity for word in words[:2] for entity in context.called(word)]
    if known:
        chain = content.chain()
        known = [entity for entity in dict.fromkeys(known) if context.is_visible(entity, chain)]
    qualifier = _qualifier(context, referent)
    fitting = [entity for entity in known if not _is_namesake(entity, anchor, qualifier)] if qualifier else known
    entity, confidence = _bearer(context, referent, kind, fitting) if fitting else (None, 1.0)
    if entity is not None:
        content.conditions[:] = [item for item in content.conditions if item[0] != NAMED]
        description = context.described_by(referent)
        context.identify(referent, pending, entity, confidence, "name")
        is_surname = entity.names[0].endswith(" " + anchor.lemma) and context.word(anchor.tokens[0] - 1).tag != "NN"
        if kind in GENDERS or entity.kind in UNKNOWN_NAMES:
            entity.learn(Kind.PERSON if is_surname and kind in GENDERS else kind)
        if description and not description.name and description.count == 1 and description in context.own:
            context.absorb(entity, description)
    else:
        entity = context.introduce(referent, "name")
        entity.name = anchor.symbol
        if known and any(other.name == anchor.symbol for other in known):  # Mr Smith and Mrs Smith
            entity.name += f"_{qualifier or (kind if kind in GENDERS else 'other')}"
            content.conditions[0] = Predicate(NAMED, (referent, entity.name), anchor)
        entity.background = (Predicate(NAMED, (entity.referent, entity.name), anchor),)
    entity.qualifier = qualifier or entity.qualifier
    if anchor.lemma not in entity.names and len(entity.names) < _MOST_NAMES:
        entity.names += (anchor.lemma,)
    for word in words:
        context.file(word, entity)
    if kind is not _NONE:
        _file_descriptions(context, referent, entity)


def _qualifier(context: Context, name: Referent) -> str:
    """The office in "Governor Bush", the larger place in "Paris, Texas", or the whole in "section 3 of the Act"."""
    tokens = name.anchor.tokens
    if len(tokens) == 2 and "LABELLED" in context.word(tokens[0]).keys:
        wholes = (item.arguments[-1] for item in context.drs.about.get(name, ()) if item.name == "of")
        return next((whole.anchor.symbol for whole in wholes if type(whole) is Referent), "")
    if "PERSON" in name.anchor.keys and "OFFICE" in (title := context.word(tokens[0] - 1)).keys:
        return title.symbol
    if context.word(tokens[-1] + 1).form == ",":
        for term, roles in context.drs.roles.items():
            if roles[0].name == "in" and roles[0].arguments[0] is name and type(term) is Referent:
                return term.anchor.symbol if term.anchor.tokens[:1] == (tokens[-1] + 2,) else ""
    return ""


def _is_namesake(entity: Entity, name: Anchor, qualifier: str) -> bool:
    """Whether it has another qualifier. One person's full name outlasts an office."""
    is_full_name = " " in name.lemma and "PERSON" in name.keys
    return entity.qualifier not in ("", qualifier) and not is_full_name


@lru_cache(maxsize=1 << 12)
def _index_words(lemma: str, form: str) -> tuple[str, ...]:
    """What a name is filed under: its last word, its initials, its first word and itself."""
    words = _words(lemma)
    parts = [words[-1], initials(form), words[0], lemma] if len(words) > 1 else [words[0]]
    return tuple("=" + part.replace(".", "") for part in dict.fromkeys(parts) if part)


def _words(name: str) -> list[str]:
    """A name's words, without what is left off when it is shortened."""
    return [word.removeprefix("al-").removeprefix("el-") for word in name.split() if word not in _SUFFIXES] or [name]


def initials(form: str) -> str:
    return "".join(word[0] for word in form.split() if word[0].isupper()).lower()


def _file_descriptions(context: Context, referent: Referent, entity: Entity) -> None:
    """File a name's bearer under its alias and its title, and under the nouns that the name implies."""
    anchor = referent.anchor
    if "ALIASED" in anchor.keys:
        alias = next(key for key in anchor.keys if key.startswith(ALIAS)).removeprefix(ALIAS)
        entity.names = (*entity.names[: _MOST_NAMES - 1], alias)
        context.file("=" + alias.replace(".", ""), entity)
    for title in context.drs.about.get(referent, ()):
        if "NOUN" in title.anchor.keys and len(title.arguments) == 1:
            entity.learn(kind_of(title.anchor.keys, title.anchor.lemma))
            context.file(title.name, entity)
    nouns = _implied_nouns(anchor.keys, anchor.lemma)
    if entity.kind in UNKNOWN_NAMES and any(map(_suits_a_firm, context.drs.roles.get(referent, ()))):
        entity.kind, nouns = Kind.BODY, _implied_nouns(frozenset(["FIRM"]), "")
    for noun in nouns:
        context.file(noun, entity)


@lru_cache(maxsize=1 << 12)
def _implied_nouns(keys: frozenset[str], name: str) -> tuple[str, ...]:
    nouns = [noun for key, implied in _NOUNS_OF_CLASS.items() if key in keys for noun in implied]
    if " " in name and "HEADED" in keys:  # the University of Leeds, the Tweed River
        nouns.append(_head(name))
    return tuple(f"~{noun}" for noun in nouns)


def _suits_a_firm(role: Predicate) -> bool:
    keys = role.anchor.keys
    return (role.name == "Agent" and "FIRM_AGENT" in keys) or (role.name == "Theme" and "FIRM_THEME" in keys)


def _head(name: str) -> str:
    return name.partition(" of ")[0].partition(" for ")[0].split()[-1]


def _bearer(context: Context, referent: Referent, kind: Kind, known: list[Entity]) -> tuple[Entity | None, float]:
    """Who has been called by this name, or else the one who has a longer form of it."""
    anchor = referent.anchor
    if kind in GENDERS:  # but a bare Warren may be Elizabeth Warren
        is_bare = " " not in anchor.lemma and "PERSON" not in context.word(anchor.tokens[0] - 1).keys
        surnamed = [entity for entity in known if is_bare and entity.names[0].endswith(" " + anchor.lemma)]
        known = [entity for entity in known if entity.kind not in GENDERS or entity.kind is kind or entity in surnamed]
    if kind in GENDERS and "mrs" in context.word(anchor.tokens[0] - 1).lemma:  # not Smith, but his wife
        known = [entity for entity in known if entity.kind is kind or " " in entity.names[0]]
    same = [entity for entity in known if entity.names[0] == anchor.lemma or entity.name == anchor.symbol]
    if len(same) > 1 and all(entity.qualifier for entity in same):  # the latest
        return same[0], 0.7
    if len(same) > 1 and kind not in GENDERS:
        same = [entity for entity in same if entity.name == f"{anchor.symbol}_other"]
    if same or kind is _NONE:
        return (same[0] if same else None), 1.0
    longer = [entity for entity in known if _is_another_form(context, referent, kind, entity)]
    others = longer and context.co_arguments(referent)  # Henry Ford founded Ford
    is_impersonal = longer and _is_said_to_be_no_person(context, referent, kind)
    longer = [entity for entity in longer if entity not in others and not (is_impersonal and entity.kind in PERSONS)]
    if len(longer) > 1:  # a surname means whom it has meant, or whom the text is about
        called = [entity for entity in longer if anchor.lemma in entity.names]
        first, second = sorted(longer, key=lambda entity: -entity.count)[:2]
        is_topic = first.count > second.count and first.topics and not second.topics
        longer = called[:1] or [first] * bool(is_topic or first.count > 2 * second.count)
        return (longer[0] if longer else None), 0.7
    return (longer[0] if longer else None), 0.95


def _is_said_to_be_no_person(context: Context, name: Referent, kind: Kind) -> bool:
    """Whether it is the name in "Washington is a city" or "Ford is a company"."""
    other = context.drs.equalities.get(name, (None,))[0]
    if not isinstance(other, Referent):
        return False
    said = kind_of(other.anchor.keys, other.anchor.lemma)
    return said in (*_PLACES, Kind.BODY) or (kind in _PLACES and said is Kind.THING)


def _is_another_form(context: Context, referent: Referent, kind: Kind, entity: Entity) -> bool:
    anchor, full = referent.anchor, entity.background[0].anchor
    short, words = _words(anchor.lemma), _words(full.lemma)
    if _is_acronym(anchor, full) or _is_acronym(full, anchor):
        return True
    if kind in _PLACES:  # Washington may be a man, but not in "to Washington"
        is_actor = context.role_of(referent) in (SUBJECT, OWNER)
        return is_actor and entity.kind in PERSONS and short == words[-1:] and context.sentence - entity.sentence < 3
    if anchor.lemma in entity.names:
        return True
    if len(short) >= len(words):  # Ann Smith is later Ann Lee Smith, but Bob Smith Jr is not Bob Smith
        return entity.kind in PERSONS and len(words) == 2 < len(short) and words == [short[0], short[-1]]
    if entity.kind in PERSONS:  # Ann Lee Smith is Ann, Smith, Ann Lee or Ann Smith
        is_personal = kind in PERSONS or kind in UNKNOWN_NAMES
        return is_personal and short in (words[-len(short) :], words[: len(short)], [words[0], words[-1]])
    if "FIRM" in full.keys:
        return short == words[:-1] and "HEADED" in full.keys and kind not in PERSONS
    if "HEADED" in full.keys:  # the Commission
        return short == [_head(full.lemma)]
    if entity.kind in UNKNOWN_NAMES and len(words) <= 3 and _JOINING.isdisjoint(words):
        is_first = short == words[:1] and context.role_of(referent) in (SUBJECT, OWNER) and entity.subject_in >= 0
        return (short == words[-1:] or is_first) and (kind in PERSONS or kind in UNKNOWN_NAMES)
    return False


def abbreviates(short: Anchor, full: Anchor) -> bool:
    """Whether one name is the other's initials, in capitals."""
    letters = short.form.replace(".", "")
    return len(letters) > 1 and letters.isupper() and letters.lower() == initials(full.form)


def _is_acronym(short: Anchor, full: Anchor) -> bool:
    if not abbreviates(short, full):
        return False
    return len(short.form.replace(".", "")) > 2 or not full.keys.isdisjoint(("COUNTRY", "ORGANISATION"))
