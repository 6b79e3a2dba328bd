"""The one place where the parser's output becomes a Parse."""

from collections.abc import Sequence
from itertools import count, repeat

from ccgpipe.ccg.constraints import POS, Constraint, unmet
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.parsing.output import BestDerivations, Candidate, ParserOutput
from ccgpipe.result.columns import PackedParse
from ccgpipe.result.parse import FRAGMENTS, OK, KnownDependencies, Parse
from ccgpipe.text.marked import MarkedSentence
from ccgpipe.text.sentence import Sentence


def build_parses(
    sentences: Sequence[Sentence], outputs: Sequence[ParserOutput], grammar: Grammar, packed: bool
) -> list[Parse]:
    """The parses of a batch. With `packed`, derivations that are in arrays stay there."""
    if not (packed and isinstance(outputs, BestDerivations)):
        return list(map(build_parse, sentences, outputs, repeat(grammar)))
    parses, derivations = [], outputs.derivations
    for number, sentence, pos, is_spanning in zip(count(), sentences, outputs.pos, outputs.are_spanning):
        if type(sentence) is MarkedSentence or sentence.has_long_token:
            parses.append(build_parse(sentence, outputs[number], grammar))
            continue
        parse = object.__new__(PackedParse)
        parse.words, parse.pos, parse.text = sentence.words, pos, sentence.text
        parse.line, parse.offset, parse.document = sentence.line, sentence.offset, sentence.document
        parse.status = OK if is_spanning else FRAGMENTS
        parse.packed = derivations, number, grammar, sentence
        parses.append(parse)
    return parses


def build_parse(sentence: Sentence, output: ParserOutput, grammar: Grammar) -> Parse:
    """The best parse, with the others as its alternatives."""
    candidates, is_spanning, likeliest_pos, derivation_count, doubtful_tags = output
    alternatives: Sequence[Parse] = ()
    if sentence.has_long_token:
        is_spanning, derivation_count = False, None
    elif len(candidates) > 1:
        others = (ParserOutput([other], is_spanning, likeliest_pos, None, doubtful_tags) for other in candidates[1:])
        alternatives = [build_parse(sentence, other, grammar) for other in others]
    steps, categories, pos, dependencies, probability = best = candidates[0]
    broken = _unmet(sentence, best, doubtful_tags) if doubtful_tags or type(sentence) is MarkedSentence else ()
    parse = Parse(
        sentence.words, pos, steps, OK if is_spanning else FRAGMENTS, sentence.text, sentence.own_spans,
        sentence.line, sentence.offset, None, probability, derivation_count, alternatives, None, None, grammar,
        KnownDependencies(steps, grammar, dependencies), None, sentence.document, broken,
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
