from random import Random

import pytest

from ccgpipe.text.gaps import KINDS
from ccgpipe.text.lexicon import learn_lexicon
from ccgpipe.text.splitter import Splitter
from ccgpipe.training.augmentation import augmented_copies
from ccgpipe.training.splitter import SplitterTraining, train_splitter


@pytest.fixture(scope="module")
def corpus(sample):
    sentences = [parse.text.replace(" .", ".").replace(" ,", ",").replace(" ?", "?") for parse in sample]
    lexicon = learn_lexicon([list(zip(parse.words, parse.pos, strict=True)) for parse in sample] * 3)
    return [sentences[first : first + 3] for first in range(0, len(sentences), 3)], lexicon


def test_augmentation_makes_each_fault(corpus):
    copies = ["".join(typed) for seed in range(200) for typed in augmented_copies(*corpus, Random(seed))]
    for fault in (".The", "-\n", "p.m. ", "U.S. ", '?" ', ":)"):
        assert any(fault in text for text in copies), fault


@pytest.mark.parametrize("is_end", [True, False])
def test_a_convention_is_learnt_and_stored(corpus, tmp_path, is_end):
    paragraphs, lexicon = corpus
    letters = [["Hello Ann,", first] if is_end else [f"Hello Ann, {first}"] for first, *_ in paragraphs]
    train_splitter(letters, paragraphs, lexicon, SplitterTraining(copies=4)).save(tmp_path)
    splitter = Splitter.load(tmp_path)
    assert splitter.boundaries.lexicon == lexicon and all(splitter.boundaries.weights[kind] for kind in KINDS)
    assert list(splitter.ends("Hello Ann, The bus is late.")) == [10, 27][not is_end :]
