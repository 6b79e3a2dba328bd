import random

import numpy as np
import pytest

from ccgpipe.errors import InputError
from ccgpipe.maxent import Settings, estimate, read_events

CLEAN = "2\n3 2 0 1 2 0.5\n1 0\n1\n2 1 1 4\n"


def read(tmp_path, text):
    path = tmp_path / "train.events"
    path.write_bytes(text.encode())
    return read_events(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.strip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n\n  ").replace(" 2 ", "\t2\u00a0"),
        "&header\n contexts = 2\n/\n" + CLEAN,
        "&HEADER contexts=2 /\n" + CLEAN,
        "0\n" + CLEAN,
        CLEAN.replace("3 2 0 1 2 0.5", "3.0 3 2 5e-1 0 .5 0 .5"),
    ],
)
def test_every_spelling_gives_the_same_events(tmp_path, text):
    events = read(tmp_path, text)
    assert events.features.toarray().tolist() == [[1, 0, 0.5], [0, 0, 0], [0, 4, 0]]
    assert (events.frequencies.tolist(), events.context_sizes.tolist()) == ([3, 1, 2], [2, 1])


def test_what_nltk_writes_is_read(tmp_path):
    from nltk.classify.maxent import BinaryMaxentFeatureEncoding
    from nltk.classify.tadm import write_tadm_file

    examples = [({"word": "run"}, "verb")] * 3 + [({"word": "run"}, "noun")]
    with open(tmp_path / "nltk.events", "w") as file:
        write_tadm_file(examples, BinaryMaxentFeatureEncoding.train(examples, labels=["verb", "noun"]), file)
    events = read_events(tmp_path / "nltk.events")
    np.testing.assert_allclose(events.probabilities(estimate(events).weights)[:2], [0.75, 0.25], atol=1e-4)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Dogs chase cars.\n", 1, "TADM event file"),
        ("1\n1 0\n1 0\n", 3, "number of events"),
        ("1\n1 0\n3\n1 0\n", 3, "promises 3 events but has 1"),
        ("2\n1 0\n1\n1 0\n", 1, "promises 2 events but has 1"),
        ("1\n1 2 0 1\n", 2, "promises 2 pairs, but 2 numbers follow"),
        ("1\n1 1 0 0,5\n", 2, "'0,5' is not a number"),
        ("1\n1,1,0,1\n", 2, "'1,1,0,1' is not a number"),
        ("1\n1 1 0.5 1\n", 2, "'0.5' is not a whole number"),
        ("1\n0.5\n", 2, "expected an event"),
        ("1\n-1 0\n", 2, "frequency"),
        ("1\nnan 0\n", 2, "frequency"),
        ("3\n1 1 0 1\n1 0\n1 1 0 inf\n", 4, "finite"),
        ("2\n1 0\n1 1 -1 1\n", 3, "feature numbers run from 0"),
        ("1\n1 1 20000000 1\n", 2, "feature numbers run from 0"),
        ("1\n1 1 99999999999999999999 1\n", 2, "feature numbers run from 0"),
        ("\n&header\n1\n1 0\n", 2, "no closing /"),
        ("", None, "no event"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, text)
    assert (refusal.value.path.name, refusal.value.line) == ("train.events", line)


def test_iterative_scaling_names_the_line_of_a_negative_value(tmp_path):
    events = read(tmp_path, "2\n1 1 0 1\n2 1 0 -1\n")
    assert estimate(events).converged
    with pytest.raises(InputError, match=r"train\.events, line 3: iterative scaling"):
        estimate(events.with_cutoff(1), Settings("gis"))


def test_a_damaged_file_is_read_or_refused_by_name(tmp_path):
    rng, refused = random.Random(0), 0
    for _ in range(300):
        position = rng.randrange(len(CLEAN))
        scrap = rng.choice(["", "\n", " ", "-", "9", "e", ".", "²", "/", "&header ", "9" * 5000])
        try:
            events = read(tmp_path, CLEAN[:position] + scrap + CLEAN[position + rng.randrange(3) :])
            assert events.context_sizes.sum() == events.features.shape[0]
        except InputError as error:
            assert error.path.name == "train.events"
            refused += 1
    assert 0 < refused < 300
