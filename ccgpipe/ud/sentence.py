"""A parse as a sentence of Universal Dependencies."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import BACKWARD, Category
from ccgpipe.errors import ModelError
from ccgpipe.result.parse import Parse, dependency_fields
from ccgpipe.storage.manifest import EMBEDDED, read_manifest
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.pieces import cut_points
from ccgpipe.ud.enhanced import Edge, Filler, Tree, enhance
from ccgpipe.ud.extraction import attach_at_gaps
from ccgpipe.ud.guide import GUIDE, describe
from ccgpipe.ud.model import STAGE, Tag, UdModel
from ccgpipe.ud.words import NO_TOKEN, Words, split_words

_LONGEST_PIECE = 250  # words; the search for a tree takes cubic time
_EXTERNAL_POS = {"advmod": "ADV", "case": "ADP", "mark": "SCONJ", "cc": "CCONJ", "obj": "PRON", "iobj": "PRON"}


class UdWord(NamedTuple):
    """A word with the columns of CoNLL-U. `id` and `head` count from 1, and the root's head is 0.

    `start` and `end` index the parse's text. `token` is the index of the parse's token that holds the word, and is
    None for a bullet or another mark of layout.
    """

    id: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    deprel: str
    deps: list[Edge]
    start: int
    end: int
    token: int | None


@cache
def embedded_model() -> UdModel:
    """The one UD model, which serves every parsing model."""
    stage = read_manifest(EMBEDDED).get(STAGE)
    if stage is None:
        raise ModelError(f"{EMBEDDED}: the default model has lost its stage {STAGE!r}")
    stage.verify()
    return UdModel.load(stage.folder)


def ud_words(parse: Parse, words: Words | None = None) -> list[UdWord]:
    """The parse's words in UD. `words` may cut its tokens in another way than UD does."""
    words, model = words or split_words(parse), embedded_model()
    heads, relations, tags = _basic_tree(describe(parse, words), words.forms, model)
    upos, xpos, feats = zip(*tags, strict=True)
    lemmas = _lemmas(parse, words, xpos)
    names = [form if tag.upos == "VERB" else lemma for form, lemma, tag in zip(words.forms, lemmas, tags, strict=True)]
    tree = Tree(["", *names], [Tag("", "", ""), *tags], [0, *heads], ["", *relations])
    fillers = partial(_fillers, parse, words.tokens, heads)
    attach_at_gaps(tree, fillers)
    graph = enhance(tree, fillers, model.case_labels)[1:]
    heads, relations = tree.heads[1:], tree.relations[1:]
    if "fixed" in relations:
        feats = _with_external_pos(feats, heads, relations)
    tokens = [None if token == NO_TOKEN else token for token in words.tokens]
    columns = (words.forms, lemmas, upos, xpos, feats, heads, relations, graph, *zip(*words.spans, strict=True), tokens)
    return list(map(tuple.__new__, repeat(UdWord), zip(range(1, len(heads) + 1), *columns, strict=True)))


def _basic_tree(attributes: np.ndarray, forms: Sequence[str], model: UdModel) -> tuple[list[int], list[str], list[Tag]]:
    """Heads, relations and tags. The later pieces of a very long sentence hang on the first."""
    if len(forms) <= _LONGEST_PIECE:
        return model.analyse(attributes)
    heads, relations, tags, root = list[int](), list[str](), list[Tag](), 0
    for start, end in pairwise(cut_points(forms, _LONGEST_PIECE)):
        piece = attributes[start:end].copy()
        guide = piece[:, GUIDE] - start
        piece[:, GUIDE] = np.where((guide > 0) & (guide <= len(piece)), guide, 0)
        for head, relation, tag in zip(*model.analyse(piece), strict=True):
            heads.append(head + start if head else root)
            relations.append(relation if head or not root else "punct" if tag.upos == "PUNCT" else "parataxis")
            tags.append(tag)
        root = heads.index(0) + 1
    return heads, relations, tags


def _with_external_pos(feats: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> tuple[str, ...]:
    """The features, with `ExtPos` on the first word of each fixed phrase: `of course` is an adverb."""
    marked = list(feats)
    for first in {head - 1 for head, relation in zip(heads, relations, strict=True) if relation == "fixed"}:
        if pos := _EXTERNAL_POS.get(relations[first]):
            marked[first] = "|".join(sorted({*feats[first].split("|"), f"ExtPos={pos}"} - {"_"}, key=str.lower))
    return tuple(marked)


@lru_cache(maxsize=1 << 16)
def _usual_lemma(form: str, xpos: str) -> str:
    return embedded_model().lemmas.get(f"{form} {xpos}") or lemmatise(form, xpos)


def _lemmas(parse: Parse, words: Words, xpos: Sequence[str]) -> list[str]:
    lemmas = list(map(_usual_lemma, words.forms, xpos))
    for at, (form, token) in enumerate(zip(words.forms, words.tokens, strict=True) if parse.own_lemmas else ()):
        lemmas[at] = (parse.own_lemmas or {}).get((form, parse.pos[token]), lemmas[at])
    return lemmas


def _fillers(parse: Parse, tokens: Sequence[int], heads: Sequence[int], wanted: Collection[int]) -> list[Filler]:
    """The dependencies of the wanted words on noun phrases, between the words that head the parse's tokens."""
    word_of: Mapping[int, int] | range = range(1, len(tokens) + 1)
    if len(tokens) > len(parse.words):
        pairs = enumerate(zip(tokens, heads, strict=True), 1)
        word_of = {token: word for word, (token, head) in pairs if not head or tokens[head - 1] != token}
    return [
        Filler(word_of[head], word_of[argument], is_subject)
        for head, category, slot, argument, _, _ in dependency_fields(parse)
        if word_of[head] in wanted and (is_subject := _is_subject(category, slot)) is not None
    ]


@lru_cache(maxsize=1 << 12)
def _is_subject(category: Category, slot: int) -> bool | None:
    """Whether a slot is for a subject or an object. It is None if it is for neither."""
    functors = list(category.spine())
    if slot > len(functors) or (functor := functors[-slot]).argument.name != "NP":
        return None
    if functor.slash != BACKWARD:
        return False
    return True if slot == 1 and category.target.name == "S" and category.target.feature else None
