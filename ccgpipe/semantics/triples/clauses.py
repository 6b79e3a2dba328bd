"""The rows of events and states: one for each participant beside the subject."""

from collections.abc import Iterator
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import NOW, Anchor, Modal, Predicate, Referent, Sort, State, Term
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.extents import Span, VerbGroup
from ccgpipe.semantics.triples.index import CLAUSAL, Place
from ccgpipe.semantics.triples.rows import Argument, Row
from ccgpipe.semantics.triples.voice import active

_BARE_ROLES = {"When": "time", "Extent": "extent"}
_TIMES = frozenset(["DATE", "TIME", "PERIOD"])
_PARTICLES = frozenset(["RP", "PARTICLE"])
_TENSE = ("Time", "During")


class _Part(NamedTuple):
    """A participant other than the subject."""

    argument: Argument
    place: Place | None
    marker: str = ""  # its preposition or conjunction
    link: int | None = None  # that word's token
    is_kept: bool = False  # it stands in the predicates of the parts after it
    has_row: bool = True


class _Clause(NamedTuple):
    subject: Argument | None
    relation: str
    words: str
    parts: list[_Part]
    referent: Referent
    kind: str


class ClauseReader:
    """Reads the events and states of one sentence."""

    def __init__(self, arguments: Arguments) -> None:
        self.arguments, self.index, self.extents = arguments, arguments.index, arguments.extents
        self.categories = self.extents.parse.categories

    def rows(self) -> Iterator[Row]:
        for event in self.index.events:
            if clause := self._event(event):
                yield from self._rows(clause)
        for state, _ in self.index.states:
            if clause := self._state(state):
                yield from self._rows(clause)

    def _rows(self, clause: _Clause) -> Iterator[Row]:
        subject, relation, words, parts, referent, kind = clause
        verb, is_future = referent.anchor.tokens[0], self._is_future(referent)
        if subject and not any(part.has_row for part in parts) and kind != "reduced":
            words = " ".join([words, *(self._brief(part) for part in parts if part.is_kept)])
            yield Row(subject, relation, words, None, verb, self.index.home[referent], kind, is_future=is_future)
        texts = [self._brief(part) for part in parts] if len(parts) > 1 else [""]
        for number, part in enumerate(parts):
            argument, marker = part.argument, part.marker
            if part.has_row:
                own = f"{relation} {marker}".strip() if argument.role == marker else relation
                omitted = [
                    text for at, text in enumerate(texts) if at > number or not (at == number or parts[at].is_kept)
                ]
                predicate = f"{words} {marker}".strip()
                yield Row(subject, own, predicate, argument, verb, part.place, kind, part.link, (*omitted,), is_future)
            if part.is_kept:
                words = f"{words} {texts[number]}"
                if relation == "be":  # "was a judge in 1990" is no being in 1990
                    relation = " ".join(filter(None, ("be", marker, self.extents.words[argument.head].lemma)))

    def _brief(self, part: _Part) -> str:
        span, head, _, referent = part.argument
        return f"{part.marker} {self.extents.text(self.extents.shortened(span, head) if referent else span)}".strip()

    def _is_future(self, referent: Referent) -> bool:
        said = self.index.about.get(referent, ())
        return any(p.name in _TENSE and p.arguments[1] != NOW and "will" in p.anchor.keys for p, _ in said)

    # Events

    def _event(self, event: Referent) -> _Clause | None:
        anchor, index, arguments = event.anchor, self.index, self.arguments
        verb, category = anchor.tokens[0], self.categories[anchor.tokens[0]]
        if category.target.name != "S" or not anchor.form or anchor.tag[:2] not in ("VB", "JJ"):
            return None
        agent, recipient, theme = (index.role(event, role) for role in ("Agent", "Recipient", "Theme"))
        is_passive = category.target.feature in ("pss", "adj")
        if (attribute := index.role(event, "Attribute")) is not None:  # "named him Bob"
            recipient, theme = theme, attribute
        is_turned = is_passive and agent is not None
        if is_passive and not is_turned:
            role, term = ("recipient", recipient) if recipient else ("theme", theme)
            recipient, theme = None, recipient and theme
        else:
            role, term = "agent", agent
        subject = arguments.participant(term, role, verb)
        if (subject is None and not self._is_command(event)) or self._is_passed_on(event):
            return None
        if any(arguments.is_restricted(other, verb) for other in (term, theme)):
            return None
        group, place = self.extents.verb_group(anchor), index.home[event]
        objects = [(arguments.participant(recipient, "recipient", verb)), arguments.participant(theme, "theme", verb)]
        content = self._content(event)
        if (theme and not objects[1]) or (
            content is None and event in index.contents and "DE_DICTO" not in anchor.keys
        ):
            return None
        parts = self._objects(anchor, objects[0], objects[1], place, content is not None)
        obliques = self._obliques(event)
        adverbs = self._adverbs(event, parts, obliques)
        if content and "BY_OBJECT" in anchor.keys:  # the verb and its preposition are one word, around the object
            marker, anchor = anchor.lemma.split()[-1], self.extents.words[verb]
            content = content._replace(argument=content.argument._replace(role=marker), marker=marker)
            group = group._replace(words=[anchor if word.tokens[0] == verb else word for word in group.words])
        if is_turned:
            is_plural = type(agent) is Referent and ("PLURAL" in agent.anchor.keys or agent.anchor.lemma == "they")
            words = active(anchor, group.words, is_plural)
        else:
            words = self._words(group, adverbs)
        lemma = anchor.lemma if is_turned or not is_passive else f"be {anchor.form.lower()}"
        relation = " ".join([lemma, *(adverb.lemma for adverb in adverbs if not _PARTICLES.isdisjoint(adverb.keys))])
        if content:
            parts += self._around_content(content, obliques, verb)
        else:
            parts += self._with_complements(anchor, obliques, bool(parts), is_passive and not is_turned)
        if not parts and event not in index.governors and group.controllers and self._has_own_row(group.controllers[0]):
            return None
        kind = self._kind(group, subject, verb)
        if (
            kind in ("participle", "reduced")
            and "COMMENTS" in anchor.keys
            and verb
            and self.extents.tags[verb - 1] == ","
        ):
            return None
        return _Clause(subject, relation, words, parts, event, kind)

    def _is_command(self, event: Referent) -> bool:
        place = self.index.home[event]
        while place and type(place.condition) is not Modal:
            place = place.outer
        return place is not None and type(place.condition) is Modal and place.condition.base == "Command"

    def _is_passed_on(self, event: Referent) -> bool:
        """Whether the verb's complement says it all, as in "began to sing" or "is able to swim"."""
        inner = self.index.role(event, "Content")
        if type(inner) is Referent and inner.anchor.sentence == self.index.sentence:
            return inner.sort is Sort.EVENT and self._controls(event, inner.anchor)
        anchor, verb = event.anchor, self.arguments.first_verb(event)
        is_light = anchor.tag in ("JJ", "VBN") and self.index.role(event, "Agent") is None
        return (
            verb is not None and (is_light or "be" in anchor.keys) and self._controls(event, self.extents.words[verb])
        )

    def _has_own_row(self, verb: Anchor) -> bool:
        """Whether a verb such as "want" has a row, with its infinitive as the object."""
        events = (event for event in self.index.events if event.anchor.tokens == verb.tokens)
        return any(self.index.role(event, "Agent") and not self._is_passed_on(event) for event in events)

    def _controls(self, event: Referent, verb: Anchor) -> bool:
        return any(word.tokens == event.anchor.tokens for word in self.extents.verb_group(verb).controllers)

    def _objects(
        self, verb: Anchor, recipient: Argument | None, theme: Argument | None, place: Place | None, has_content: bool
    ) -> list[_Part]:
        if theme is None:
            return []
        if recipient is None:
            stands = not has_content or "ACCUSES" in verb.keys
            return [_Part(theme, place, is_kept=True, has_row=stands)]
        if "GIVES" in verb.keys:
            return [_Part(theme, place, is_kept=True), _Part(recipient, place, "to", is_kept=True)]
        return [_Part(recipient, place, is_kept=True, has_row=False), _Part(theme, place, is_kept=True)]

    def _content(self, event: Referent) -> _Part | None:
        """The clause or the predicate that a verb takes."""
        anchor, inner, arguments = event.anchor, self.index.role(event, "Content"), self.arguments
        verb = anchor.tokens[0]
        if type(inner) is Referent and inner.anchor.sentence != anchor.sentence:
            return None
        if type(inner) is Referent and inner.anchor.tokens == anchor.tokens:  # "became president"
            holder = next((state.holder for state, _ in self.index.states if state.referent is inner), None)
            argument = arguments.phrase(holder, "attribute")
        else:
            head = inner.anchor.tokens[0] if type(inner) is Referent else arguments.first_verb(event)
            if head is None or (inner is None and "DE_DICTO" in anchor.keys):
                return None
            argument = arguments.clause(head, verb, "content")
            if argument and self.categories[argument.span.first].target.feature == "adj":
                argument = argument._replace(role="attribute")
        if argument is None:
            return None
        first, last = argument.span
        if self.extents.words[first].lemma == "that" and self.categories[first].target.feature == "em" and first < last:
            return _Part(argument._replace(span=Span(first + 1, last)), self.index.home[event], "that", is_kept=True)
        return _Part(argument, self.index.home[event], is_kept=True)

    def _around_content(self, content: _Part, obliques: list[_Part], verb: int) -> list[_Part]:
        """A report has one row, with what stands between its verb and its clause: "said on Monday that"."""
        first = content.argument.span.first
        if (
            content.marker != "that" and self.extents.tags[first] in ("TO", "VBG")
        ) or content.argument.role == "attribute":
            return [content, *obliques]
        near = [part for part in obliques if verb < part.argument.head < first]
        return [*(part._replace(is_kept=True, has_row=False) for part in near), content]

    def _with_complements(self, verb: Anchor, obliques: list[_Part], has_object: bool, is_passive: bool) -> list[_Part]:
        """The obliques, after the one that the verb cannot do without, as in "served as mayor"."""
        first = next((part for part in obliques if part.argument.head > verb.tokens[0]), None)
        if first is None or first.link is None or first.argument.referent is None:
            return obliques
        is_place = "LOCATIVE" in self.extents.words[first.link].keys
        if (
            not _TIMES.isdisjoint(first.argument.referent.anchor.keys)
            or "TEMPORAL" in self.extents.words[first.link].keys
        ):
            is_needed = False
        elif "NEEDS_PHRASE" in verb.keys:
            is_needed = True
        elif has_object:
            is_needed = not is_place and self.categories[first.link].target.name == "PP"
        else:
            is_needed = not is_place or not (is_passive or "SELF_STANDING" in verb.keys)
        return (
            [first._replace(is_kept=True), *(part for part in obliques if part is not first)] if is_needed else obliques
        )

    def _obliques(self, event: Referent) -> list[_Part]:
        """The participants that a preposition or a conjunction introduces, and bare times, in the text's order."""
        parts, home = [], self.index.home[event]
        for predicate, place in self.index.about.get(event, ()):
            if len(predicate.arguments) == 2 and predicate.name not in _TENSE:
                # The negation in "without" is in the relation's name already.
                own = home if place and place.condition.anchor is predicate.anchor else place
                if part := self._oblique(predicate, own, event.anchor.tokens[0]):
                    parts.append(part)
        governor = self.index.governors.get(event)
        if governor and governor.name == "Content" and type(outer := governor.arguments[0]) is Referent:
            parts += self._obliques(outer) if self._is_passed_on(outer) else []
        return sorted(parts, key=lambda part: part.argument.head)

    def _oblique(self, predicate: Predicate, place: Place | None, verb: int) -> _Part | None:
        name, anchor, other, arguments = predicate.name, predicate.anchor, predicate.arguments[1], self.arguments
        if type(other) is not Referent or other.anchor.sentence != anchor.sentence:
            return None
        if name in _BARE_ROLES:
            argument = arguments.phrase(other, _BARE_ROLES[name])
            return argument and _Part(argument, place)
        if name == "Purpose":
            argument = arguments.clause(arguments.first_verb(other), -1, "purpose")
            return argument and _Part(argument, place)
        if name[0].isupper() or not anchor.form or "MARK" in anchor.keys:
            return None
        link, marker = anchor.tokens[-1], self.extents.joined(anchor.tokens)
        if (
            other.sort in CLAUSAL
            and "CONTRASTS" in anchor.keys
            and self.extents.tags[min(link + 1, len(self.categories) - 1)] not in ("VBG", "VBN")
        ):
            return None
        if anchor.tag == "WRB" and other.sort not in CLAUSAL:  # "the town where she lives"
            marker = name
        if other.sort in (Sort.EVENT, Sort.STATE):
            argument = arguments.clause(other.anchor.tokens[0], link, marker)
        elif other.sort is Sort.PROPOSITION:
            argument = arguments.clause(arguments.first_verb(other), link, marker)
        else:
            argument = arguments.participant(other, marker, verb)
        if argument and link == argument.span.last + 1 and anchor.tag not in ("IN", "TO"):  # "two days later"
            return _Part(argument._replace(span=Span(argument.span.first, link), role="time"), place)
        if argument and anchor.tag == "DT":  # "the next morning"
            return _Part(argument._replace(span=Span(link, argument.span.last), role="time"), place)
        is_formula = "FORMULAIC" in other.anchor.keys and argument is not None and argument.span == (link + 1, link + 1)
        return argument and _Part(argument, place, marker, link, has_row=not (is_formula and other.anchor.tag == "NN"))

    def _adverbs(self, event: Referent, objects: list[_Part], obliques: list[_Part]) -> list[Anchor]:
        """The adverbs and particles that follow a verb with no object, up to its first oblique."""
        following = {
            predicate.anchor.tokens[0]: predicate.anchor
            for predicate, _ in self.index.about.get(event, ())
            if len(predicate.arguments) == 1
        }
        adverbs, token = [], event.anchor.tokens[-1] + 1
        while token in following and (not objects or not _PARTICLES.isdisjoint(following[token].keys)):
            adverbs.append(following[token])
            token = adverbs[-1].tokens[-1] + 1
        return adverbs

    def _words(self, group: VerbGroup, adverbs: list[Anchor]) -> str:
        words = group.words[group.words[0].tag == "TO" :]
        return self.extents.joined(token for word in (*words, *adverbs) for token in word.tokens)

    def _kind(self, group: VerbGroup, subject: Argument | None, verb: int) -> str:
        is_relative = subject is not None and self.extents.modifies(verb, subject.head)
        if any(word.tag in ("VBD", "VBZ", "VBP", "MD") for word in group.words):
            return "relative" if is_relative else "clause"
        return "reduced" if is_relative else "participle"

    # States

    def _state(self, state: State) -> _Clause | None:
        referent, anchor, arguments = state.referent, state.anchor, self.arguments
        if type(referent) is not Referent or not anchor.tokens:
            return None
        governor = self.index.governors.get(referent)
        if governor and governor.name == "Content":  # its verb has the row
            return None
        verb, place = anchor.tokens[0], self.index.home[referent]
        group, is_copula = self.extents.verb_group(anchor), "be" in anchor.keys
        copula = [word for word in group.words if is_copula or word is not anchor]
        if not any("VERB" in word.keys for word in copula):
            return None
        holder: Term = state.holder
        equal = (equality for equality, _ in self.index.equalities if equality.left is holder)
        described = next((equality.right for equality in equal if equality.anchor.tokens == anchor.tokens), None)
        relation, part = "be", self._complement(state, place)
        if described is not None:
            attribute = arguments.phrase(holder, "attribute")
            holder, part = described, attribute and _Part(attribute, place, is_kept=True)
        elif part and not is_copula:  # "safe for children"
            copula = group.words
            relation = f"be {anchor.lemma}"
        elif not is_copula:
            span = self.extents.adjective_phrase(verb)
            part = span and _Part(Argument(span, anchor.tokens[-1], "attribute"), place, is_kept=True)
            copula = [word for word in copula if not (span and span.holds(word.tokens[0]))]
        subject = arguments.participant(
            holder, "theme", part.link if part and part.link and "EXISTS" in anchor.keys else verb
        )
        if subject is None or (part is None and "EXISTS" not in anchor.keys) or arguments.is_restricted(holder, verb):
            return None
        words = self._words(VerbGroup(copula, []), [])
        parts = self._obliques(referent)
        if part is None:
            relation, words = "exist", words if parts else f"there {words}"
        return _Clause(
            subject, relation, words, [part, *parts] if part else parts, referent, self._kind(group, subject, verb)
        )

    def _complement(self, state: State, place: Place | None) -> _Part | None:
        """What a copula or an adjective relates its subject to, with a preposition or as a clause."""
        anchor = state.anchor
        for condition in state.box.conditions:
            if type(condition) is Modal and condition.holder is state.holder:
                clause = self.arguments.clause(self.arguments.first_verb(state.holder), anchor.tokens[0], "content")
                return clause and _Part(clause, place, is_kept=True)
            if type(condition) is Predicate and condition.name == "Value":
                value = self.arguments.phrase(condition.arguments[-1], "attribute")
                return value and _Part(value, place, is_kept=True)
            if type(condition) is not Predicate or len(condition.arguments) != 2 or condition.name[0].isupper():
                continue
            if condition.arguments[0] is state.holder and (
                "EXISTS" not in anchor.keys or "LOCATIVE" in condition.anchor.keys
            ):
                part = self._oblique(condition, place, anchor.tokens[0])
                if part and condition.anchor.tokens == anchor.tokens:  # the preposition is one word with the adjective
                    role = anchor.lemma.split()[-1]
                    return part._replace(argument=part.argument._replace(role=role), marker="", is_kept=True)
                if part:
                    return part._replace(is_kept=True)
        return None
