"""The rows that need no verb: apposition, titles, places, possessives and nominalisations."""

from collections.abc import Iterator

from ccgpipe.semantics.drs.structure import Predicate, Referent, Sort, Term
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.extents import Span
from ccgpipe.semantics.triples.index import Place
from ccgpipe.semantics.triples.rows import Argument, Kind, Row

_NOUN_OF = "NOUN_OF_"
_OWNED = frozenset(["OWNED", "ANIMAL", "PERSON", "BODY", "SOLE"])
_UNIQUE = frozenset(["POS", "PRP$", "DT", "JJS", "RBS", "RANKING", "OFFICE", "SOLE"])
_LINKS = frozenset(["NOUN", "LOCATION", "in", "POS", "PRP$", "by", "include", "including", "such as"])
_FIGURES = frozenset(["DATE", "NUMERAL", "TIME", "MEASURE"])  # beside a noun, they date or count it


class NominalReader:
    """Reads the noun phrases of one sentence."""

    def __init__(self, arguments: Arguments) -> None:
        self.arguments, self.index, self.extents = arguments, arguments.index, arguments.extents

    def rows(self) -> Iterator[Row]:
        for equality, place in self.index.equalities:
            left, right, anchor = equality
            if type(left) is Referent and type(right) is Referent:
                if not anchor.keys.isdisjoint(("APPOSITION", "MARK")):
                    yield from self._apposition(right, left, place)
                elif "VERB" in anchor.keys and place is None:  # a copula
                    subject = self.arguments.participant(right, "theme", anchor.tokens[0], "PLURAL" in left.anchor.keys)
                    group, _ = self.extents.verb_group(anchor)
                    if subject and "will" not in group[0].keys:
                        words = self.extents.worded(group)
                        yield from self._roles(subject, left, (anchor.lemma, words), anchor.tokens[0], place)
        for term, said in self.index.about.items():
            if type(term) is Referent and term.sort is Sort.ENTITY and term.anchor.sentence == self.index.sentence:
                for predicate, place in said:
                    is_link = not _LINKS.isdisjoint(predicate.anchor.keys)
                    if is_link and predicate.anchor is not term.anchor and not predicate.name[0].isupper():
                        yield from self._relation(term, predicate, place)

    def _apposition(self, first: Referent, second: Referent, place: Place | None) -> Iterator[Row]:
        """The name is the subject, whichever comes first."""
        if "NAME" in second.anchor.keys and "NAME" not in first.anchor.keys:
            first, second = second, first
        if not _FIGURES.isdisjoint(first.anchor.keys | second.anchor.keys):
            return
        subject = self.arguments.phrase(first, "theme", second.anchor.tokens[-1])
        attribute = self.arguments.phrase(second, "attribute", first.anchor.tokens[-1])
        if subject is None or attribute is None or not second.anchor.keys.isdisjoint(("HONORIFIC", "name", "word")):
            return
        if (
            second.anchor.tag.startswith("RB")
            or ";" in self.extents.parse.words[subject.span.last : attribute.span.first]
        ):
            return
        is_caption = ":" in self.extents.parse.words[attribute.span.last : subject.span.first]  # "Image: Ann Holt"
        if is_caption and self.extents.tags[attribute.span.first] != "DT":
            return
        is_name = "NAME" in second.anchor.keys and attribute.span == (second.anchor.tokens[0], attribute.head)
        if is_name and second.anchor.keys.isdisjoint(("TITLE", "OFFICE", "SOLE")):
            return  # two names are a list, or a name and its abbreviation
        if "KIN" in second.anchor.keys and attribute.span.last == attribute.head and not self._is_owned(second):
            return  # "a sister" of nobody
        opening = {self.extents.tags[argument.span.first] for argument in (subject, attribute)}
        has_article = self.extents.tags[attribute.span.first] in ("DT", "PRP$")
        if "CD" not in opening and (has_article or "NAME" in first.anchor.keys or "NAME" in second.anchor.keys):
            words = "are" if "PLURAL" in first.anchor.keys else "is"
            if words == "are" or "PLURAL" not in second.anchor.keys:
                yield self._description(subject, words, attribute, place)
                yield from self._roles(subject, second, ("be", words), attribute.head, place)

    def _is_owned(self, noun: Referent) -> bool:
        return any(said.anchor.tag in ("POS", "PRP$") for said, _ in self.index.about.get(noun, ()))

    def _description(self, subject: Argument, copula: str, attribute: Argument, place: Place | None) -> Row:
        """The row of an apposition. "The poet Keats" says that he is a poet, and not that he is the only one."""
        (first, last), words = attribute.span, self.extents.words
        first += words[first].lemma == "the"
        is_close = last == attribute.head and subject.span.first - last in (1, 2) and words[last + 1].tag != ","
        is_unique = any(not word.keys.isdisjoint(_UNIQUE) for word in words[first : last + 1])
        if copula == "is" and is_close and not is_unique and words[last].form.islower():
            copula = f"is {_article(words[first].form)}"
            attribute = attribute._replace(span=Span(first, last))
        return Row(subject, "be", copula, attribute, attribute.head, place, Kind.APPOSITION)

    def _roles(
        self, subject: Argument, noun: Referent, copula: tuple[str, str], verb: int, place: Place | None
    ) -> Iterator[Row]:
        """From "the capital of France" or "Apple CEO", a row that has the name as its object.

        `copula` is its lemma and its words.
        """
        for predicate, _ in self.index.about.get(noun, ()) if "NAME" not in noun.anchor.keys else ():
            other, anchor = predicate.arguments[-1], predicate.anchor
            if other is noun or type(other) is not Referent or "NAME" not in other.anchor.keys:
                continue
            is_before = anchor.tokens[0] < noun.anchor.tokens[0]
            if is_before and noun.anchor.keys.isdisjoint(("SOLE", "OFFICE", "TITLE")) and "POS" not in anchor.keys:
                continue  # a Christmas special is no special of Christmas
            if "DATE" in other.anchor.keys or not (is_before or anchor.tag == "IN" or "of" in anchor.keys):
                continue
            if self._is_part_of_title(other, noun, is_before) or self._is_listed_word(other):
                continue
            marker = "of" if is_before else self.extents.joined(anchor.tokens)
            span = self.extents.noun_phrase(noun.anchor.tokens[-1], anchor.tokens[0])
            if is_before and span:
                span = Span(max(span.first, anchor.tokens[-1] + 1), noun.anchor.tokens[-1])
            if span and span.holds(subject.head):  # "a boy, Tom, in Rome"
                continue
            if span and (name := self.arguments.phrase(other, marker)) and not span.holds(name.head):
                relation = f"{copula[0]} {noun.anchor.lemma} {marker}"
                text, own = f"{copula[1]} {self.extents.text(span)} {marker}", self.index.place_of_noun(noun, place)
                yield Row(subject, relation, text, name, verb, own, Kind.ROLE, anchor.tokens[0])

    def _is_listed_word(self, name: Referent) -> bool:
        """Whether it may be half of a name, as in "the minister for Trade and Industry"."""
        is_known = not name.anchor.keys.isdisjoint(("PLACE", "FIRM", "PERSON"))
        return len(name.anchor.tokens) == 1 and not is_known and self.extents.list_of(name.anchor.tokens[0]) is not None

    def _is_part_of_title(self, name: Referent, noun: Referent, is_before: bool) -> bool:
        """Whether the name is no thing of its own: "City Councillor", "Secretary of State", "Ann's chief of staff"."""
        words, keys = self.extents.words, name.anchor.keys
        if len(name.anchor.tokens) == 1 and not keys.isdisjoint(("PLACE_NOUN", "RANK", "BODY")):
            return True
        after = words[noun.anchor.tokens[-1] + 1 :][:1]
        return is_before and (len(noun.anchor.tokens) > 1 or any(word.lemma == "of" for word in after))

    def _relation(self, noun: Referent, predicate: Predicate, place: Place | None) -> Iterator[Row]:
        keys, other, token = predicate.anchor.keys, predicate.arguments[-1], predicate.anchor.tokens[0]
        if other is noun:
            if "NAME" in noun.anchor.keys and "NOUN" in keys and "HONORIFIC" not in keys:
                yield from self._title(noun, predicate.anchor.tokens[-1], place)
        elif type(other) is not Referent or other.anchor.sentence != self.index.sentence:
            return
        elif "LOCATION" in keys or ("in" in keys and _is_place(noun, "ORGANISATION") and _is_place(other)):
            if noun not in self.arguments.described and "NAME" in noun.anchor.keys & other.anchor.keys:
                town, region = self._name(noun, "theme"), self._name(other, "in")
                if "in" in keys or self._is_address(town.span, region.span):
                    yield Row(town, "be in", "is in", region, region.head, place, Kind.PLACE)
        elif not keys.isdisjoint(("POS", "PRP$")):
            yield from self._possessive(noun, other, token, place)
        elif "by" in keys and _verb_of(noun):
            yield from self._nominalisation(noun, self.arguments.phrase(other, "agent"), noun.anchor.tokens[0], place)
        elif not keys.isdisjoint(("include", "including", "such as")):
            whole, part = self.arguments.phrase(noun, "agent", token), self.arguments.phrase(other, "theme")
            is_generic = place is not None and place.is_first and not place.condition.anchor.form
            if whole and part and "PLURAL" in noun.anchor.keys:
                own = place.outer if place and is_generic else place
                if is_generic or not self.arguments.is_restricted(noun, token):
                    yield Row(whole, "include", "include", part, token, own, Kind.EXAMPLE)

    def _is_address(self, town: Span, region: Span) -> bool:
        """Whether only a comma is between them, and they are not two names in the middle of a list."""
        tags = list(self.extents.tags)
        is_listed = tags[town.first - 2 : town.first] == tags[region.last : region.last + 2] == ["NNP", ","]
        return tags[town.last + 1 : region.first] == [","] and not is_listed

    def _name(self, name: Referent, role: str) -> Argument:
        tokens = name.anchor.tokens
        return Argument(Span(tokens[0], tokens[-1]), tokens[-1], role, name)

    def _title(self, name: Referent, title: int, place: Place | None) -> Iterator[Row]:
        """The row of "the poet Keats"."""
        subject = self._name(name, "theme")
        whole = self.extents.noun_phrase(subject.head)
        if whole and whole.first <= title < subject.span.first and "PERSON" in self.extents.words[title].keys:
            attribute = Argument(Span(whole.first, title), title, "attribute")
            yield self._description(subject, "is", attribute, place)

    def _possessive(self, noun: Referent, other: Term, mark: int, place: Place | None) -> Iterator[Row]:
        """The row of "Ann's farm", if the noun is a person or a thing that can be owned."""
        anchor, owner = noun.anchor, self.arguments.phrase(other, "agent")
        if owner is None or type(other) is not Referent or anchor.tokens[-1] < mark:
            return
        head = anchor.tokens[-1]
        if _verb_of(noun):
            yield from self._nominalisation(noun, owner, mark + 1, place)
            return
        if _OWNED.isdisjoint(anchor.keys) or "NAME" in anchor.keys or other.anchor.keys & {"DATE", "PRP$"}:
            return
        is_described = noun in self.arguments.described or noun in self.arguments.described.values()
        whole = self.extents.noun_phrase(head)
        is_someone = "PLURAL" not in other.anchor.keys and not other.anchor.keys.isdisjoint(("ORGANISATION", "PERSON"))
        if not self.extents.words[mark + 1].keys.isdisjoint(("own", "JJS", "RBS", "RANKING")):
            return
        if whole and not is_described and (is_someone or "NAME" in other.anchor.keys):
            owned = Argument(Span(mark + 1, self.extents.shortened(whole, head).last), head, "theme", noun)
            words = "has" if "PLURAL" in anchor.keys else f"has {_article(self.extents.words[mark + 1].form)}"
            yield Row(owner, "have", words, owned, mark, place, Kind.POSSESSIVE)

    def _nominalisation(self, noun: Referent, agent: Argument | None, first: int, place: Place | None) -> Iterator[Row]:
        """The row of "Google's purchase of YouTube", or of "the purchase of YouTube by Google"."""
        head, verb = noun.anchor.tokens[-1], _verb_of(noun)
        if agent is None or agent.referent is None or not agent.referent.anchor.keys.isdisjoint(("TIME", "DATE")):
            return
        own, hedge = self.index.place_of_noun(noun, place), self._hedge(noun)
        for (_, (_, *others), anchor), _ in self.index.about[noun]:
            is_owner = anchor.tag == "POS" and agent.head > head and self.extents.words[head + 1].lemma == "by"
            if others and (is_owner or (anchor.tokens[0] == head + 1 and anchor.lemma != "by")):
                marker = "of" if is_owner else anchor.lemma  # "the city's destruction by the Romans"
                patient = self.arguments.phrase(others[0], "theme" if marker == "of" else marker)
                if patient and (marker == "of" or "DATE" not in self.extents.words[patient.head].keys):
                    relation = verb if marker == "of" else f"{verb} {marker}"
                    words = f"{self.extents.joined(range(first, head + 1))} {marker}"
                    yield Row(agent, relation, words, patient, head, own, Kind.NOMINALISATION, head + 1, hedge=hedge)

    def _hedge(self, event_noun: Referent) -> str:
        """The word by which the noun's event may never have happened: "blocked the sale", "talks on the sale"."""
        for host, said in self.index.about.items():
            if type(host) is Referent and host is not event_noun:
                for predicate, place in said:
                    is_open = "OCCURS" in host.anchor.keys and (place is not None or self.index.is_future(host))
                    if predicate.arguments[-1] is event_noun and (is_open or "PROSPECTIVE" in host.anchor.keys):
                        return host.anchor.lemma
        return ""


def _article(word: str) -> str:
    return "an" if word[0] in "aeioAEIO" else "a"


def _is_place(referent: Referent, *others: str) -> bool:
    return "NAME" in referent.anchor.keys and not referent.anchor.keys.isdisjoint(("PLACE", *others))


def _verb_of(noun: Referent) -> str:
    """The verb whose event the noun names, if there is one."""
    return next((key.removeprefix(_NOUN_OF).lower() for key in noun.anchor.keys if key.startswith(_NOUN_OF)), "")
