"""A sentence's pieces, and their way through the supertagger and the parser with whatever the user has said of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import CATEGORY, Constraint, unmet
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.own_grammar import ChosenGrammar, LexiconGrammar
from ccgpipe.ccg.own_lexicon import read_lexicon
from ccgpipe.ccg.rules import RULE_GROUPS, rules_named
from ccgpipe.parsing.output import ParserOutput
from ccgpipe.parsing.settings import MAX_WORDS, CostWeights, Search
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.plan import SentencePlan, find_quotes
from ccgpipe.pipeline.readings import merged, suppositions
from ccgpipe.pipeline.rivals import POS_BETA, RivalTags, agreeing_tags, with_rivals
from ccgpipe.pipeline.taggers import pos_tags
from ccgpipe.result.batch import PlainParses
from ccgpipe.result.positions import QUOTE_TAGS, Selection
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.scores.distribution import WIDEST_BETA
from ccgpipe.scores.lexical import LexicalScores, placeholder_tags
from ccgpipe.support.locks import cached_property
from ccgpipe.support.progress import log
from ccgpipe.text.inputs import Scores, SupertaggedSentence
from ccgpipe.text.marked import MarkedSentence
from ccgpipe.text.sentence import Sentence

if TYPE_CHECKING:
    from ccgpipe.parsing.parser import Parser
    from ccgpipe.scores.supertagger import Supertagger

_TEXTBOOK_RULES = RULE_GROUPS.keys() - {"generalised", "model"}
_Forms = Sequence[Sequence[str]]
_Tags = Sequence[Sequence[str] | None]


class Piece(NamedTuple):
    """What goes through the supertagger and the parser as one sentence."""

    forms: Sequence[str]
    pos: Sequence[str] | None
    supertags: Sequence[Scores] | None
    constraints: Sequence[Constraint] = ()

    @staticmethod
    def of(sentence: Sentence, forms: Sequence[str], words: Selection) -> "Piece":
        supertags = words.take(sentence.scores) if isinstance(sentence, SupertaggedSentence) else None
        piece = Piece(words.take(forms), sentence.pos and words.take(sentence.pos), supertags)
        if isinstance(sentence, MarkedSentence):
            inside = [each for each in words.constraints_in(sentence.constraints) if each.start < each.end]
            return piece._replace(constraints=inside)
        return piece

    @property
    def kind(self) -> tuple[bool, ...]:
        """What the user has given. Pieces of one kind are scored together."""
        return self.pos is None, bool(self.pos and all(self.pos)), self.supertags is None, not self.constraints


class ParsedPiece(NamedTuple):
    """A piece's tags and analysis, by its own positions."""

    pos: Sequence[str]
    output: ParserOutput
    rival_tags: RivalTags | None


