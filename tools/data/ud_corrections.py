"""Correcting a teacher's labels by UD's gold annotation of the same text: its POS tags, and its attachments."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import conllu
import numpy as np

from ccgpipe.pipeline.model import Model
from ccgpipe.text.forms import model_forms
from ccgpipe.training.distillation.labelling import identity
from ccgpipe.training.distillation.reparsing import derivations, teacher_scores
from ccgpipe.training.neural.targets import CERTAIN, Targets
from tools.data.open_data import journal_tag

Gold = Mapping[str, conllu.TokenList]  # by each sentence's identity
Conventions = Mapping[str, str]  # from a word and its POS tag, with a space between, to the tag that UD gives it
_MAJORITY = 0.75
_SPREAD = 6  # shards; a habit of one document is no convention
_DIGITS = str.maketrans("123456789", "0" * 9)
# The dependents whose words are a constituent in CCGbank too.
_PHRASES = {"nsubj", "csubj", "obj", "iobj", "obl", "nmod", "advcl", "acl", "ccomp", "xcomp"}
_RULED_OUT_COST = 30.0  # nats


def _tree(gold: Gold, words: Sequence[str]) -> conllu.TokenList:
    return gold.get(identity(words), conllu.TokenList())


def _aligned(words: Sequence[str], sentence: conllu.TokenList) -> dict[int, int]:
    """For each of UD's words that is also one of ours, our place."""
    matcher = difflib.SequenceMatcher(None, words, model_forms([word["form"] for word in sentence]), autojunk=False)
    return {theirs + step: ours + step for ours, theirs, size in matcher.get_matching_blocks() for step in range(size)}


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def with_ud_tags(shard: Targets, gold: Gold) -> Targets:
    """The shard with UD's tags in place of the teacher's, wherever the tokens are the same."""
    retagged = list(map(list, shard.pos))
    for words, pos in zip(shard.words, retagged, strict=True):
        sentence = _tree(gold, words)
        for theirs, ours in _aligned(words, sentence).items():
            word, tag = sentence[theirs]["form"], sentence[theirs]["xpos"] or "_"
            if _is_word(word) or tag == "NFP":
                pos[ours] = journal_tag(word, tag)
    return shard._replace(pos=retagged)


def _uses(shard: Targets) -> Iterator[str]:
    pairs = zip(chain.from_iterable(shard.words), chain.from_iterable(shard.pos), strict=True)
    return (f"{word.translate(_DIGITS)} {tag}" for word, tag in pairs)


def ud_conventions(labelled: Sequence[Targets], retagged: Sequence[Targets]) -> Conventions:
    """The tags on which UD overrules the teacher, which has MASC's habits: `which` as WP, and a year as NN."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    spread: Counter[tuple[str, str]] = Counter()
    for before, after in zip(labelled, retagged, strict=True):
        pairs = list(zip(_uses(before), chain.from_iterable(after.pos), strict=True))
        spread.update(dict.fromkeys(pairs, 1))
        for use, theirs in pairs:
            votes[use][theirs] += 1
    return {
        use: theirs
        for (use, theirs), shards in spread.items()
        if not use.endswith(f" {theirs}") and shards >= _SPREAD and votes[use][theirs] >= _MAJORITY * votes[use].total()
    }


def in_conventions(shard: Targets, conventions: Conventions) -> Targets:
    """The shard with those tags changed."""
    uses = _uses(shard)
    return shard._replace(pos=[[conventions.get(next(uses), tag) for tag in tags] for tags in shard.pos])


class Phrase(NamedTuple):
    """An argument or a modifier in the gold tree, without the punctuation at its ends."""

    first: int
    last: int
    governor: int  # the word that it depends on


def ud_phrases(words: Sequence[str], sentence: conllu.TokenList) -> list[Phrase]:
    """The unbroken phrases of a gold tree, at our places."""
    places, below, phrases = _aligned(words, sentence), defaultdict[int, list[int]](list), []
    for place in range(len(sentence)):
        above = place + 1
        while above and sentence[place]["upos"] != "PUNCT":
            below[above - 1].append(place)
            above = sentence[above - 1]["head"]
    for head, members in below.items():
        marks = members[0], members[-1], sentence[head]["head"] - 1
        is_unbroken = sum(word["upos"] != "PUNCT" for word in sentence[members[0] : members[-1] + 1]) == len(members)
        if sentence[head]["deprel"].partition(":")[0] in _PHRASES and is_unbroken and set(marks) <= places.keys():
            phrases.append(Phrase(*map(places.__getitem__, marks)))
    return phrases


def ruled_out(words: Sequence[str], phrases: Sequence[Phrase]) -> np.ndarray:
    """Whether each span crosses a phrase, or joins two without their governor, as [first word, last word].

    Punctuation may fall on either side of a phrase's ends.
    """
    before = np.cumsum([0, *map(_is_word, words)])
    starts, ends = before[:-1, None], before[None, 1:]
    is_out, held = np.zeros((len(words), len(words)), bool), defaultdict[int, Any](int)
    for first, last, governor in phrases:
        start, end = before[first], before[last + 1]
        is_out |= (starts < start) & (start < ends) & (ends < end) | (start < starts) & (starts < end) & (end < ends)
        held[governor] += (starts <= start) & (end <= ends)
    for governor, count in held.items():
        is_out |= (count > 1) & ((before[governor] < starts) | (ends <= before[governor]))
    return is_out


def with_ud_attachments(shard: Targets, gold: Gold, teacher: Model) -> Targets:
    """The shard in which each derivation that the gold tree rules out gives way to the likeliest one that it allows.

    Such a sentence loses the teacher's probabilities, which were wrong. One with no better derivation stays as it is.
    """
    masks = [ruled_out(words, ud_phrases(words, _tree(gold, words))) for words in shard.words]
    scored = teacher_scores(shard)
    spans = [
        scores - np.float32(_RULED_OUT_COST) * mask for scores, mask in zip(scored.spans or (), masks, strict=True)
    ]
    found = Targets.of(shard.words, shard.pos, derivations(teacher, scored._replace(spans=spans)))

    def is_allowed(sentence: Targets, mask: np.ndarray) -> bool:
        return bool(sentence.head_probabilities[0, 0]) and CERTAIN not in sentence.spans[mask.ravel(), 0]

    choices = zip(shard.sentences(), found.sentences(), masks, strict=True)
    return Targets.joined([new if is_allowed(new, mask) > is_allowed(old, mask) else old for old, new, mask in choices])
