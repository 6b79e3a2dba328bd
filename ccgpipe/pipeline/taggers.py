"""Running a model's taggers over sentences, some of which may bring their own POS tags."""

from collections.abc import Hashable, Sequence

from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.sentences import Sentences, Tagging, completed_pos
from ccgpipe.tagging.tagger import check_beta
from ccgpipe.text.sentence import Sentence


def pos_tags(model: Model, forms: Sentences, given: Sequence[Sequence[str] | None], beta: float | None) -> Tagging:
    """The given tags, and the model's for the other words."""

    def tag(untagged: Sentences, known: Sentences | None) -> Tagging:
        if model.tags_jointly:
            return Tagging.from_strings(model.supertagger.score(untagged, [None] * len(untagged), 1.0).pos)
        return model.tagger("pos").tag(untagged, beta=beta, given=known)

    return completed_pos(forms, given, tag)


def tag_batch(
    model: Model,
    name: str,
    batch: Sequence[Sentence],
    beta: float | None = None,
    documents: Sequence[Hashable] | None = None,
) -> tuple[Tagging | None, Tagging]:
    """The POS tags, unless they are the task, and the named tagger's own."""
    forms, given = [sentence.forms for sentence in batch], [sentence.pos for sentence in batch]
    check_beta(beta)
    if name == "pos":
        return None, pos_tags(model, forms, [None] * len(batch), beta)
    if name == "super" and model.tags_jointly:
        scored = model.supertagger.score(forms, given, 1.0 if beta is None else beta)
        likely, names = scored.distribution, tuple(category.text for category in scored.tagset)
        best = likely.tags[likely.word_starts[:-1]]
        return Tagging.from_strings(scored.pos), Tagging(names, best, likely.sentence_starts, likely)
    tagger = model.tagger(name)
    tagger.check_pos(given)
    pos = pos_tags(model, forms, given, tagger.pos_beta)
    return pos, tagger.tag(forms, pos, documents, beta)
