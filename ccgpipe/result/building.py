"""The one place where the parser's output becomes a Parse."""

from collections.abc import Mapping, Sequence

from ccgpipe.ccg.constraints import POS, Constraint, unmet
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.own_lexicon import OwnTerms
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.result.parse import FRAGMENTS, OK, KnownDependencies, Parse
from ccgpipe.text.marked import MarkedSentence
from ccgpipe.text.sentence import Sentence


def build_parse(
    sentence: Sentence,
    output: ParserOutput,
    grammar: Grammar,
    chunks: Sequence[str] | None = None,
    entities: Sequence[str] | None = None,
    lemmas: Mapping[tuple[str, str], str] | None = None,
    terms: OwnTerms | None = None,
) -> Parse:
    """The best parse, with the others as its alternatives. `lemmas` are the user's, by word and POS tag."""
    candidates, is_spanning, likeliest_pos, derivation_count, doubtful_tags = output
    alternatives: Sequence[Parse] = ()
    if sentence.has_long_token:
        is_spanning, derivation_count = False, None
    elif len(candidates) > 1:
        others = (ParserOutput([other], is_spanning, likeliest_pos, None, doubtful_tags) for other in candidates[1:])
        alternatives = [build_parse(sentence, other, grammar, chunks, entities, lemmas, terms) for other in others]
    steps, categories, pos, dependencies, probability = best = candidates[0]
    words, text = sentence.words, sentence.text
    spans = None if sentence.pos is None and text == " ".join(words) else sentence.spans
    broken = _unmet(sentence, best, doubtful_tags) if doubtful_tags or type(sentence) is MarkedSentence else ()
    parse = Parse(
        words, pos, steps, OK if is_spanning else FRAGMENTS, text, spans, sentence.line, sentence.offset, None,
        probability, derivation_count, alternatives, chunks, entities, grammar,
        KnownDependencies(steps, grammar, dependencies), lemmas, sentence.document, broken, terms,
    )  # fmt: skip
    parse.categories = categories
    return parse


def _unmet(sentence: Sentence, candidate: Candidate, doubtful_tags: Sequence[int]) -> list[Constraint]:
    given = sentence.pos or ()
    tags = [Constraint(POS, at, at + 1, None, sentence.words[at], given[at]) for at in doubtful_tags]
    marks = sentence.constraints if isinstance(sentence, MarkedSentence) else ()
    return [
        *(
            tag
            for tag in tags
            if candidate.pos[tag.start] != tag.tag or not tag.admits(candidate.categories[tag.start])
        ),
        *(unmet(marks, candidate.steps) if marks else ()),
    ]
