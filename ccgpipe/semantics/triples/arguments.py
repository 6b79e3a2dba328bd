"""The words that stand for a referent or a clause in a row."""

from itertools import chain

from ccgpipe.semantics.compose.nodes import Node
from ccgpipe.semantics.drs.structure import Box, Implication, Referent, Sort, Term, all_conditions, boxes_of
from ccgpipe.semantics.triples.doubts import Doubts
from ccgpipe.semantics.triples.extents import Extents, Span
from ccgpipe.semantics.triples.index import Index
from ccgpipe.semantics.triples.rows import Argument

# Their equalities say what a thing is part of or made of, and not what it is.
PARTITIVES = frozenset(["AMONG", "CONTENTS"])
_KNOWN = frozenset(["PLACE", "FIRM", "ORGANISATION", "FIRST_NAME", "MALE_NAME", "FEMALE_NAME", "NATIONALITY", "DATE"])
_SURE_LIST = 0.6
_NO_NOUNS = frozenset(["EX", "TO", "VERB", "-LRB-"])  # a referent with such a word fills a gap, and names nothing


class Arguments:
    """Makes the arguments of one sentence's rows."""

    def __init__(self, index: Index, extents: Extents) -> None:
        self.index, self.extents, self.sentence = index, extents, index.sentence
        self._phrases: dict[Referent, Argument | None] = {}
        self.doubts = Doubts(extents.parse)
        # What each predicate nominal or appositive describes
        self.described = {
            equality.left: equality.right
            for equality, place in index.equalities
            if PARTITIVES.isdisjoint(equality.anchor.keys) and place is index.home.get(equality.left)
        }
        self._names = {
            other: name.anchor.tokens[-1]
            for name, other in self.described.items()
            if type(name) is Referent and "NAME" in name.anchor.keys
        }

    def phrase(self, term: Term | None, role: str, verb: int = -1) -> Argument | None:
        """A referent's noun phrase, without the modifier that has the verb. None if nothing was said for it."""
        if type(term) is not Referent or term.anchor.sentence != self.sentence or not term.anchor.tokens:
            return None
        if term not in self._phrases:
            self._phrases[term] = self._phrase(term, role, -1)
        whole = self._phrases[term]
        if whole is None or (whole.referent and not whole.span.first <= verb <= whole.span.last):
            return whole and Argument(whole.span, whole.head, role, term)
        return self._phrase(term, role, verb)

    def _phrase(self, term: Referent, role: str, verb: int) -> Argument | None:
        anchor = term.anchor
        if term.sort is Sort.PROPOSITION:  # a gerund
            return self.clause(self.first_verb(term), -1, role) if not anchor.form else None
        if not _NO_NOUNS.isdisjoint(anchor.keys) or (anchor.tag == "IN" and "AMONG" not in anchor.keys):
            return None
        if anchor.tag in ("WP", "WDT") and not any(said.name == "Asked" for said, _ in self.index.about.get(term, ())):
            return None
        head = anchor.tokens[-1]
        if self.extents.parse.categories[head].feature == "expl":
            return None
        span = self.extents.noun_phrase(head, verb)
        if span and span.first < head and self.extents.words[span.first].lemma == "not":
            is_quantified = not self.extents.words[span.first + 1].keys.isdisjoint(
                ("UNIVERSAL", "QUANTITY", "RB", "JJR")
            )
            span = span if is_quantified else Span(span.first + 1, span.last)  # the row itself is negated
        if span and anchor.tag == "PDT":
            nouns = (noun for noun, other in self.described.items() if other is term and type(noun) is Referent)
            head = next((noun.anchor.tokens[-1] for noun in nouns), head)
        if span and span.holds(name := self._names.get(term, -1)):  # "Apple CEO Tim Cook"
            head = name
        return span and Argument(span, head - ("AMONG" in anchor.keys), role, term)

    def participant(self, term: Term | None, role: str, verb: int, is_joint: bool = False) -> Argument | None:
        """A verb's noun phrase. In "Ann is a cook who sings", it is Ann who sings.

        An item of a list stands for the whole list if the row `is_joint`, or if the list may have been misread.
        """
        other = self.described.get(term) if term else None
        if type(other) is Referent and type(term) is Referent and self.extents.modifies(verb, term.anchor.tokens[-1]):
            is_named = not term.anchor.keys.isdisjoint(("NAME", "LIGHT"))
            return (not is_named and self.phrase(other, role, verb)) or self.phrase(term, role, verb)
        phrase = self.phrase(term, role, verb)
        listed = phrase and phrase.referent and self.extents.list_of(phrase.referent.anchor.tokens[-1])
        if not phrase or not listed or listed.start <= verb < listed.end or not _has_and(listed):
            return phrase
        is_joint = is_joint or (verb < listed.start and _may_be_one_name(listed))
        span = self.extents.span_of(listed) if is_joint or not self._is_even(listed) else None
        return Argument(span, listed.head.anchor.tokens[-1], role, phrase.referent, is_list=True) if span else phrase

    def _is_even(self, items: Node) -> bool:
        """Whether a list is surely one of like things, each with its own words: not "her age and habits"."""
        heads = [item.head.anchor for item in items.children]
        names = {"NAME" in head.keys for head in heads}
        openings = {self.extents.tags[item.start] in ("DT", "PRP$") for item in items.children}
        is_alike = names == {True} or len(names) == len(openings) == 1
        return is_alike and min(self.doubts.filling[head.tokens[-1]] for head in heads) >= _SURE_LIST

    def is_restricted(self, term: Term | None, verb: int) -> bool:
        """Whether the verb only narrows a noun: an empty one ("those who bark"), or as in "no dog that barks"."""
        if type(term) is Referent and "LIGHT" in term.anchor.keys and term not in self.described:
            head = term.anchor.tokens[-1]
            if head < verb and self.extents.modifies(verb, head) and not self._is_counted(term):
                return True
        place = self.index.home.get(term) if term else None
        if place is None or type(term) is not Referent or hasattr(place.condition, "holder"):
            return False
        return "CONDITION" not in place.condition.anchor.keys and self.extents.modifies(verb, term.anchor.tokens[-1])

    def _is_counted(self, referent: Referent) -> bool:
        return any(said.anchor.tag == "CD" for said, _ in self.index.about.get(referent, ()))

    def first_verb(self, holder: Term) -> int | None:
        """The token of the first verb or adjective in what the holder has as its content."""
        modal = self.index.contents.get(holder)
        if modal is None and type(holder) is Referent and holder.anchor.tokens in self.index.prevented:
            return _first_verb(self.index.prevented[holder.anchor.tokens], self.sentence)
        return _first_verb(modal.box, self.sentence) if modal else None

    def condition(self, conditional: Implication) -> Span | None:
        """The words of the clause after "if", or of one such as "had she left"."""
        verb = _first_verb(conditional.antecedent, self.sentence)
        word = conditional.anchor
        clause = None if verb is None else self.extents.clause(verb, word.tokens[0])
        return clause if clause is None or word.form else Span(min(word.tokens[0], clause.first), clause.last)

    def clause(self, verb: int | None, governor: int, role: str) -> Argument | None:
        """The clause of a verb. With no governor, it is an infinitive or a gerund."""
        if verb is None:
            return None
        extents = self.extents
        span: Span | None
        if governor < 0:
            span = extents.clause_around(verb, "to") if role == "purpose" else extents.clause_around(verb, "ng")
        else:
            span = extents.clause(verb, governor)
        return span and Argument(span, verb, role)


def _may_be_one_name(items: Node) -> bool:
    """Whether it is two capitalised words that are not known as names, as in "read Pride and Prejudice"."""
    return items.end - items.start == 3 and all(
        "NAME" in item.keys and _KNOWN.isdisjoint(item.keys) for item in items.children
    )


def _has_and(items: Node) -> bool:
    return items.link is not None and items.link.anchor.lemma == "and" and "DENIES" not in items.link.anchor.keys


def _first_verb(box: Box, sentence: int) -> int | None:
    """The verb of an event or a state of the box itself, or else of a box inside it. A finite one comes first."""
    for inner in chain([box], (inner for condition in all_conditions(box) for inner in boxes_of(condition))):
        anchors = [referent.anchor for referent in inner.referents if referent.sort in (Sort.EVENT, Sort.STATE)]
        if own := [anchor for anchor in anchors if anchor.sentence == sentence]:
            return max(own, key=lambda anchor: anchor.tag in ("VBD", "VBZ", "VBP")).tokens[0]
    return None
