"""A sentence's pieces, and their way through the supertagger and the parser with whatever the user has said of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress, islice, repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import CATEGORY, Constraint
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.own_grammar import ChosenGrammar, LexiconGrammar
from ccgpipe.ccg.own_lexicon import read_lexicon
from ccgpipe.ccg.rules import RULE_GROUPS, rules_named
from ccgpipe.ccg.word_classes import agree
from ccgpipe.parsing.output import Candidate, ParserOutput, led_by
from ccgpipe.parsing.settings import CostWeights, Search
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.plan import SentencePlan
from ccgpipe.pipeline.taggers import with_given_supertags
from ccgpipe.result.positions import QUOTE_TAGS, Selection
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.scores.distribution import WIDEST_BETA
from ccgpipe.scores.given import GivenTags, padded
from ccgpipe.scores.lexical import LexicalScores, placeholder_tags
from ccgpipe.scores.supertagger import Alternatives, Supertagger
from ccgpipe.support.locks import cached_property
from ccgpipe.support.progress import log
from ccgpipe.text.inputs import Scores, SupertaggedSentence
from ccgpipe.text.marked import MarkedSentence
from ccgpipe.text.sentence import Sentence

if TYPE_CHECKING:
    from ccgpipe.parsing.parser import Parser

_TEXTBOOK_RULES = RULE_GROUPS.keys() - {"generalised", "model"}
_Forms = Sequence[Sequence[str]]


class Piece(NamedTuple):
    """The words that are tagged and parsed as one sentence, with whatever the user has said of them."""

    forms: Sequence[str]
    pos: Sequence[str] | None = None
    supertags: Sequence[Scores] | None = None
    constraints: Sequence[Constraint] = ()
    held: frozenset[int] = frozenset()  # the words whose given tags rule categories out

    @staticmethod
    def of(sentence: Sentence, forms: Sequence[str]) -> "Piece":
        """A whole sentence as one piece."""
        supertags = sentence.scores if isinstance(sentence, SupertaggedSentence) else None
        return Piece(
            forms, sentence.pos, supertags, sentence.constraints if isinstance(sentence, MarkedSentence) else ()
        )

    def part(self, words: Selection) -> "Piece":
        """The piece that has only these words."""
        forms, pos, supertags, constraints, _ = self
        inside = [constraint for constraint in words.constraints_in(constraints) if constraint.start < constraint.end]
        return Piece(words.take(forms), pos and words.take(pos), supertags and words.take(supertags), inside)

    @property
    def kind(self) -> tuple[bool, ...]:
        """The kinds of thing that the user has given. Pieces of one kind are scored together."""
        _, pos, supertags, constraints, held = self
        return not pos, bool(pos and all(pos)), not supertags, not constraints, not held

    def holding_tags(self, words: Iterable[int]) -> "Piece":
        """The piece, in which these words too may have only categories that go with their given tags."""
        return self._replace(held=self.held.union(words))

    def without_tags(self, words: Collection[int]) -> "Piece":
        """The piece as if these words had been given no tags."""
        pos = ["" if at in words else tag for at, tag in enumerate(self.pos or ())]
        return self._replace(pos=pos if any(pos) else None, held=self.held.difference(words))


class PieceParser:
    """The supertagger and parser of one search: a model's, under the user's lexicon and rules, or those alone."""

    def __init__(self, model: Model, search: Search) -> None:
        self._model, self.search = model, search
        self.lexicon = None if search.lexicon is None else read_lexicon(search.lexicon)
        self.own_categories = self.lexicon.parts if self.lexicon else []
        # The network knows nothing of the user's categories, so it may not rule out their spans.
        self._all_spans = replace(search, span_beta=0.0)
        self._lexical = LexicalScores(self.lexicon.entries if self.lexicon else {})

    @cached_property
    def grammar(self) -> Grammar:
        """The grammar that a result carries."""
        return default_grammar() if self.search.lexicon_only else self._model.parser.model.grammar

    @cached_property
    def parser(self) -> "Parser":
        from ccgpipe.parsing.model import ParsingModel
        from ccgpipe.parsing.parser import Parser

        if self.lexicon and self.search.lexicon_only:
            grammar = LexiconGrammar(
                self.grammar.texts, rules_named(self.search.rules or _TEXTBOOK_RULES), self.lexicon
            )
            return Parser(
                ParsingModel(grammar, "normal-form", True, [], np.zeros(0, np.uint32), np.zeros(0), CostWeights())
            )
        if not (self.lexicon or self.search.rules):
            return self._model.parser
        trained, rules = self._model.parser.model, rules_named(self.search.rules or ["model"])
        seen = [step for step in trained.seen if step.rule in rules]
        return Parser(replace(trained, grammar=ChosenGrammar(self.grammar.texts, rules, self.lexicon), seen=seen))

    @property
    def _supertagger(self) -> Supertagger:
        return self._model.scorer(self.search.small_network)

    @cached_property
    def _drops_quotes(self) -> bool:
        if self.search.lexicon_only:
            return not self._lexical.categories("``")
        return not any(QUOTE_TAGS.keys() & step.children for step in self._model.parser.model.seen)

    def plan(self, forms: Sequence[str]) -> SentencePlan:
        return SentencePlan(forms, self._drops_quotes)

    def parse_sentences(self, sentences: Sequence[Sentence], forms: _Forms) -> Sequence[ParserOutput]:
        """Each sentence's analysis. The pieces of all of them are parsed together."""
        plans = list(map(SentencePlan.unless_whole, forms, repeat(self._drops_quotes)))
        wholes = list(map(Piece.of, sentences, forms))
        outputs = self._parse_by_plans(wholes, plans) if any(plans) else self._parse_holding_tags(wholes)
        if self.search.lexicon_only:
            for sentence, words, plan, output in zip(sentences, forms, plans, outputs, strict=True):
                self._warn_of_gaps(
                    sentence, [form for at, form in enumerate(words) if not (plan and at in plan.quotes)], output
                )
        return outputs

    def _parse_by_plans(self, wholes: Sequence[Piece], plans: Sequence[SentencePlan | None]) -> list[ParserOutput]:
        pieces: list[Piece] = []
        for plan, whole in zip(plans, wholes, strict=True):
            pieces += map(whole.part, plan.pieces) if plan else (whole,)
        parsed = iter(self._parse_holding_tags(pieces))
        return [
            plan.output_back(list(islice(parsed, len(plan.pieces))), self.grammar) if plan else next(parsed)
            for plan in plans
        ]

    def _warn_of_gaps(self, sentence: Sentence, forms: Sequence[str], output: ParserOutput) -> None:
        """With only a lexicon, say which words it lacks, and if a list of every derivation was cut short."""
        listed, count = len(output.candidates), output.derivation_count or 0
        if listed == self.search.nbest < count and not self.search.distinct:
            log.warning("line %d: %d of %.0f derivations are listed; see --nbest", sentence.line, listed, count)
        if not isinstance(sentence, SupertaggedSentence) and (words := self._lexical.unlisted(forms)):
            log.warning("line %d: the lexicon lacks %.200s", sentence.line, ", ".join(map(repr, words)))

    def _parse_holding_tags(self, pieces: Sequence[Piece]) -> Sequence[ParserOutput]:
        """Parse the pieces, so that each given POS tag goes with its word's category or is listed as doubtful.

        Tags are at first only evidence, which is quick. One that the best derivation contradicts is then held. If that
        leaves no spanning analysis, the tag is dropped, so that the word gets one that fits.
        """
        if not any(piece.pos for piece in pieces):
            return self._parse(pieces)
        outputs, clashes = list(self._parse(pieces)), {}
        for number, piece in enumerate(pieces):
            if piece.pos and not piece.supertags:
                best, *others = outputs[number].candidates
                if words := self._clashes(piece, best):
                    clashes[number] = words
                elif any(self._clashes(piece, other) for other in others):
                    outputs[number] = self._with_agreeing_runners_up(piece, outputs[number])
        if not clashes:
            return outputs
        stricter = {at: pieces[at].holding_tags(words) for at, words in clashes.items() if set(words) - pieces[at].held}
        retried = dict(zip(stricter, self._parse_holding_tags([*stricter.values()]), strict=True))
        for number, words in clashes.items():
            output = retried.get(number)
            if output is None or output.is_spanning < outputs[number].is_spanning:
                [output] = self._parse_holding_tags([pieces[number].without_tags(words)])
            outputs[number] = output._replace(doubtful_tags=sorted({*words, *output.doubtful_tags}))
        return outputs

    def _clashes(self, piece: Piece, candidate: Candidate) -> list[int]:
        """The words whose given tags do not go with the categories that the parser chose."""
        agreements = list(map(agree, piece.pos or (), candidate.categories))
        return [] if all(agreements) else [at for at in self._tagged_words(piece) if not agreements[at]]

    def _tagged_words(self, piece: Piece) -> list[int]:
        """The words to which the user has given a tag, and no category by a mark or a lexicon."""
        fixed = {mark.start for mark in piece.constraints if mark.kind == CATEGORY}
        tagged = (at for at, tag in enumerate(piece.pos or ()) if tag and at not in fixed)
        return [at for at in tagged if not (self.search.lexicon_only or self._lexical.categories(piece.forms[at]))]

    def _with_agreeing_runners_up(self, piece: Piece, output: ParserOutput) -> ParserOutput:
        [strict] = self._parse([piece.holding_tags(self._tagged_words(piece))])
        first, *others = output.candidates
        pool = [*strict.candidates, *others] if strict.is_spanning == output.is_spanning else others
        agreeing = [other for other in pool if not self._clashes(piece, other)]
        return output._replace(candidates=led_by(first, agreeing, self.search.nbest, self.search.distinct))

    def _parse(self, pieces: Sequence[Piece]) -> Sequence[ParserOutput]:
        """Parse the pieces of each kind together."""
        kinds = [piece.kind for piece in pieces]
        if len(set(kinds)) == 1:
            return self._parse_alike(pieces)
        outputs = {kind: iter(self._parse_alike([*compress(pieces, map(kind.__eq__, kinds))])) for kind in set(kinds)}
        return [next(outputs[kind]) for kind in kinds]

    def _parse_alike(self, pieces: Sequence[Piece]) -> Sequence[ParserOutput]:
        """Score, constrain and parse pieces of one kind."""
        scored, alternatives = self._score(pieces)
        if alternatives:
            wider, retagged, sources = alternatives
            retagged = retagged and self._constrain(retagged, [pieces[number] for number, _ in sources])
            alternatives = Alternatives(self._constrain(wider, pieces), retagged, sources)
        search = self._all_spans if pieces[0].supertags or self.lexicon else self.search
        return self.parser.parse(self._constrain(scored, pieces), search, alternatives)

    def scored(self, piece: Piece, beta: float | None = None) -> ScoredBatch:
        """One piece as the parser sees it. By default `beta` is the search's."""
        return self._constrain(self._score([piece], beta)[0], [piece])

    def _score(self, pieces: Sequence[Piece], beta: float | None = None) -> tuple[ScoredBatch, Alternatives | None]:
        """Scores for pieces of one kind, and their alternatives if an n-best list needs those."""
        forms, pos, supertags, constraints, held = zip(*pieces, strict=True)
        if self.search.lexicon_only:
            scores = supertags if supertags[0] else self._lexical.scores(forms)
            return batch_from_probabilities(forms, placeholder_tags(forms, pos), scores), None
        if supertags[0]:
            return with_given_supertags(self._model, forms, pos, supertags, self.search.small_network), None
        supertagger, is_steered = self._supertagger, bool(constraints[0])
        if beta is None:
            beta = min(self.search.lowest_beta, WIDEST_BETA if is_steered or held[0] else 1.0)
        tags = self._implied_pos(forms, pos, constraints) if is_steered else pos
        scored = supertagger.score(forms, tags, beta)
        if is_steered and _leaves_features_open(constraints, scored.tagset):  # the model's, however unlikely
            scored = supertagger.score(forms, tags, beta := 0.0)
        copies = self.search.nbest * self.search.seeks_readings
        if not (is_steered or copies) or _are_all_tagged(tags):
            return scored, None
        alternatives = supertagger.alternatives(scored, tags, beta, [range(len(words)) for words in forms], copies)
        return alternatives.scored if is_steered else scored, alternatives if copies else None

    def _constrain(self, scored: ScoredBatch, pieces: Sequence[Piece]) -> ScoredBatch:
        """The scores under the user's tags, lexicon and constraints."""
        if pieces[0].held:
            scored = _agreeing(scored, pieces)
        if self.lexicon and not (self.search.lexicon_only or pieces[0].supertags):
            scored = self._lexical.over(scored)
        return scored._replace(constraints=[piece.constraints for piece in pieces]) if pieces[0].constraints else scored

    def _implied_pos(self, forms: _Forms, pos: GivenTags, constraints: Sequence[Sequence[Constraint]]) -> GivenTags:
        """The given tags, and for a word whose category is fixed, the tag that makes that category likeliest."""
        supertagger = self._supertagger
        fixed = [{mark.start: mark for mark in marks if mark.kind == CATEGORY} for marks in constraints]
        if not (supertagger.reads_pos and any(fixed)) or _are_all_tagged(pos):
            return pos
        scored = supertagger.alternatives(supertagger.score(forms, pos, WIDEST_BETA), pos, WIDEST_BETA, fixed).scored
        implied = padded(forms, pos)
        for number, marks in enumerate(fixed):
            for at, mark in marks.items():
                if category := next(filter(mark.admits, scored.likely(number, at)), None):
                    [tags] = scored.pos_under([[category] * len(forms[number])], number)
                    implied[number][at] = implied[number][at] or tags[at]
        return [tags if any(tags) else None for tags in implied]


