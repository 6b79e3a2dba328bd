import os

import numpy as np
import pytest

from ccgpipe.kernels import table_cache
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.sentences import Batch
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import POS


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(table_cache, "cache_root", lambda: tmp_path)
    return tmp_path / "tables"


def value(cache, number):
    return cache("toy", lambda: {"numbers": np.full(999, number)})["numbers"]


def test_a_table_is_built_once_for_each_stage_and_cannot_be_changed():
    value(TableCache("a"), 1)[0] = value(TableCache("a"), 2)[0] = 9
    assert [value(cache, 3)[0] for cache in (TableCache("a"), TableCache("b"), NO_CACHE)] == [1, 3, 3]


@pytest.mark.parametrize("file", ["numbers.npy", "checksums.json"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old[:-9] + bytes(9)])
def test_a_damaged_table_is_built_again(root, file, damage):
    value(TableCache("a"), 1)
    [path] = root.rglob(file)
    path.write_bytes(damage(path.read_bytes()))
    assert [value(TableCache("a"), number)[0] for number in (2, 3)] == [2, 2]


def test_a_cache_that_cannot_be_written_is_done_without(root):
    root.touch()
    assert [value(TableCache("a"), number)[0] for number in (1, 2)] == [1, 2]


def test_the_cache_does_not_grow_for_ever(root, monkeypatch):
    monkeypatch.setattr(table_cache, "_KEPT_ENTRIES", 3)
    (root / "my-own").mkdir(parents=True)
    for key in "abcde":
        value(TableCache(key), 1)
    assert [value(TableCache(key), 2)[0] for key in "abcde"] == [1] * 5  # all are in use
    for entry in root.iterdir():
        os.utime(entry, (0, 0))
    value(TableCache("a"), 2), value(TableCache("e"), 2), value(TableCache("f"), 2)
    assert (root / "my-own").is_dir() and len(list(root.iterdir())) == 4 and value(TableCache("e"), 2)[0] == 1


def test_cached_tables_of_the_grammar_are_those_that_are_built():
    model = Model().parser.model
    built, cached = (Tables(model.grammar, model.seen, TableCache("a")) for _ in range(2))
    for tables in (built, cached):
        tables.add_pairs(np.array([5 << 32 | 7, 1 << 32 | 2]))
        tables.numbers([step.category.with_conj for step in model.seen[:50]])
    assert cached.steps == built.steps and cached.categories == built.categories
    assert list(map(cached.step_number, built.steps)) == list(map(built.step_number, built.steps))
    counts = (len(built.categories), len(built.steps), None, None, None)
    for one, other, count in zip(built.arrays, cached.arrays, counts, strict=True):
        assert np.array_equal(one[:count], other[:count])


def test_cached_attributes_of_words_are_those_that_are_worked_out():
    words, folder = (
        Batch([["The", "blorfed", "dogs", "ran", "1,234", "", "景"]], None, None),
        Model().stages["pos"].folder,
    )
    cached, plain = (Tagger.load(folder, POS, cache).reader.read(words) for cache in (TableCache("a"), NO_CACHE))
    assert all(map(np.array_equal, cached, plain))
