"""Where a clause may be cut into rows. A piece that the words before it need, or may belong to, stays with them."""

from ccgpipe.semantics.compose.nodes import Node
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import Clause, Part
from ccgpipe.semantics.triples.rows import Argument

_TIMES = frozenset(["DATE", "TIME", "PERIOD"])
_ENTITIES = frozenset(["NAME", "NNP", "NNPS", "PRP"])
_NAMING = frozenset(["NNP", "NNPS", "CD"])
_FIGURES = frozenset(["NUMERAL", "MEASURE"])
# These say something of the whole clause, or are in its row already.
_DETACHED = frozenset(
    ["DISCOURSE", "CONTRASTS", "CONDITION", "SOURCE", "ASIDE", "NEGATIVE", "RP", "PARTICLE", "SUBORDINATOR", "TEMPORAL"]
) | {"VBG", "WRB", "CC", "by", "respectively", "again", "now", "any", ":", ",", "-LRB-"}
_BETWEEN_PARTS = frozenset(["RB", "RP", "CC", "JJ", "''", "-RRB-"])
_POSSIBLE, _LIKELY, _SURE = 0.55, 0.75, 0.9  # probabilities of an attachment


class Folder:
    """Arranges the parts of one sentence's clauses."""

    def __init__(self, arguments: Arguments) -> None:
        self.extents, self.doubts = arguments.extents, arguments.doubts

    def folded(self, clause: Clause) -> Clause:
        """The clause with each part joined to the one before it, or following on from it, or free of it."""
        if not clause.parts:
            return clause
        verb = clause.referent.anchor.tokens[0]
        ends = {*clause.referent.anchor.tokens, *(part.argument.span.last for part in clause.parts)}
        ends.add(clause.subject.span.last)
        parts = [part for part in clause.parts if self._belongs(part, clause, ends)]
        if not parts and all(part.argument.head < verb and not part.is_kept for part in clause.parts):
            return clause._replace(parts=[])
        if not parts or self._lacks_complement(clause, parts):
            return clause._replace(parts=[part._replace(has_row=False) for part in clause.parts])
        later = (part for part in parts if part.argument.head > verb)
        starts = {start: part for part in later if (start := self._start(part)) <= part.argument.span.first}
        at = 0
        while at < len(parts):
            part = parts[at]
            end = part.argument.span.last
            following = starts.get(end + 1) if end > verb else None
            if following is None:
                rest = self.extents.dependent_at(end + 1, verb) if end > verb else None
                if rest and (longer := self._with_rest(part, rest)):
                    parts = _replaced(parts, at, longer)
                    continue
            elif following in parts[at + 1 :] and self._joins(part, following):
                longer = _extended(part, following.argument.span.last)
                parts = _replaced(parts, at, longer._replace(has_row=following.has_row))
                continue
            elif following in parts[at + 1 :] and not self._is_free(part, following):
                is_whole = part.has_row and not self._needs(clause, part, following)
                parts[at] = part._replace(is_kept=part.is_kept or not self._is_time(part), has_row=is_whole)
            at += 1
        # What comes before the verb is read last, after all that the verb needs.
        parts.sort(key=lambda part: not part.is_kept and part.argument.head < verb)
        return clause if parts == clause.parts else clause._replace(parts=parts)

    def _belongs(self, part: Part, clause: Clause, ends: set[int]) -> bool:
        """Whether a phrase with a preposition is surely the verb's own, and tells something in a row."""
        argument = part.argument
        if argument.referent is clause.subject.referent is not None:  # "is thought of"
            return False
        if len(clause.parts) > 1 and any(
            other.argument.span.first < argument.span.first <= other.argument.span.last for other in clause.parts
        ):
            return False
        if argument.role in ("time", "extent") and "PERIOD" in self.extents.words[argument.head].keys:
            after = self.extents.words[argument.span.last + 1 : argument.span.last + 2]
            return all(word.lemma not in ("after", "before") for word in after)  # "two days after he left"
        if self.extents.words[argument.head].lemma == "today" and len(clause.parts) > 1:
            return (
                "VBD" in self.extents.tags[: clause.referent.anchor.tokens[0] + 1]
            )  # with a present, it only means "now"
        if argument.role == "purpose":
            return argument.span.first - 1 in ends
        if part.link is None or (part.is_kept and argument.role != part.marker):
            return True
        before = self._start(part) - 1
        if before < clause.referent.anchor.tokens[0]:
            is_moved = argument.head < part.link or self.extents.tags[part.link + 1] in ("WDT", "WP")
            if argument.referent is None:
                return part.marker == "because"
            # Before the verb, only a name or a date adds much to a row that the clause has anyway.
            is_definite = not _NAMING.isdisjoint(self.extents.tags[argument.span.first : argument.span.last + 1])
            is_setting = self._is_time(part) or self._has_key(part, "LOCATIVE")
            return (
                is_moved
                or part.is_kept
                or _is_entity(argument)
                or (is_setting and (is_definite or len(clause.parts) == 1))
            )
        if self.extents.tags[before] == "," and part.marker == "to" and before - 1 in ends:
            return any(other.marker == "from" for other in clause.parts)
        if self.extents.tags[before] == "," and self._has_key(part, "LOCATIVE"):
            return self.doubts.heading[part.link] >= _SURE or self._is_time(part)
        return before in ends or self.extents.tags[before] in _BETWEEN_PARTS or self._is_time(part)

    def _lacks_complement(self, clause: Clause, parts: list[Part]) -> bool:
        """Whether the phrase just after the verb is in no part, as when only the time is left of "turned into what"."""
        tokens = clause.referent.anchor.tokens
        phrase = self.extents.dependent_at(tokens[-1] + 1, tokens[0])
        if phrase is None or phrase.head.anchor.tag in ("RB", "RP") or not phrase.keys.isdisjoint(_DETACHED):
            return False
        spans = (clause.subject.span, *(part.argument.span for part in parts))
        return all(last < phrase.start or first >= phrase.end for first, last in spans)

    def _start(self, part: Part) -> int:
        """The first token of a part, with its preposition."""
        if part.link is None:
            return part.argument.span.first
        word = self.extents.at[part.link]
        return min(word.start if word else part.link, part.link - part.marker.count(" "))

    def _with_rest(self, part: Part, rest: Node) -> Part | None:
        """The part with the words after it that no other part has, as in "finished the season last"."""
        keys = rest.keys | self.extents.words[rest.start].keys
        if not keys.isdisjoint(_DETACHED) or _is_entity(part.argument) or self._is_time(part):
            return None
        span = self.extents.span_of(rest)
        return _extended(part, span.last) if span and span.last > part.argument.span.last else None

    def _is_free(self, part: Part, following: Part) -> bool:
        """Whether the following part only tells when, why or in which named place."""
        argument = following.argument
        if argument.referent is None:
            return argument.role == "purpose" or self._has_key(following, "TEMPORAL", "BACKGROUND")
        if self._is_time(following):
            return not (self._is_ranked(part) and "DATE" not in argument.referent.anchor.keys)
        return self._has_key(following, "LOCATIVE") and _is_entity(argument) and not self._is_ranked(part)

    def _joins(self, part: Part, following: Part) -> bool:
        """Whether the two are better one phrase: neither is a thing to link to, and they may well be one."""
        argument = following.argument
        if not part.has_row or following.place is not part.place or self._is_time(part):
            return False
        if following.link is None:
            return argument.role == "purpose" and not _is_entity(part.argument)
        probability = self.doubts.heading[following.link]
        if _is_entity(part.argument):  # a name seldom has a phrase of its own
            return probability < _POSSIBLE and (part.marker, following.marker) != ("from", "to")
        if argument.referent is None:
            return True
        keys = argument.referent.anchor.keys
        if _is_entity(argument) or "DATE" in keys or not _FIGURES.isdisjoint(keys):
            return probability < _LIKELY
        return part.argument.role not in ("theme", "recipient") or probability < _SURE

    def _needs(self, clause: Clause, part: Part, following: Part) -> bool:
        """Whether a row that ended with the part would be cut short: "replaced Bob", "made a deal", "is the first"."""
        verb, argument = clause.referent.anchor.keys, part.argument
        is_needed = f"NEEDS_{following.marker.upper()}" in verb or following.marker == "into"
        if (is_needed and part.link is None) or self._is_ranked(part):
            return True
        keys = argument.referent.anchor.keys if argument.referent else frozenset()
        if argument.role == "theme" and not keys.isdisjoint(("PERIOD", "REFLEXIVE")):
            return True  # "spent two years", "found herself"
        if _is_entity(argument) or self._is_time(part):
            return False
        is_bare = argument.span.last == argument.head and argument.span.last - argument.span.first < 2
        return argument.referent is None or "LIGHT_VERB" in verb or (is_bare and argument.role != "theme")

    def _is_ranked(self, part: Part) -> bool:
        """Whether it is the first or the largest of something that is yet to be named."""
        span = part.argument.span
        words = self.extents.words[span.first : part.argument.head + 1]
        is_ranked = any(not word.keys.isdisjoint(("JJS", "RBS", "RANKING")) for word in words)
        return is_ranked and span.last == part.argument.head and not self._is_time(part)

    def _is_time(self, part: Part) -> bool:
        referent = part.argument.referent
        is_time = referent is not None and not _TIMES.isdisjoint(referent.anchor.keys)
        return is_time or part.argument.role == "time" or self._has_key(part, "TEMPORAL")

    def _has_key(self, part: Part, *keys: str) -> bool:
        return part.link is not None and not self.extents.words[part.link].keys.isdisjoint(keys)


def _extended(part: Part, last: int) -> Part:
    return part._replace(argument=part.argument._replace(span=part.argument.span._replace(last=last)))


def _replaced(parts: list[Part], at: int, longer: Part) -> list[Part]:
    """The parts with one of them longer, and without the later ones that it now has."""
    later = (part for part in parts[at + 1 :] if not longer.argument.span.covers(part.argument.span))
    return [*parts[:at], longer, *later]


def _is_entity(argument: Argument) -> bool:
    """Whether it is a name or a pronoun, which a graph would link to."""
    return argument.referent is not None and not _ENTITIES.isdisjoint(argument.referent.anchor.keys)
