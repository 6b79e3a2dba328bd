"""Noun chunks from Universal Dependencies. spaCy's own rule for English knows only the labels of its own parsers."""

from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc, Span

from ccgpipe.ud.sentence import embedded_model

Chunk = tuple[int, int, int]  # start, end and label
_INSIDE = frozenset(["det", "det:predet", "amod", "compound", "nummod", "nmod:poss", "nmod:desc"])


class NounChunker:
    """A vocabulary's `get_noun_chunks`. A Doc with a label that we never give is left to the `earlier` one."""

    def __init__(self, earlier: Callable[[Doc | Span], Iterable[Chunk]] | None) -> None:
        self._earlier = earlier

    def __call__(self, doclike: Doc | Span) -> Iterable[Chunk]:
        ours = {"ROOT", "dep", *embedded_model().labels.relations}
        if self._earlier and any(token.dep_ not in ours for token in doclike.doc):
            return self._earlier(doclike)
        return _chunks(doclike)


def _chunks(doclike: Doc | Span) -> Iterator[Chunk]:
    """Each noun or pronoun that is no part of another's chunk, with what modifies it from the left."""
    label, chunks = doclike.doc.vocab.strings.add("NP"), list[Chunk]()
    for token in doclike:
        if token.pos_ in ("NOUN", "PROPN", "PRON") and token.dep_ not in _INSIDE and token.dep_ != "flat":
            start = min((child.left_edge.i for child in token.lefts if child.dep_ in _INSIDE), default=token.i)
            end = max((child.i for child in token.rights if child.dep_ == "flat"), default=token.i) + 1
            while chunks and chunks[-1][0] >= start:
                chunks.pop()
            if not chunks or chunks[-1][1] <= start:
                chunks.append((start, end, label))
    return (chunk for chunk in chunks if doclike[0].i <= chunk[0] and chunk[1] <= doclike[-1].i + 1)
