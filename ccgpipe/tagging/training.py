"""Training, adapting and jack-knifing taggers. Under MPI every rank calls these with all the examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.kernels.ragged import running_total, starts_of
from ccgpipe.scores.distribution import TagDistribution
from ccgpipe.support import cluster
from ccgpipe.support.files import PathName
from ccgpipe.support.progress import log
from ccgpipe.tagging.conjunctions import discover_conjunctions
from ccgpipe.tagging.features.corpus import extend_lexicon, fold_starts, read_corpus
from ccgpipe.tagging.features.lexicon import Lexicon, Lists, TagCounts, TagDictionary
from ccgpipe.tagging.features.predicates import Predicate, needs_pos
from ccgpipe.tagging.linear.model import LinearModel
from ccgpipe.tagging.linear.training import Problem
from ccgpipe.tagging.recurrent.network import RecurrentNetwork
from ccgpipe.tagging.recurrent.training import train_network
from ccgpipe.tagging.sentences import Batch, Example, Tagging
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.task import Options, Task

MOST_TAGS = 5000


def train_tagger(
    task: Task,
    examples: Sequence[Example],
    options: Options | None = None,
    lists: Lists | None = None,
    checkpoint: PathName | None = None,
    fold: tuple[int, int] | None = None,
) -> Tagger:
    """A tagger trained on the examples.

    `fold` is a number from 0 and a count: that share of the examples is left out, but for its tag set.
    """
    options = options or task.options
    lexicon, predicates = _empty_lexicon(examples, options, lists), task.predicates_for(options, lists or ())
    if fold:
        first, end = fold_starts(len(examples), fold[1])[fold[0] : fold[0] + 2]
        examples = [*examples[:first], *examples[end:]] or examples
    if options.conjunctions and (middle := len(examples) * 2 // 3):
        trial = _train(task, predicates, lexicon, examples[:middle], options)
        discovered = discover_conjunctions(trial, examples[middle:], options.conjunctions)
        log.info("conjunctions found: %s", "; ".join(map(str, discovered)) or "none")
        predicates += discovered
    return _train(task, predicates, lexicon, examples, options, checkpoint=checkpoint)


def adapt_tagger(tagger: Tagger, examples: Sequence[Example], options: Options | None = None) -> Tagger:
    """Carry on training on a new domain, without the first training data. The tag set stays as it is."""
    tags = Counter(chain.from_iterable(example.tags for example in examples))
    unknown = sum(tags[tag] for tag in tags.keys() - set(tagger.tags))
    if unknown == tags.total():
        raise InputError(f"no word has a tag that the {tagger.task.name} tagger knows")
    if unknown:
        log.warning("%d of %d words have tags that the tagger does not know", unknown, tags.total())
    options = replace(
        options or tagger.task.options,
        model=tagger.model.kind,
        dictionary_cutoff=tagger.dictionary.cutoff,
        conjunctions=0,
    )
    return _train(tagger.task, tagger.predicates, tagger.lexicon, examples, options, tagger.model)


def tag_folds(taggers: Sequence[Tagger], examples: Sequence[Example], beta: float | None = None) -> Tagging:
    """Jack-knifing: tags as faulty as those of new text, since each fold's tagger was trained on the others."""
    folds = pairwise(fold_starts(len(examples), len(taggers)))
    parts = [t.tag(*Batch.of(examples[first:end]), beta) for t, (first, end) in zip(taggers, folds, strict=True)]
    starts = starts_of([example.words for example in examples])
    tagging = Tagging(parts[0].names, np.concatenate([part.ids for part in parts]), starts)
    if beta is None:
        return tagging
    distributions = [part.distribution for part in parts if part.distribution]
    word_starts = running_total(np.concatenate([np.diff(part.word_starts) for part in distributions]))
    arrays = map(np.concatenate, zip(*(part[2:] for part in distributions), strict=True))
    return tagging._replace(distribution=TagDistribution(starts, word_starts, *arrays))


def _empty_lexicon(examples: Sequence[Example], options: Options, lists: Lists | None) -> Lexicon:
    counts = Counter(chain.from_iterable(example.tags for example in examples))
    if not counts:
        raise InputError("there are no tagged words to train on")
    names = sorted((tag for tag in counts if counts[tag] >= options.tag_cutoff), key=lambda t: (-counts[t], t))
    if not names:
        raise InputError(f"no tag occurs {options.tag_cutoff} times; lower the cutoff or give more data")
    if len(names) > MOST_TAGS:
        raise InputError(f"there are {len(names)} tags, and the limit is {MOST_TAGS}; is this the right column?")
    return Lexicon(names, TagCounts.empty(), TagCounts.empty(), lists or {})


def _check(task: Task, examples: Sequence[Example], with_pos: bool) -> None:
    for number, example in enumerate(examples, 1):
        if with_pos and example.pos is None:
            raise InputError(f"sentence {number} has no POS tags, which the {task.name} tagger needs")
        if any(len(tags) != len(example.words) for tags in (example.tags, example.pos) if tags is not None):
            raise InputError(f"sentence {number} does not have one tag for each word")


def _train(
    task: Task,
    predicates: Sequence[Predicate],
    lexicon: Lexicon,
    examples: Sequence[Example],
    options: Options,
    base: LinearModel | RecurrentNetwork | None = None,
    checkpoint: PathName | None = None,
) -> Tagger:
    _check(task, examples, needs_pos(predicates))
    lexicon = extend_lexicon(lexicon, examples, needs_pos(predicates))
    label, everything = f"{task.name} tagger", range(len(examples))
    model: LinearModel | RecurrentNetwork
    if options.model == "recurrent":
        assert not isinstance(base, LinearModel)
        corpus = read_corpus(predicates, lexicon, examples, options.recased, everything)
        model = train_network(corpus, len(lexicon.names), options.network, label, base)
    else:
        assert not isinstance(base, RecurrentNetwork)
        share = cluster.share(everything)
        assert isinstance(share, range)
        corpus = read_corpus(predicates, lexicon, examples, options.recased, share)
        problem = Problem(corpus, TagDictionary(lexicon, options.dictionary_cutoff), options, base)
        model = problem.model(problem.fit(options, label, checkpoint))
    return Tagger(task, predicates, lexicon, options.dictionary_cutoff, model)
