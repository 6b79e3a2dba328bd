import ast
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ccgpipe.kernels import table_cache
from ccgpipe.support.numpy_files import read_npz


def test_no_two_threads_parse_a_header_at_once(tmp_path, monkeypatch):
    """Some Pythons' `ast` fails when they do, but only if the garbage collector runs at the wrong moment."""
    parsing, overlaps, literal_eval = threading.Lock(), [], ast.literal_eval

    def watched(text):
        overlaps.append(parsing.locked())
        with parsing:
            time.sleep(0.002)
            return literal_eval(text)

    def load(_):
        for _ in range(3):  # the cache is cold at first
            arrays = table_cache.TableCache("key")("toy", lambda: read_npz(tmp_path / "toy.npz"))
        return arrays["numbers"].tolist()

    np.savez(tmp_path / "toy.npz", numbers=np.arange(3))
    monkeypatch.setattr(table_cache, "cache_root", lambda: tmp_path)
    monkeypatch.setattr(ast, "literal_eval", watched)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(load, range(8))) == [[0, 1, 2]] * 8
    assert overlaps and not any(overlaps)
