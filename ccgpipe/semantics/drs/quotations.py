"""Direct speech: which tokens are quoted, who says them, and whom "I", "we" and "you" refer to."""

from ccgpipe.semantics.drs.entities import Entity, Kind, Quotation
from ccgpipe.semantics.drs.mentions import Context, Mention
from ccgpipe.semantics.drs.scopes import Pending
from ccgpipe.semantics.drs.structure import HEARER, SPEAKER, Equality, Predicate, Referent

INDEXICALS = {"i": SPEAKER, "you": HEARER, "we": "we"}
_OPENS, _CLOSES = "``", "''"
_MINOR_TAGS = ("DT", "IN", "CC", "TO")
_LONGEST = 12  # sentences, after which a quotation is taken to have lost its closing mark


def read_quotation(context: Context, line: int | None) -> None:
    """Find the quoted tokens, and the agent and the recipient of the verb that reports them."""
    words, quotation = context.words, context.memory.quotation
    sentence = context.sentence
    if quotation and sentence - quotation.sentence > _LONGEST:
        quotation = None
    is_open, tags = bool(quotation and quotation.is_open), context.tags
    if not is_open and _OPENS not in tags:
        context.memory.quotation = None
        return
    was_open, quoted = is_open, set()
    for place, tag in enumerate(tags):
        is_open = tag == _OPENS or (is_open and tag != _CLOSES)
        if is_open:
            quoted.add(place)
    context.quoted = quoted
    if not _is_title(context):
        _find_report(context)
    resumes = quotation and line is not None and quotation.resumes_on == line and tags[0] == _OPENS
    if quotation is None or not (was_open or (resumes and context.speaker is None)):
        quotation = Quotation(sentence)
    # After `"…," said Ann.` a quotation in the same paragraph is still hers, unless it answers her.
    awaits_answer = any(word.form == "?" for word in words)
    ends_in_report = context.speaker is not None and _CLOSES not in tags[-2:] and not awaits_answer
    quotation.is_open, quotation.resumes_on = is_open, line if ends_in_report else None
    quotation.sentence = sentence if _OPENS in tags else quotation.sentence
    context.memory.quotation = quotation


def _is_title(context: Context) -> bool:
    """Whether what is quoted is in title case, like a song's name. Nobody says that."""
    forms = [context.words[place].form for place in context.quoted if context.tags[place] not in _MINOR_TAGS]
    initials = [form[0] for form in forms if form[0].isalpha()]
    return len(initials) > 1 and all(map(str.isupper, initials))


def _find_report(context: Context) -> None:
    agents = [
        role
        for roles in context.drs.roles.values()
        for role in roles
        if role.name == "Agent" and "REPORT" in role.anchor.keys and role.anchor.tokens[0] not in context.quoted
    ]
    if len({role.anchor.tokens for role in agents}) == 1:
        event, context.speaker = agents[0].arguments
        told = "Theme" if "tell" in agents[0].anchor.keys or "ask" in agents[0].anchor.keys else "Recipient"
        roles = (role for role in context.drs.about.get(event, ()) if role.name in ("to", "Recipient", told))
        context.addressee = next((role.arguments[-1] for role in roles), None)


def keep_speakers(context: Context) -> None:
    """Note who speaks and who is spoken to, for the quotation's later sentences."""
    if quotation := context.memory.quotation:
        for person, term in (("i", context.speaker), ("you", context.addressee)):
            if entity := context.entities.get(term or ""):
                quotation.persons[person] = entity


def participant(context: Context, person: str) -> Entity | None:
    """Whom "I", "we" or "you" refers to in the quotation, if that is known."""
    term = {"i": context.speaker, "you": context.addressee}.get(person)
    quotation = context.memory.quotation
    return context.entities.get(term or "") or (quotation.persons.get(person) if quotation else None)


def bind_indexical(context: Context, referent: Referent, pending: Pending, person: str) -> None:
    anchor, chain, quotation = referent.anchor, pending.content.chain(), context.memory.quotation
    context.memory.personal_in = context.sentence
    entity = participant(context, person) if anchor.tokens[0] in context.quoted else None
    if entity and context.is_visible(entity, chain) and not entity.members:
        context.identify(referent, pending, entity, 0.95 if context.speaker else 0.8, "pronoun")
        return
    speaker, entity = participant(context, "i"), Entity(referent, Kind.NONE)
    context.note(referent, entity, "pronoun")
    if quotation is None or anchor.tokens[0] not in context.quoted:
        entity.name = INDEXICALS[person]
        entity.background = (Equality(referent, entity.name, anchor),)
        pending.content.conditions += entity.background
        context.mentions[referent] = Mention(referent, entity.name)
        return
    quotation.persons[person] = entity
    context.mentions[referent] = Mention(referent, is_open=True)
    if person == "we" and speaker and context.is_visible(speaker, chain) and not speaker.members:
        pending.content.conditions.append(Predicate("Member", (context.reach(speaker), referent), anchor))
