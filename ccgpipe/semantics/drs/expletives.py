"""The "it" that refers to nothing, or to an event, where the words around it leave no doubt."""

from collections.abc import Sequence

from ccgpipe.semantics.drs.agreement import Pronoun
from ccgpipe.semantics.drs.entities import Entity, Kind
from ccgpipe.semantics.drs.mentions import SUBJECT, Context, Mention
from ccgpipe.semantics.drs.scopes import Pending
from ccgpipe.semantics.drs.structure import Anchor

_WEATHER = "~weather"  # what the weather's "it" is filed under
_TIMES = ("WEEKDAY", "MONTH", "o'clock", "noon", "midnight", "morning", "evening", "night", "summer", "winter", "time")


def bind_expletive(context: Context, pronoun: Pronoun, pending: Pending) -> bool:
    """Leave an expletive open, and say whether it is one. Every "it" of the weather is the same one."""
    referent = pronoun.referent
    token = referent.anchor.tokens[0]
    predicate = predicate_words(context.words, token) if pronoun.role == SUBJECT else ()
    if predicate and _is_weather(predicate):
        if earlier := context.called(_WEATHER):
            context.identify(referent, pending, earlier[0], 1.0, "open")
        else:
            context.note(referent, Entity(referent, Kind.NONE), "open")
        context.file(_WEATHER, context.entities[referent])
    elif not (predicate and (_is_time(context, predicate) or _takes_clause(predicate))) and not _is_object(
        context, token
    ):
        return False
    context.mentions[referent] = Mention(referent, is_open=True)
    return True


def is_of_event(context: Context, pronoun: Pronoun) -> bool:
    """Whether it is the subject of a verb that is mostly said of events, as in "it surprised us"."""
    roles = context.drs.roles.get(pronoun.referent, ()) if pronoun.role == SUBJECT else ()
    return any(role.name == "Agent" and "OF_EVENTS" in role.anchor.keys for role in roles)


def predicate_words(words: Sequence[Anchor], subject: int) -> Sequence[Anchor]:
    """The words after a subject and its auxiliaries and adverbs."""
    for place in range(subject + 1, len(words)):
        word = words[place]
        is_perfect = word.lemma == "have" and any(after.tag == "VBN" for after in words[place + 1 : place + 3])
        if not (word.tag in ("MD", "RB") or word.lemma in ("be", "do") or is_perfect):
            return words[place : place + 6]
    return ()


def _is_weather(predicate: Sequence[Anchor]) -> bool:
    """Whether the words are "rains", "began to rain" or "stopped raining"."""
    verbs = [word for word in predicate[1:3] if word.tag in ("VB", "VBG")]
    return any("WEATHER" in word.keys for word in (predicate[0], *verbs[:1]))


def _is_time(context: Context, predicate: Sequence[Anchor]) -> bool:
    """Whether the words are "Monday", "1996" or "five o'clock", after "is"."""
    first, last = predicate[0], predicate[-1 if len(predicate) < 2 else 1]
    if "be" not in (context.word(first.tokens[0] - back).lemma for back in (1, 2)):
        return False
    is_year = first.tag == "CD" and len(first.form) == 4 and first.form.isdigit() and "MARK" in last.keys
    return is_year or not first.keys.isdisjoint(_TIMES) or (first.tag == "CD" and "o'clock" in last.keys)


def _takes_clause(predicate: Sequence[Anchor]) -> bool:
    """Whether the words are "seems that", "said that" or "clear that"."""
    if len(predicate) < 2 or predicate[1].tag != "IN":
        return False
    first, opener = predicate[0], predicate[1].lemma
    is_reported = first.tag == "VBN" and not first.keys.isdisjoint(("REPORT", "BELIEF"))
    if opener in ("that", "whether") and (is_reported or first.tag == "JJ"):
        return True
    return "IMPERSONAL" in first.keys and opener in ("that", "whether", "if", "as")


def _is_object(context: Context, token: int) -> bool:
    """Whether it stands for a clause to come, as in "find it hard to"."""
    verb, adjective, opener = (context.word(token + place) for place in (-1, 1, 2))
    is_judged = verb.lemma in ("find", "make", "think", "consider", "deem") and adjective.tag in ("JJ", "JJR")
    return is_judged and opener.lemma in ("to", "that")
