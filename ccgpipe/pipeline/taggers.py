"""Running a model's taggers over sentences, some of which may bring their own POS tags."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain, islice, pairwise

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.word_classes import agree
from ccgpipe.parsing.settings import MAX_WORDS
from ccgpipe.pipeline.model import Model
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.scores.distribution import WIDEST_BETA, TagDistribution, distribution_within, margin_of
from ccgpipe.scores.given import GivenTags, padded
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.tagging.sentences import Sentences, Tagging, completed_pos
from ccgpipe.tagging.tagger import check_beta
from ccgpipe.text.inputs import Scores
from ccgpipe.text.pieces import cut_points
from ccgpipe.text.sentence import Sentence

_SUMMED_BETA = 1e-4  # a POS tag's probability is summed over the categories within this


def pos_tags(model: Model, forms: Sentences, given: GivenTags, beta: float | None, small: bool = False) -> Tagging:
    """The given tags, and the model's for the other words."""

    def tag(untagged: Sentences, known: Sentences | None) -> Tagging:
        if model.kind.is_joint:
            return _tag_jointly(model.scorer(small), untagged, known or [None] * len(untagged), 1.0, beta)[0]
        return model.tagger("pos").tag(untagged, beta=beta, given=known)

    return completed_pos(forms, given, tag)


def with_given_supertags(
    model: Model, forms: Sentences, pos: GivenTags, supertags: Sequence[Sequence[Scores]], small: bool | None
) -> ScoredBatch:
    """A batch with the user's categories, and the model's tags, heads and spans, which those do not settle."""
    if not model.kind.scores_structure:
        return batch_from_probabilities(forms, pos_tags(model, forms, pos, None).sentences(), supertags)
    scored = model.scorer(small).score(forms, pos, 1.0)
    given = batch_from_probabilities(forms, scored.pos, supertags)
    return scored._replace(tagset=given.tagset, distribution=given.distribution)


def tag_batch(
    model: Model,
    name: str,
    batch: Sequence[Sentence],
    beta: float | None = None,
    documents: Sequence[Hashable] | None = None,
    small: bool = False,
) -> tuple[Tagging | None, Tagging]:
    """The POS tags, unless they are the task, and the named tagger's own. `small` asks for the quicker network."""
    forms, given = [sentence.forms for sentence in batch], [sentence.pos for sentence in batch]
    check_beta(beta)
    if name == "pos":
        return None, pos_tags(model, forms, [None] * len(batch), beta, small)

    def tag(beta: float | None) -> tuple[Tagging, Tagging]:
        if name == "super" and model.kind.scores_structure:
            return _tag_jointly(model.scorer(small), forms, given, 1.0 if beta is None else beta)
        tagger = model.tagger(name)
        tagger.check_pos(given)
        pos = pos_tags(model, forms, given, tagger.pos_beta, small)
        return pos, tagger.tag(forms, pos, documents, beta)

    pos, tags = tag(beta)
    if name == "super" and beta is None and any(given):
        tags = _agreeing(tags, list(chain.from_iterable(padded(forms, given))), lambda: tag(WIDEST_BETA)[1])
    return pos, tags


def _agreeing(best: Tagging, pos: Sequence[str], widest: Callable[[], Tagging]) -> Tagging:
    """The best categories, but where one does not go with its word's given tag, the likeliest that does."""
    categories, ids = list(map(Category.parse, best.names)), best.ids.copy()
    clashes = [word for word, number in enumerate(ids.tolist()) if not agree(pos[word], categories[number])]
    if clashes and (likely := widest().distribution):
        for word in clashes:
            numbers = likely.tags[likely.word_starts[word] : likely.word_starts[word + 1]].tolist()
            ids[word] = next((number for number in numbers if agree(pos[word], categories[number])), ids[word])
    return best._replace(ids=ids)


def _tag_jointly(
    supertagger: Supertagger,
    forms: Sentences,
    given: GivenTags,
    beta: float,
    pos_beta: float | None = None,
) -> tuple[Tagging, Tagging]:
    """POS tags and categories from one pass. It scores every pair of words, so a very long sentence goes in pieces."""
    pieces = [
        (words[start:end], tags and tags[start:end])
        for words, tags in zip(forms, given, strict=True)
        for start, end in pairwise(cut_points(words, MAX_WORDS))
    ]
    scored = supertagger.score(
        [words for words, _ in pieces],
        [tags for _, tags in pieces],
        beta if pos_beta is None else _SUMMED_BETA,
        structure=False,
    )
    flat_pos = chain.from_iterable(scored.pos)
    pos = Tagging.from_strings([list(islice(flat_pos, len(words))) for words in forms])
    likely = scored.distribution._replace(sentence_starts=pos.sentence_starts)
    if pos_beta is not None and scored.pos_scores:
        tags = distribution_within([scored.pos_scores.marginals(likely)], margin_of(pos_beta))
        pos = _tagging(tuple(scored.pos_scores.names), tags._replace(sentence_starts=pos.sentence_starts))
    return pos, _tagging(tuple(category.text for category in scored.tagset), likely)


def _tagging(names: tuple[str, ...], likely: TagDistribution) -> Tagging:
    return Tagging(names, likely.tags[likely.word_starts[:-1]], likely.sentence_starts, likely)
