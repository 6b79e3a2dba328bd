"""The clause of an event: its subject, its verb group and its other participants."""

from ccgpipe.semantics.drs.structure import Anchor, Referent, Sort, Term
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import Clause, Part, kind_of
from ccgpipe.semantics.triples.extents import Span
from ccgpipe.semantics.triples.obliques import obliques_of
from ccgpipe.semantics.triples.rows import Argument, Kind
from ccgpipe.semantics.triples.voice import active, as_predicate, is_plural

_TIMES = frozenset(["DATE", "TIME", "PERIOD"])
_PARTICLES = frozenset(["RP", "PARTICLE"])


class EventReader:
    """Reads the events of one sentence. A passive with an agent becomes its active."""

    def __init__(self, arguments: Arguments) -> None:
        self.arguments, self.index, self.extents = arguments, arguments.index, arguments.extents
        self.categories = self.extents.parse.categories

    def clause(self, event: Referent) -> Clause | None:
        anchor, verb = event.anchor, event.anchor.tokens[0]
        word = self.extents.at[verb]
        target = (word.category if word and "LISTED_VERB" in anchor.keys else self.categories[verb]).target
        if target.name != "S" or not anchor.form or anchor.tag[:2] not in ("VB", "JJ") or self._is_passed_on(event):
            return None
        roles = self.index.roles.get(event, {})
        is_passive = target.feature in ("pss", "adj") and "Agent" not in roles
        names = [name for name in ("Agent", "Recipient", "Theme", "Attribute") if name in roles]
        if not names or (names[0] != "Agent" and not is_passive and not self._is_ergative(anchor)):
            return None
        group, controllers = self.extents.verb_group(anchor)
        kind = kind_of(group, verb, self.extents)
        subject = self.arguments.participant(roles[names[0]], names[0].lower(), verb, kind is not Kind.CLAUSE)
        if subject is None:
            return None
        others = (said.arguments[-1] for said, _ in self.index.about[event] if said.anchor.tokens[0] < verb)
        if kind is not Kind.CLAUSE and any(
            self.arguments.is_restricted(term, verb) for term in (*roles.values(), *others)
        ):
            return None
        parts = self._parts(event, {name: roles[name] for name in names[1:]}, is_passive)
        if (
            parts is None
            or self._dangles(anchor, kind)
            or (kind is Kind.RELATIVE and self.extents.lacks_relative_pronoun(verb))
            or self._lost_its_modal(group, subject)
            or (not parts and controllers and self._has_row(controllers[0]))
            or (not parts and self._needs_more(event, is_passive))
            or (
                target.feature == "pss" and not is_passive and any(word.tag == "TO" for word in group)
            )  # "is to be led by"
            or (kind is not Kind.CLAUSE and any(word.tag == "JJ" for word in controllers) and group[0].tag == "JJ")
        ):
            return None
        if "BY_OBJECT" in anchor.keys:  # its preposition goes with the gerund
            anchor = self.extents.words[verb]
            group = [anchor if word.tokens[0] == verb else word for word in group]
        adverbs = self._adverbs(event, has_object=len(names) > 1)
        if target.feature in ("pss", "adj") and not is_passive:
            words = " ".join([active(anchor, group, is_plural(subject)), *(adverb.lemma for adverb in adverbs)])
        elif self._is_elided(event, subject.head):
            if not (words := self._restored(anchor, subject.span)):
                return None
        else:
            words = as_predicate([*group, *adverbs], subject, self.extents)
        if is_passive and not any("VERB" in word.keys for word in group if word is not anchor):  # "a plume called"
            words = f"{_copula(anchor, is_plural(subject))} {words}"
        particles = [adverb.lemma for adverb in adverbs if not _PARTICLES.isdisjoint(adverb.keys)]
        relation = " ".join([f"be {anchor.form.lower()}" if is_passive else anchor.lemma, *particles])
        return Clause(event, subject, relation, words, parts, kind)

    def _parts(self, event: Referent, objects: dict[str, Term], is_passive: bool) -> list[Part] | None:
        """The objects, the clause and the obliques. None if one that the verb needs has no words."""
        anchor, place = event.anchor, self.index.home[event]
        phrases = [self.arguments.participant(term, name.lower(), anchor.tokens[0]) for name, term in objects.items()]
        parts = [Part(phrase, place, is_kept=True) for phrase in phrases if phrase]
        content = self._content(event)
        if len(parts) < len(phrases) or (
            not content and event in self.index.contents and "DE_DICTO" not in anchor.keys
        ):
            return None
        is_told = anchor.lemma == "tell" and len(parts) == 1 and not content and not is_passive
        if is_told and not self.extents.words[parts[0].argument.head].keys.isdisjoint(("NAME", "AUDIENCE")):
            return None  # what was told is in a quotation
        if len(parts) > 1 and "Recipient" in objects and "GIVES" in anchor.keys:
            parts = [parts[1], parts[0]._replace(marker="to")]
        elif len(parts) > 1 or (parts and content):  # "made him" is no whole fact
            parts[0] = parts[0]._replace(has_row=False)
        obliques = obliques_of(event, self.arguments)
        governor = self.index.governors.get(event)
        outer = governor.arguments[0] if governor and governor.name == "Content" else None
        if type(outer) is Referent and self._is_passed_on(outer):
            obliques += obliques_of(outer, self.arguments)
        if content:
            return parts + self._around(content, obliques, anchor.tokens[0])
        complement = self._complement(anchor, obliques, bool(parts), is_passive)
        if complement is None:
            return parts + obliques
        if "PLACES_OBJECT" in anchor.keys or (complement.marker == "as" and "SEES_AS" in anchor.keys):
            parts = [part._replace(has_row=False) for part in parts]
        return [*parts, complement._replace(is_kept=True), *(part for part in obliques if part is not complement)]

    def _content(self, event: Referent) -> Part | None:
        """The clause or the predicate that a verb takes."""
        anchor, inner, arguments = event.anchor, self._inner(event), self.arguments
        if inner is None and event not in self.index.contents and anchor.tokens not in self.index.prevented:
            return None
        place, marker = self.index.home[event], anchor.lemma.split()[-1] if "BY_OBJECT" in anchor.keys else ""
        if inner and inner.anchor.tokens == anchor.tokens:  # "became president"
            holder = next((state.holder for state, _ in self.index.states if state.referent is inner), None)
            argument = arguments.phrase(holder, "attribute")
            return argument and Part(argument, place, is_kept=True)
        if inner is None and "DE_DICTO" in anchor.keys and not marker:
            return None
        head = inner.anchor.tokens[0] if inner else arguments.first_verb(event)
        argument = arguments.clause(head, anchor.tokens[0], marker or "content")
        if argument is None:
            return None
        first, last = argument.span
        if self._raises_object(event, first):
            argument = argument._replace(span=Span(anchor.tokens[-1] + 1, last))
        feature = self.categories[first].target.feature
        if feature == "em" and self.extents.words[first].lemma == "that" and first < last:
            argument, marker = (
                argument._replace(span=Span(first + 1 + (self.extents.tags[first + 1] == ","), last)),
                "that",
            )
        elif inner and inner.sort is Sort.STATE:
            argument = argument._replace(role="attribute")
        return Part(argument, place, marker, is_kept=True)

    def _raises_object(self, event: Referent, first: int) -> bool:
        """Whether the verb's object is only the subject of its clause, as in "expects the water to boil"."""
        verb, roles = event.anchor.tokens[-1], self.index.roles[event]
        category = self.categories[verb]
        has_object = category.arity > 2 and category.argument.name == "NP" and category.target.feature != "pss"
        return has_object and verb + 1 < first and roles.keys().isdisjoint(("Theme", "Recipient"))

    def _around(self, content: Part, obliques: list[Part], verb: int) -> list[Part]:
        """A report has one row, with what stands between its verb and its clause: "said on Monday that"."""
        first = content.argument.span.first
        is_untensed = content.marker != "that" and self.extents.tags[first] in ("TO", "VBG")
        if is_untensed or content.argument.role == "attribute":
            between = [part for part in obliques if verb < part.argument.head < first]
            return [
                *(part._replace(is_kept=True) for part in between),
                content,
                *(part for part in obliques if part not in between),
            ]
        near = [part for part in obliques if verb < part.argument.head < first]
        return [*(part._replace(is_kept=True, has_row=False) for part in near), content]

    def _complement(self, verb: Anchor, obliques: list[Part], has_object: bool, is_passive: bool) -> Part | None:
        """The oblique that the verb cannot do without, as in "served as mayor"."""
        following = (part for part in obliques if part.argument.head > verb.tokens[0])
        first = next((part for part in following if part.argument.role != "time"), None)
        if first is None or first.link is None or first.argument.referent is None:
            return None
        keys = self.extents.words[first.link].keys
        if "TEMPORAL" in keys or not _TIMES.isdisjoint(first.argument.referent.anchor.keys):
            return None
        if "NEEDS_PHRASE" in verb.keys or not first.has_row:
            return first
        if has_object and first.marker == "as" and not verb.keys.isdisjoint(("SEES_AS", "PLACES_OBJECT")):
            return first
        if has_object:
            return first if "LOCATIVE" not in keys and self.categories[first.link].target.name == "PP" else None
        return None if "LOCATIVE" in keys and (is_passive or "SELF_STANDING" in verb.keys) else first

    def _adverbs(self, event: Referent, has_object: bool) -> list[Anchor]:
        """The adverbs just after the verb, or only its particles if it has an object."""
        said = self.index.about.get(event, ())
        following = {adverb.anchor.tokens[0]: adverb.anchor for adverb, _ in said if len(adverb.arguments) == 1}
        adverbs, token = [], event.anchor.tokens[-1] + 1
        while token in following and not (has_object and _PARTICLES.isdisjoint(following[token].keys)):
            adverbs.append(following[token])
            token = adverbs[-1].tokens[-1] + 1
        return adverbs

    def _is_ergative(self, verb: Anchor) -> bool:
        """Whether its subject is its theme, as in "the shop opened"."""
        return self.categories[verb.tokens[0]].arity == 1

    def _needs_more(self, event: Referent, is_passive: bool) -> bool:
        """Whether a verb with only a subject says nothing: "may move to", "had been expected", "was used"."""
        anchor = event.anchor
        if any(len(said.arguments) == 1 and said.anchor.tag == "TO" for said, _ in self.index.about[event]):
            return True
        if "REPORT" in anchor.keys or (is_passive and not anchor.keys.isdisjoint(("NEEDS_PHRASE", "BELIEF"))):
            return True
        return self.categories[anchor.tokens[0]].arity > 1 and len(anchor.tokens) == 1

    def _inner(self, event: Referent) -> Referent | None:
        """The event or state that a verb such as "begin" or "make" asserts."""
        inner = self.index.role(event, "Content")
        return inner if type(inner) is Referent and inner.anchor.sentence == self.index.sentence else None

    def _is_passed_on(self, event: Referent) -> bool:
        """Whether the row of the verb's complement says it all, as in "began to sing" or "is able to swim"."""
        anchor, inner = event.anchor, self._inner(event)
        if inner:
            verb = inner.anchor.tokens[0] if inner.sort is Sort.EVENT else None
        else:
            verb = self.arguments.first_verb(event) if anchor.tag == "JJ" or "be" in anchor.keys else None
        if verb is None:
            return False
        return any(word.tokens == anchor.tokens for word in self.extents.verb_group(self.extents.words[verb])[1])

    def _has_row(self, verb: Anchor) -> bool:
        """Whether a verb such as "want" has a row, with its infinitive as the object."""
        events = (event for event in self.index.events if event.anchor.tokens == verb.tokens)
        return any(event in self.index.contents and self.clause(event) for event in events)

    def _dangles(self, verb: Anchor, kind: Kind) -> bool:
        """Whether a participle is not said of the subject that it was given: "…, meaning that", "is made using"."""
        if kind not in (Kind.PARTICIPLE, Kind.REDUCED):
            return False
        before = verb.tokens[0] - 1
        if before < 0:
            return verb.tag == "VBG" and "FRAMES" in verb.keys
        if self.extents.words[before].lemma == "not":  # "…, not counting"
            return "DANGLES" in verb.keys
        if self.extents.words[before].lemma == "by":  # in "is cleaned by adding salt", someone else adds it
            return any(category.target.feature == "pss" for category in self.categories[:before])
        if self.extents.words[before].lemma == "as" and verb.tag == "VBN":  # "…, as seen by"
            return True
        return "DANGLES" in verb.keys and self.extents.tags[before] in (",", "VBN")

    def _lost_its_modal(self, group: list[Anchor], subject: Argument) -> bool:
        """Whether a bare verb was read as a present tense, as the last of "Acme will grow and hire staff" can be."""
        tags, token = self.extents.tags, group[0].tokens[0]
        return (
            group[0].tag == "VBP"
            and tags[token - 1] in ("CC", "IN")
            and "MD" in tags[:token]
            and not is_plural(subject)
        )

    def _is_elided(self, event: Referent, subject: int) -> bool:
        """Whether it is the copy in "Ann did not leave, but Bob did", whose auxiliaries are not its own."""
        verb = event.anchor.tokens
        if subject < verb[0]:
            return False
        agents = (self.index.role(other, "Agent") for other in self.index.events if other.anchor.tokens == verb)
        return any(type(agent) is Referent and agent.anchor.tokens < verb for agent in agents)

    def _restored(self, verb: Anchor, subject: Span) -> str:
        """The words of the elided verb in "…, but Bob did not". Those after "than" or "if" are too often misread."""
        words, tags = self.extents.words[subject.last + 1 : subject.last + 3], self.extents.tags
        if tags[subject.first - 1] not in ("CC", ",") or not words or words[0].keys.isdisjoint(("do", "MD")):
            return ""
        return f"{self.extents.worded([words[0], *(word for word in words[1:] if word.lemma == 'not')])} {verb.lemma}"


def _copula(participle: Anchor, plural: bool) -> str:
    """The auxiliary that a bare passive lacks: "is known as", but "was built in"."""
    return (("is", "are") if "LASTING" in participle.keys else ("was", "were"))[plural]
