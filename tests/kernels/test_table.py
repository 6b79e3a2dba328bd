import numpy as np
import pytest

from ccgpipe.kernels.table import NO_KEY, HashTable


@pytest.mark.parametrize(("key", "value", "default"), [(np.int64, np.int64, -1), (np.uint32, np.float32, 0)])
def test_the_table_agrees_with_a_dict_as_it_grows(key, value, default):
    rng = np.random.default_rng(0)
    keys = np.unique(rng.integers(np.iinfo(key).min, np.iinfo(key).max, 3000, key))
    table, expected = HashTable(key, value, default), {}
    for added in np.split(rng.permutation(keys)[:2000], [0, 1, 2, 40, 41, 900]):
        values = rng.integers(1, 1000, len(added))
        table.add(added, values)
        expected.update(zip(added.tolist(), values.tolist(), strict=True))
        wanted = np.append(keys, key(NO_KEY))
        assert table.values(wanted, value).tolist() == [expected.get(each, default) for each in wanted.tolist()]