def _agreeing(scored: ScoredBatch, pieces: Sequence[Piece]) -> ScoredBatch:
    """The scores without the categories that held tags rule out, wherever that leaves the word any."""
    likely = scored.distribution
    kept = np.ones(len(likely.tags), bool)
    for piece, first in zip(pieces, likely.sentence_starts.tolist(), strict=False):
        for at, tag in enumerate(piece.pos or ()):
            if at in piece.held:
                entries = slice(*likely.word_starts[first + at : first + at + 2])
                agreements = [agree(tag, scored.tagset[number]) for number in likely.tags[entries].tolist()]
                kept[entries] = agreements if any(agreements) else True
    columns = likely.owners, likely.tags, likely.log_probabilities, likely.dictionaries
    return scored._replace(distribution=likely.with_entries(*(column[kept] for column in columns)))


def _are_all_tagged(pos: GivenTags) -> bool:
    return all(tags and all(tags) for tags in pos)


def _leaves_features_open(constraints: Iterable[Iterable[Constraint]], tagset: Sequence[Category]) -> bool:
    """Whether a word's category is given as one that the model has only with more features."""
    fixed = (mark for marks in constraints for mark in marks if mark.kind == CATEGORY and mark.category not in tagset)
    return any(any(map(mark.admits, tagset)) for mark in fixed)
