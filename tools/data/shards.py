"""The shards that the fast models learn from: the treebanks, and the accurate model's analyses of raw text."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.text.forms import model_forms
from ccgpipe.text.reading import sentences_in
from ccgpipe.training.distillation.labelling import identity, label, shards_of
from ccgpipe.training.neural.targets import SHARD_WORDS, Targets, treebank_shards
from tools.data import open_data, raw_text, sentence_data
from tools.data.construction_bank import building as bank
from tools.data.left_out import known_sentences

UD, RAW = "ud-train", raw_text.NAME
_BANK_SHARD_WORDS = 6000  # the bank is small and repetitive
_LONGEST_GOLD = 128
_MAJORITY = 0.75
_SPREAD = 6  # shards; a habit of one document is no convention
_DIGITS = str.maketrans("123456789", "0" * 9)
Conventions = Mapping[tuple[str, str], str]  # from a word and its POS tag to the tag that UD gives it


def gold_shards(name: str, gold: Sequence[Parse], folder: Path) -> list[Path]:
    """A treebank's shards, without its longest sentences."""
    size = _BANK_SHARD_WORDS if name == bank.NAME else SHARD_WORDS
    return treebank_shards([parse for parse in gold if len(parse.words) <= _LONGEST_GOLD], folder / name, size)


def ud_sentences() -> dict[str, list[tuple[str, str]]]:
    """The words of UD's training sentences, with the tags that people gave them, by each sentence's text."""
    paragraphs = chain.from_iterable(sentence_data.ud_paragraphs().values())
    return dict(chain.from_iterable(zip(part.sentences, part.tagged, strict=True) for part in paragraphs))


def with_ud_tags(paths: Sequence[Path], tagged: Iterable[Sequence[tuple[str, str]]], folder: Path) -> list[Path]:
    """The shards with UD's tags in place of the teacher's, wherever the tokens are the same."""
    by_identity = {identity(word for word, _ in sentence): sentence for sentence in tagged}
    for path in paths:
        shard = Targets.load(path)
        for words, pos in zip(shard.words, shard.pos, strict=True):
            gold = by_identity.get(identity(words), ())
            matcher = difflib.SequenceMatcher(None, words, model_forms([word for word, _ in gold]), autojunk=False)
            for ours, theirs, size in matcher.get_matching_blocks():
                for place, (word, tag) in enumerate(gold[theirs : theirs + size], ours):
                    if any(map(str.isalnum, word)) or tag == "NFP":
                        pos[place] = open_data.journal_tag(word, tag)
        shard.save(folder / f"ud-{path.name}")
    return [folder / f"ud-{path.name}" for path in paths]


def ud_conventions(labelled: Sequence[Path], retagged: Sequence[Path]) -> Conventions:
    """The tags on which UD overrules the teacher, which has MASC's habits: `which` as WP, and a year as NN."""
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    spread: Counter[tuple[str, str, str]] = Counter()
    for before, after in zip(map(Targets.load, labelled), map(Targets.load, retagged), strict=True):
        words, *tags = map(chain.from_iterable, (before.words, before.pos, after.pos))
        triples = list(zip((word.translate(_DIGITS) for word in words), *tags, strict=True))
        spread.update(set(triples))
        for word, ours, theirs in triples:
            votes[word, ours][theirs] += 1
    return {
        (word, ours): theirs
        for (word, ours, theirs), shards in spread.items()
        if ours != theirs and shards >= _SPREAD and votes[word, ours][theirs] >= _MAJORITY * votes[word, ours].total()
    }


def in_conventions(path: Path, conventions: Conventions) -> Path:
    """A copy of a shard, with those tags changed."""
    shard, copy = Targets.load(path), path.with_name(f"conventional-{path.name}")
    for words, pos in zip(shard.words, shard.pos, strict=True):
        pos[:] = [conventions.get((word.translate(_DIGITS), tag), tag) for word, tag in zip(words, pos, strict=True)]
    shard.save(copy)
    return copy


def all_shards(
    work: Path, treebanks: Mapping[str, Sequence[Parse]], raw_shards: int, left_out: Iterable[Path]
) -> dict[str, list[Path]]:
    """The shards of each kind. No text is labelled that is in MASC, a dev or test set, or the files `left_out`."""
    known = known_sentences(work / "treebank", left_out)
    teacher, ud, folder = Model("accurate"), ud_sentences(), work / "shards"
    ud_forms = (sentence.forms for sentence in sentences_in("\n".join(ud), "lines"))
    labelled = label(teacher, shards_of(ud_forms, known), folder)
    retagged = with_ud_tags(labelled, ud.values(), folder)
    shards = {name: gold_shards(name, gold, folder) for name, gold in treebanks.items()}
    shards[RAW] = label(teacher, islice(shards_of(raw_text.sentences(), known), raw_shards), folder)
    conventions = ud_conventions(labelled, retagged)
    return {kind: [in_conventions(path, conventions) for path in paths] for kind, paths in shards.items()} | {
        UD: retagged
    }
