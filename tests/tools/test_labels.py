import lzma
from itertools import combinations_with_replacement

import conllu
import numpy as np
import pytest

from ccgpipe.ccg.derivation import attachments
from ccgpipe.errors import InputError
from ccgpipe.pipeline.model import Model
from ccgpipe.training.distillation.labelling import identity, teacher_targets
from ccgpipe.training.distillation.reparsing import stored_parses
from ccgpipe.training.neural.targets import Targets
from tools.data.raw_text import RawText
from tools.data.ud_corrections import in_conventions, ruled_out, ud_phrases, with_ud_attachments, with_ud_tags

WORDS = ["She", "saw", "the", "man", "with", "the", "hat", "."]


def ud_tree(head_of_hat):
    heads = [2, 0, 4, 2, 7, 7, head_of_hat, 2]
    relations = ["nsubj", "root", "det", "obj", "case", "det", "obl" if head_of_hat == 2 else "nmod", "punct"]
    rows = zip(WORDS, heads, relations, strict=True)
    return conllu.TokenList(
        [
            {"form": w, "head": h, "deprel": r, "upos": "PUNCT" if r == "punct" else "X", "xpos": "FW"}
            for w, h, r in rows
        ]
    )


@pytest.fixture(scope="module")
def model():
    return Model()


def test_a_shard_comes_apart_and_together(sample):
    one, other = Targets.of_treebank(sample[:5]), Targets.of_treebank(sample[5:9])
    joined, whole = Targets.joined([*one.sentences(), *other.sentences()]), Targets.of_treebank(sample[:9])
    assert joined[:2] == whole[:2]
    assert np.array_equal(*(np.array(shard.tagset)[shard.categories[:, 0]] for shard in (joined, whole)))
    assert all(map(np.array_equal, joined[4:], whole[4:]))


def test_a_shard_gives_back_its_derivations(sample, model):
    shard = teacher_targets(model, [parse.words for parse in sample[:20]])
    parses = stored_parses(shard, model)
    assert [head for parse in parses for head in attachments(parse.tree)[0]] == shard.heads[:, 0].tolist()
    assert [str(tag) for parse in parses for tag in parse.categories] == [
        shard.tagset[n] for n in shard.categories[:, 0]
    ]


def test_phrases_are_the_subtrees_of_arguments_and_modifiers():
    assert sorted(ud_phrases(WORDS, ud_tree(2))) == [(0, 0, 1), (2, 3, 1), (4, 6, 1)]
    assert sorted(ud_phrases(WORDS, ud_tree(4))) == [(0, 0, 1), (2, 6, 1), (4, 6, 3)]


def test_the_spans_that_are_ruled_out_match_brute_force():
    words, phrases = list("a,bc(d)ef.g"), [(2, 5, 0), (3, 5, 2), (7, 7, 0), (8, 8, 10)]
    is_out = ruled_out(words, phrases)

    def inside(first, last):
        return {place for place in range(first, last + 1) if words[place].isalpha()}

    for span in combinations_with_replacement(range(len(words)), 2):
        ours, theirs = inside(*span), [(inside(first, last), governor) for first, last, governor in phrases]
        crosses = any(ours & other and not (ours <= other or other <= ours) for other, _ in theirs)
        orphans = [governor for other, governor in theirs if other <= ours and governor not in ours]
        assert is_out[span] == (crosses or len(set(orphans)) < len(orphans)), span


def test_ud_decides_an_attachment(model):
    shard = teacher_targets(model, [WORDS])
    on_verb, on_noun = (with_ud_attachments(shard, {identity(WORDS): ud_tree(head)}, model) for head in (2, 4))
    assert (on_verb.heads[4, 0], on_noun.heads[4, 0]) == (1, 3)
    # Only the one that was corrected loses the teacher's probabilities.
    assert sorted(bool(result.head_probabilities[0, 1]) for result in (on_verb, on_noun)) == [False, True]


def test_ud_tags_and_conventions_replace_the_teachers(model):
    shard = with_ud_tags(teacher_targets(model, [WORDS]), {identity(WORDS): ud_tree(2)})
    assert shard.pos == [["FW"] * 7 + ["."]]
    assert in_conventions(shard, {"the FW": "DT"}).pos[0][1:4] == ["FW", "DT", "FW"]


def test_any_folder_of_text_is_read_in_proportion(tmp_path, model):
    (tmp_path / "more").mkdir()
    (tmp_path / "cats.TXT").write_text("Cats sleep.\r\n" * 30, "utf-16")
    (tmp_path / "more" / "dogs.txt.xz").write_bytes(lzma.compress(b"Dogs growl.\n" * 10))
    firsts = [words[0] for words in RawText(tmp_path).sentences(model.splitter)]
    assert (len(firsts), firsts[:22].count("Dogs")) == (40, 5)


def test_unreadable_text_is_named(tmp_path):
    with pytest.raises(InputError, match="no text"):
        RawText(tmp_path)
    (tmp_path / "a.txt.xz").write_text("plain")
    with pytest.raises(InputError, match=r"a\.txt\.xz.*xz"):
        RawText(tmp_path).word_counts()