class PieceParser:
    """The supertagger and parser of one search: a model's, under the user's lexicon and rules, or those alone."""

    def __init__(self, model: Model, search: Search) -> None:
        self._model, self.search = model, search
        self._lexicon = None if search.lexicon is None else read_lexicon(search.lexicon)
        self.own_categories = self._lexicon.parts if self._lexicon else []
        self._lexical = LexicalScores(self._lexicon.entries if self._lexicon else {})
        self._is_plain = search.is_best_only and not self._lexicon

    @cached_property
    def grammar(self) -> Grammar:
        """The one that a result carries."""
        return default_grammar() if self.search.lexicon_only else self._model.parser.model.grammar

    @cached_property
    def parser(self) -> "Parser":
        from ccgpipe.parsing.model import ParsingModel
        from ccgpipe.parsing.parser import Parser

        if self._lexicon and self.search.lexicon_only:
            own = LexiconGrammar(self.grammar.texts, rules_named(self.search.rules or _TEXTBOOK_RULES), self._lexicon)
            return Parser(
                ParsingModel(own, "normal-form", True, [], np.zeros(0, np.uint32), np.zeros(0), CostWeights())
            )
        if not (self._lexicon or self.search.rules):
            return self._model.parser
        trained, rules = self._model.parser.model, rules_named(self.search.rules or ["model"])
        seen = [step for step in trained.seen if step.rule in rules]
        return Parser(replace(trained, grammar=ChosenGrammar(self.grammar.texts, rules, self._lexicon), seen=seen))

    @property
    def _supertagger(self) -> "Supertagger":
        return self._model.scorer(self.search.small_network)

    @cached_property
    def _drops_quotes(self) -> bool:
        if self.search.lexicon_only:
            return not self._lexical.categories("``")
        return not any(QUOTE_TAGS.keys() & step.children for step in self._model.parser.model.seen)

    def is_plain(self, sentence: Sentence, forms: Sequence[str]) -> bool:
        """Whether the sentence is one piece, of which only the words are given and only the best parse is wanted."""
        is_whole = len(forms) <= MAX_WORDS and not (
            sentence.has_long_token or (self._drops_quotes and find_quotes(forms))
        )
        return self._is_plain and is_whole and type(sentence) is Sentence and sentence.pos is None

    def parse_plain(self, sentences: Sequence[Sentence], forms: _Forms) -> PlainParses:
        """As `parse` would, but with no objects for each sentence."""
        scored = self._supertagger.score(forms, [None] * len(forms), self.search.lowest_beta)
        best, pos = self.parser.best(scored, self.search), scored.pos
        if scored.pos_scores and self._model.tags_jointly:
            scored.pos_scores.retag(pos, best.word_starts, best.tags)
        return PlainParses(sentences, pos, best, self.grammar)

    def plan(self, sentence: Sentence, forms: Sequence[str]) -> tuple[SentencePlan, list[Piece]]:
        plan = SentencePlan(forms, self._drops_quotes)
        return plan, [Piece.of(sentence, forms, words) for words in plan.pieces]

    def warn_of_gaps(self, sentence: Sentence, pieces: Sequence[Piece], parsed: Sequence[ParsedPiece]) -> None:
        """With only a lexicon, say which words it lacks, and if a list of every derivation was cut short."""
        for _, (candidates, _, count), _ in parsed:
            if len(candidates) == self.search.nbest < (count or 0) and not self.search.distinct:
                log.warning(
                    "line %d: %d of %.0f derivations are listed; see --nbest", sentence.line, len(candidates), count
                )
        if words := self._lexical.unlisted(form for each in pieces if not each.supertags for form in each.forms):
            log.warning("line %d: the lexicon lacks %.200s", sentence.line, ", ".join(map(repr, words)))

    def parse(self, pieces: Sequence[Piece]) -> list[ParsedPiece]:
        kinds, results = [piece.kind for piece in pieces], {}
        for kind in set(kinds):
            alike = [piece for piece, own in zip(pieces, kinds, strict=True) if own == kind]
            scored, rivals = self.score(alike)
            # The network knows nothing of the user's categories, and a list needs its unlikely spans.
            needs_all_spans = alike[0].supertags or self._lexicon or self.search.nbest > 1
            search = replace(self.search, span_beta=0.0) if needs_all_spans else self.search
            outputs = self.parser.parse(scored, search)
            if search.seeks_readings and scored.pos_scores and self._model.kind.reads_pos and not alike[0].supertags:
                outputs = self._with_more_readings(alike, scored, outputs)
            rivals = agreeing_tags(scored, outputs) if scored.pos_scores and self._model.tags_jointly else rivals
            results[kind] = map(ParsedPiece, scored.pos, outputs, rivals or repeat(None))
        return [next(results[kind]) for kind in kinds]

    def _with_more_readings(
        self, pieces: Sequence[Piece], scored: ScoredBatch, outputs: Sequence[ParserOutput]
    ) -> list[ParserOutput]:
        tried = [each for each in suppositions(scored, self.search.nbest) if outputs[each.sentence].is_spanning]
        found: list[list[tuple[float, ParserOutput]]] = [[] for _ in pieces]
        if tried:
            retagged, _ = self.score([pieces[each.sentence]._replace(pos=each.pos) for each in tried])
            search = replace(self.search, nbest=2, distinct=False, span_beta=0.0)  # a list has probabilities
            for each, output in zip(tried, self.parser.parse(retagged, search), strict=True):
                if not unmet(pieces[each.sentence].constraints, output.candidates[0].steps):
                    found[each.sentence].append((each.chance, output))
        return [merged(*pair, self.search.nbest) if pair[1] else pair[0] for pair in zip(outputs, found, strict=True)]

    def score(self, pieces: Sequence[Piece], beta: float | None = None) -> tuple[ScoredBatch, Sequence[RivalTags]]:
        """Scores for pieces of one kind, and their rival tags if any were sought. By default `beta` is the search's."""
        forms, pos, supertags, constraints = zip(*pieces, strict=True)
        if supertags[0]:
            return self._given(forms, pos, supertags), ()
        steering = constraints if constraints[0] else None
        if self.search.lexicon_only:
            return self._lexical.alone(forms, pos)._replace(constraints=steering), ()
        if beta is None:
            beta = min(self.search.lowest_beta, WIDEST_BETA if steering else 1.0)
        tags = self._implied_pos(forms, pos, steering) if steering else pos
        scored, rivals = self._supertagger.score(forms, tags, beta), list[RivalTags]()
        if steering and _leaves_features_open(steering, scored.tagset):  # they come from the model, however unlikely
            scored = self._supertagger.score(forms, tags, 0.0)
        if steering or self.search.seeks_readings:
            scored, rivals = self._with_rivals(scored, tags, [range(len(own)) for own in forms])
        return (self._lexical.over(scored) if self._lexicon else scored)._replace(constraints=steering), rivals

    def _given(self, forms: _Forms, pos: _Tags, supertags: Sequence[Sequence[Scores]]) -> ScoredBatch:
        if self.search.lexicon_only:
            return batch_from_probabilities(forms, placeholder_tags(forms, pos), supertags)
        if not self._model.kind.scores_structure:
            return batch_from_probabilities(forms, pos_tags(self._model, forms, pos, None).sentences(), supertags)
        found = self._supertagger.score(forms, pos, 1.0)  # given categories do not settle attachment
        given = batch_from_probabilities(forms, found.pos, supertags)
        return found._replace(tagset=given.tagset, distribution=given.distribution)

    def _with_rivals(
        self, scored: ScoredBatch, given: _Tags, doubted: Sequence[Iterable[int]]
    ) -> tuple[ScoredBatch, list[RivalTags]]:
        """For those of the doubted words whose tags were not given."""
        if self._model.tags_jointly or all(tags and all(tags) for tags in given):
            return scored, [{} for _ in given]
        known = [tags or [""] * len(own) for own, tags in zip(scored.words, given, strict=True)]
        likely = self._model.tagger("pos").tag(scored.words, beta=POS_BETA, given=known).probabilities()
        odds = [{at: likely[number][at] for at in own if not known[number][at]} for number, own in enumerate(doubted)]
        return with_rivals(scored, odds, self._supertagger)

    def _implied_pos(self, forms: _Forms, pos: _Tags, constraints: Sequence[Sequence[Constraint]]) -> _Tags:
        """The given tags, and for a word whose category is fixed, the tag that makes that category likeliest."""
        fixed = [{each.start: each for each in own if each.kind == CATEGORY} for own in constraints]
        if not (self._model.kind.reads_pos and any(fixed)):
            return pos
        scored, rivals = self._with_rivals(self._supertagger.score(forms, pos, WIDEST_BETA), pos, fixed)
        joint = scored.pos_scores if self._model.tags_jointly else None
        implied = [list(tags or [""] * len(own)) for own, tags in zip(forms, pos, strict=True)]
        for number, own in enumerate(fixed):
            for at, constraint in own.items():
                if category := next(filter(constraint.admits, scored.likely(number, at)), None):
                    word = scored.distribution.sentence_starts[number] + at
                    tag = joint.with_category(word, category) if joint else rivals[number].get((at, category))
                    implied[number][at] = implied[number][at] or tag or scored.pos[number][at]
        return [tags if any(tags) else None for tags in implied]


def _leaves_features_open(constraints: Iterable[Iterable[Constraint]], tagset: Sequence[Category]) -> bool:
    """Whether a word's category is given as one that the model has only with more features."""
    fixed = (each for own in constraints for each in own if each.kind == CATEGORY and each.category not in tagset)
    return any(any(map(each.admits, tagset)) for each in fixed)
