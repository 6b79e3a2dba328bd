"""The order in which a sentence's mentions are bound and its presuppositions placed.

It is that of the words, but a speaker is read before the quotation, and a subject before a pronoun that anticipates it.
The pronouns of an elided phrase come last, when their new subject is known.
"""

from operator import itemgetter

from ccgpipe.semantics.drs.agreement import nominative
from ccgpipe.semantics.drs.anaphora import members_of
from ccgpipe.semantics.drs.binding import is_elided
from ccgpipe.semantics.drs.mentions import Context
from ccgpipe.semantics.drs.quotations import INDEXICALS
from ccgpipe.semantics.drs.scopes import Pending, Scope
from ccgpipe.semantics.drs.structure import Presupposition, Referent, Sort, Term, Trigger

# A place in the order, a tie-breaker, and a referent to bind or else a presupposition to project.
Step = tuple[float, int, Referent | None, Pending | None]
_NOMINAL = frozenset(["NOUN", "PROPER", "INDEFINITE", "PARTITIVE"])
_OPENING = ("IN", "WRB", "VBG", "VBN", "TO", "JJ")  # the tags that begin an opening clause or phrase
_BEFORE_OPENING = ("RB", "CC", "CD", "NNS")  # but just two days after
_GATHERING = (Trigger.SUM, Trigger.GROUP)
_DEFINITE = Trigger.DEFINITE  # an enum's members are slow to look up
_PRONOMINAL = (Trigger.PRONOUN, Trigger.REFLEXIVE)
_PRONOUNS = ("PRP", "PRP$")
_FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])
_NO_SUBJECT = frozenset([*_PRONOUNS, "CC", "WDT", "WP", *_FINITE])
_place_and_order = itemgetter(0, 1)


def steps_of(context: Context) -> list[Step]:
    drs, early, entity = context.drs, _places(context), Sort.ENTITY
    steps: list[Step] = [
        (_place(referent, early) if early else referent.anchor.tokens[-1], -1, referent, None)
        for referent in drs.home
        if type(referent) is Referent and referent.sort is entity and referent not in drs.origin
        if not referent.anchor.keys.isdisjoint(_NOMINAL)
    ]
    inner_ends: dict[Scope, float] = {}
    ends: dict[Term, float] = {}
    pronouns: set[int] = set()  # their anchors, which copies share
    for order, pending in enumerate(drs.pending):
        (trigger, referent, _, _, _), content, last = pending
        end = max(early.get(last, last), inner_ends.get(content, 0)) if early or content in inner_ends else last
        if referent:
            place = _place(referent, early) if early else referent.anchor.tokens[-1]
            if trigger in _PRONOMINAL:
                is_copy = id(referent.anchor) in pronouns or referent.anchor.sentence != context.sentence
                if is_copy and is_elided(context, referent, context.subjects_above(referent)):
                    place += len(context.words)
                pronouns.add(id(referent.anchor))
            elif trigger in _GATHERING:
                parts = [part for part in members_of(pending) if isinstance(part, Referent)]
                place = max([place, *(ends.get(part, _place(part, early)) for part in parts)])
            elif end > place and trigger is _DEFINITE and not _may_bind_inside(context, referent, last):
                place = end  # all that its description mentions is then known
            end = ends[referent] = max(end, place)
            steps.append((place, 2 * order, referent, pending))
        steps.append((end, 2 * order + 1, None, pending))
        scope = content.parent
        while scope and scope.parent:
            if type(scope.owner) is Presupposition:  # an outer one waits for those inside it
                inner_ends[scope] = max(end, inner_ends.get(scope, 0))
            scope = scope.parent
    steps.sort(key=_place_and_order)
    return steps


def _place(referent: Referent, early: dict[int, float]) -> float:
    token = referent.anchor.tokens[-1]
    return early.get(token, token)


def _may_bind_inside(context: Context, noun: Referent, last: int) -> bool:
    """Whether a pronoun inside a definite may refer to it, as one may in a relative clause and not after "of"."""
    rest = context.words[noun.anchor.tokens[-1] + 1 : last + 2]
    pronoun = next((place for place, word in enumerate(rest) if word.tag in _PRONOUNS), None)
    return pronoun is not None and not (rest[0].lemma == "of" and pronoun == 1)


def _places(context: Context) -> dict[int, float]:
    """The places in the order of the tokens that are read early. Any other token is its own place."""
    early = _speaker_phrase(context) if context.speaker is not None else _anticipated_subject(context)
    if early is None:
        return {}
    before, start, end = early
    return {token: before - 1 + (token + 1) / (end + 1) for token in range(start, end)}


def _speaker_phrase(context: Context) -> tuple[int, int, int] | None:
    """The quotation's first token, and the bounds of the reporting clause after it."""
    speaker, quoted = context.speaker, context.quoted
    if not isinstance(speaker, Referent) or not quoted or speaker.anchor.tokens[0] < min(quoted):
        return None
    token = speaker.anchor.tokens[0]
    start = max(place for place in quoted if place <= token) + 1
    return min(quoted), start, min((place for place in quoted if place > token), default=len(context.words))


def _anticipated_subject(context: Context) -> tuple[int, int, int] | None:
    """A pronoun in an opening clause or phrase, and the bounds of the subject after it: "When she woke, Ann left."."""
    tags = context.tags
    if "," not in tags or ("PRP" not in tags and "PRP$" not in tags):
        return None
    words, subjects = context.words, context.subjects
    for pronoun, tag in enumerate(tags):
        if tag not in _PRONOUNS or nominative(words[pronoun]) in INDEXICALS or "," not in tags[pronoun:]:
            continue
        start = next((place for place in range(pronoun, 0, -1) if tags[place - 1] == ","), 0)
        comma = tags.index(",", pronoun)
        follows_verb = start > 1 and words[start - 2].lemma != "that" and not _FINITE.isdisjoint(tags[:start])
        if next(tag for tag in tags[start:] if tag not in _BEFORE_OPENING) not in _OPENING or follows_verb:
            continue
        heads = [token for term in subjects if type(term) is Referent for token in term.anchor.tokens[-1:]]
        head = min((head for head in heads if head > comma), default=0)
        is_repeated = any(word.lemma == words[head].lemma for word in words[:comma])
        if head and not is_repeated and _NO_SUBJECT.isdisjoint(tags[comma : head + 1]):
            return pronoun, comma + 1, head + 1
    return None
