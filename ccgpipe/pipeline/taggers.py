"""Running a model's taggers over sentences, some of which may bring their own POS tags."""

from collections.abc import Hashable, Sequence

from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.sentences import Sentences, Tagging
from ccgpipe.text.sentence import Sentence


def pos_tags(model: Model, forms: Sentences, given: Sequence[Sequence[str] | None], beta: float | None) -> Tagging:
    if not any(given):
        return model.tagger("pos").tag(forms, beta=beta)
    untagged = [words for words, tags in zip(forms, given, strict=True) if not tags]
    found = iter(model.tagger("pos").tag(untagged).sentences() if untagged else ())
    return Tagging.from_strings([tags or next(found) for tags in given])


def tag_batch(
    model: Model,
    name: str,
    batch: Sequence[Sentence],
    beta: float | None = None,
    documents: Sequence[Hashable] | None = None,
) -> tuple[Tagging | None, Tagging]:
    """The POS tags, unless they are the task, and the named tagger's own."""
    tagger, forms = model.tagger(name), [sentence.forms for sentence in batch]
    pos = None if name == "pos" else pos_tags(model, forms, [sentence.pos for sentence in batch], tagger.pos_beta)
    return pos, tagger.tag(forms, pos, documents, beta)
