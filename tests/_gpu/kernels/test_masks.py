import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.kernels import compress
from support import assert_same, sample


def waits_of(action):
    with xp.profile() as profile:
        action()
    return sum(row.calls for row in profile.rows if row.kind == "download")


@pytest.mark.parametrize("is_deferred", [False, True])
def test_a_mask_is_counted_once(rng, is_deferred):
    data, other = sample(rng, (50, 60), "int32"), sample(rng, (50, 60), "int32")
    x, y = xp.asarray(data), xp.asarray(other)
    mask = y > 0 if is_deferred else xp.asarray(other > 0)
    assert waits_of(lambda: x.__setitem__(mask, x[mask] + y[mask])) == 1
    assert_same(x, np.where(other > 0, data + other, data))


WRITES = {
    "an element": lambda ns, mask: mask.__setitem__(3, ~mask[3]),
    "a view": lambda ns, mask: mask[::2].fill(True),
    "bytes": lambda ns, mask: mask.view(np.uint8).__setitem__(slice(9), 0),
    "an operator": lambda ns, mask: mask.__ixor__(True),
    "an operator on a view": lambda ns, mask: mask[5:].__ixor__(True),
    "out": lambda ns, mask: ns.logical_not(mask, out=mask),
    "itself": lambda ns, mask: mask.__setitem__(mask, False),
    "itself, by values": lambda ns, mask: mask.__setitem__(mask, ns.arange(int(mask.sum())) % 2 == 0),
    "indices": lambda ns, mask: mask.__setitem__(ns.arange(20), True),
    "at": lambda ns, mask: ns.logical_or.at(mask, ns.arange(20), True),
    "a sort": lambda ns, mask: mask.sort(),
}


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("is_deferred", [False, True])
def test_a_mask_is_counted_again_after_a_write(rng, write, is_deferred):
    data = sample(rng, 100, "int32")
    x, truths = xp.asarray(data), data > 0
    mask = x > 0 if is_deferred else xp.asarray(truths)
    for _ in range(2):
        assert_same(x[mask], data[truths])
        WRITES[write](xp, mask)
        WRITES[write](np, truths)
    assert_same(x[mask], data[truths])


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("part", [slice(None), slice(40)], ids=["whole", "within a piece"])
def test_a_mask_in_pieces_is_counted_again_after_a_write(rng, write, part):
    data = sample(rng, 1200, "int32")
    with xp.config(largest_piece=1024, placement="gpu"):
        x, truths = xp.asarray(data), data > 0
        mask = xp.asarray(truths)
        for _ in range(2):
            assert_same(x[part][mask[part]], data[part][truths[part]])
            assert_same(xp.nonzero(mask[part])[0], np.nonzero(truths[part])[0])
            WRITES[write](xp, mask)
            WRITES[write](np, truths)


def test_a_mask_that_takes_values_in_pieces_is_counted_again():
    with xp.config(largest_piece=1024, placement="gpu"):
        mask, values = xp.asarray(np.ones(600, bool)), np.arange(600, dtype="int32") % 3
        mask[mask] = xp.asarray(values)
        assert_same(mask[mask], np.ones(400, bool))


def test_views_of_one_array_are_other_masks(rng):
    truths = sample(rng, (8, 8), "bool")
    mask = xp.asarray(truths)
    for view in (lambda m: m[0], lambda m: m[1], lambda m: m[:, 1], lambda m: m[:4, 1], lambda m: m, lambda m: m.T):
        assert_same(xp.nonzero(view(mask))[0], np.nonzero(view(truths))[0])


@pytest.mark.parametrize("few_tiles", [2, 2048])
def test_tiles_are_added_up_by_their_readers_or_beforehand(rng, monkeypatch, few_tiles):
    monkeypatch.setattr(compress, "_FEW_TILES", few_tiles)
    truths = rng.random((2, 3, 2, 5, 4, 3, 50)) < 0.3
    for found, expected in zip(xp.nonzero(xp.asarray(truths)), np.nonzero(truths), strict=True):
        assert_same(found, expected)


@pytest.mark.parametrize("dtype", ["int8", "complex64"])
@pytest.mark.parametrize("window", [..., np.s_[::-1, ::-2], np.s_[:, 1:]])
def test_values_go_where_a_mask_holds(each_executor, rng, dtype, window):
    data = sample(rng, (90, 102), dtype)
    x, truths = xp.asarray(data), rng.random(data[window].shape) < 0.4
    mask, count = xp.asarray(truths), np.count_nonzero(truths)
    x[window][mask] = x.ravel()[:count]
    data[window][truths] = data.ravel()[:count].copy()
    assert_same(x, data)
    with pytest.raises(ValueError, match="shape mismatch"):
        x[window][mask] = xp.ones(count + 1, dtype=dtype)
    x[x != x] = xp.ones(0, dtype=dtype)
    assert_same(x, data)


@pytest.mark.parametrize("dtype", ["uint8", "float64"])
def test_sparse_and_dense_tiles_in_one_mask(rng, dtype):
    data = sample(rng, (5, 8200), dtype)
    truths = rng.random(data.shape) < np.array([[0.01], [0.9], [0], [0.06], [0.07]])
    x, mask = xp.asarray(data), xp.asarray(truths)
    assert_same(xp.stack(xp.nonzero(mask)), np.stack(np.nonzero(truths)))
    x[mask] = x[mask][::-1]
    data[truths] = data[truths][::-1]
    assert_same(x, data)
