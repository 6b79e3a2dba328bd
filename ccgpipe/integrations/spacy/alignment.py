"""Our sentences and words, laid over spaCy's tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ccgpipe.result import Parse
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.sentence import Sentence
from ccgpipe.text.splitter import Splitter
from ccgpipe.ud.sentence import UdWord, ud_words
from ccgpipe.ud.words import Words, split_words

_PREFIXED = re.compile(r"(?:[^\W\d]+-)+(?=[^\W\d]+$)")  # the `re-` of `re-enter`, which is one word in UD


class Aligned(NamedTuple):
    """A spaCy token, with the word that speaks for it and the token that heads it. A root heads itself."""

    token: Token
    word: UdWord
    head: Token


def split_sentences(doc: Doc, splitter: Splitter, keeps_own: bool) -> Iterator[tuple[Span, Sentence | None]]:
    """The Doc's sentences, each with ours for the same text if that has any word.

    With `keeps_own`, our splitter decides only where the Doc does not say whether a sentence starts.
    """
    text = doc.text
    is_settled = keeps_own and (doc.has_annotation("DEP") or doc.has_annotation("SENT_START", require_complete=True))
    ours = {} if is_settled else {sentence.offset: sentence for sentence in sentences_in(text, "text", splitter)}
    first = min(ours, default=0)  # the first sentence takes any white space before it
    given = [token.is_sent_start if keeps_own else None for token in doc]
    starts = [t.i for t in doc[1:] if given[t.i] or (given[t.i] is None and t.idx in ours and t.idx > first)]
    for start, end in pairwise([0, *starts, len(doc)] if len(doc) else []):
        span = doc[start:end]
        typed = text[span.start_char : span.end_char]
        offset = span.start_char + len(typed) - len(typed.lstrip())
        if offset in ours and ours[offset].text == typed.strip():
            yield span, ours[offset]
        else:
            found = next(sentences_in(typed.replace("\n", " ").replace("\r", " "), "lines", splitter), None)
            placed = found and replace(found, text=text[span.start_char + found.offset :][: len(found.text)])
            yield span, placed and replace(placed, offset=span.start_char + placed.offset)


def align(span: Span, parse: Parse) -> list[Aligned]:
    """The sentence's tokens that hold any of our words. Of several words in one token, the highest speaks for it."""
    offset = parse.offset or 0
    tokens = [token for token in span if not token.is_space]
    starts = [token.idx - offset for token in tokens]
    words = ud_words(parse, _cut_at(split_words(parse), starts))
    holders = [tokens[max(bisect_right(starts, _stem_start(word)) - 1, 0)] for word in words]
    speakers: dict[int, UdWord] = {}
    for word, token in zip(words, holders, strict=True):
        if token.i not in speakers or _depth(word, words) < _depth(speakers[token.i], words):
            speakers[token.i] = word
    aligned = []
    for at, word in speakers.items():
        stem = span.doc[at]
        if word.start < stem.idx - offset < word.end:
            prefixes = tokens[bisect_left(starts, word.start) : bisect_left(starts, stem.idx - offset)]
            aligned += [Aligned(token, _prefix(token, word), stem) for token in prefixes if token.i not in speakers]
            word = word._replace(
                form=stem.text, lemma=word.lemma.split("-", word.form.count("-") - stem.text.count("-"))[-1]
            )
        aligned.append(Aligned(stem, word, holders[(word.head or word.id) - 1]))
    return aligned


def _stem_start(word: UdWord) -> int:
    prefixed = _PREFIXED.match(word.form)
    return word.start + (prefixed.end() if prefixed else 0)


def _prefix(token: Token, word: UdWord) -> UdWord:
    """A prefix of the word, or its hyphen, as a word that depends on the stem."""
    upos, xpos, relation = ("PUNCT", "HYPH", "punct") if token.is_punct else ("X", "AFX", "compound")
    return word._replace(
        form=token.text, lemma=token.lower_, upos=upos, xpos=xpos, feats="_", head=word.id, deprel=relation
    )


def _cut_at(words: Words, cuts: Sequence[int]) -> Words:
    """The words, cut again wherever one of spaCy's tokens starts. A prefix is not cut off: `re` would be a verb."""
    pieces = Words(words.text, [], [], [])
    for (start, end), token in zip(words.spans, words.tokens, strict=True):
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        if inside and (prefixed := _PREFIXED.match(words.text, start, end)):
            inside = [cut for cut in inside if cut > prefixed.end()]
        for first, last in pairwise([start, *inside, end]):
            pieces.forms.append(words.text[first:last])
            pieces.spans.append((first, last))
            pieces.tokens.append(token)
    return pieces


def _depth(word: UdWord, words: Sequence[UdWord]) -> int:
    depth = 0
    while word.head:
        word, depth = words[word.head - 1], depth + 1
    return depth
