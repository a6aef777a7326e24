"""Indexing with masks and integer arrays, to get and to set, against NumPy."""

import numpy as np
import pandas as pd
import pytest

import greed_array as xp
from greed_array._core.device import Crossover
from greed_array._gpu.kernels import scatter as planner
from support import INTEGERS, assert_same, counting, host, sample

# One of each width, since moving an element depends on nothing else.
WIDTHS = ["uint8", "int16", "float32", "int64", "complex128"]


def ours(key):
    """The key with its NumPy arrays on the device."""
    if isinstance(key, tuple):
        return tuple(map(ours, key))
    return xp.asarray(key) if isinstance(key, np.ndarray) else key


def check_both_ways(data, key, value, own_key=None, view=lambda x: x):
    """Gets, then sets. The whole of `data` is compared, so a stray write outside the view shows."""
    own_key = ours(key) if own_key is None else own_key
    x, want = xp.asarray(data), data.copy()
    assert_same(view(x)[own_key], view(data)[key])
    view(x)[own_key] = ours(value)
    view(want)[key] = value
    assert_same(x, want)


def random_key(rng, shape):
    """Any mixture of NumPy's kinds of index. Now and then it does not fit `shape`."""
    batch = tuple(rng.integers(1, 4, rng.integers(1, 3))) if rng.random() < 0.95 else (0,)
    items, axis = [], 0
    while axis < len(shape) and rng.random() < 0.9:
        kind, extent = rng.choice(list("aaammiss:n.b")), shape[axis]
        taken = 1
        if kind == "a":
            own = [each if rng.random() < 0.8 else 1 for each in batch][rng.integers(3) // 2 :]
            item = rng.integers(-extent, max(extent, 1), own)
        elif kind == "m":
            taken = min(rng.integers(1, 3), len(shape) - axis)
            item = rng.random(shape[axis : axis + taken]) < 0.5
        elif kind == "i":
            item = int(rng.integers(-extent, max(extent, 1)))
        elif kind == "s":
            item = slice(rng.choice([None, 1, -2]), None, rng.choice([None, 2, -1]))
        elif kind == ".":
            item, taken = ..., rng.integers(len(shape) - axis + 1)
        elif kind == ":":
            item = slice(None)
        else:
            item, taken = None if kind == "n" else np.asarray(rng.random() < 0.8), 0
        items.append(item)
        axis += taken
    return tuple(items)


def check_random_key(seed, dtype):
    rng = np.random.default_rng(seed)
    shape = tuple(rng.choice([0, 1, 2, 3, 4, 5], rng.integers(1, 5), p=[0.02, 0.1, 0.22, 0.22, 0.22, 0.22]))
    data = sample(rng, shape, dtype)
    view = [lambda x: x, lambda x: x.T, lambda x: x[::-1], lambda x: x[..., 1:]][rng.integers(4)]
    key = random_key(rng, view(data).shape)
    # Arrays come from the device, from NumPy and as lists.
    forms = [ours, ours, lambda item: item, lambda item: item.tolist() if item.size else item]
    own_key = tuple(forms[rng.integers(4)](item) if isinstance(item, np.ndarray) else item for item in key)
    try:
        result = view(data)[key]
    except IndexError:
        with pytest.raises(IndexError):
            xp.synchronize(view(xp.asarray(data))[own_key])
        return
    spread = [extent if rng.random() < 0.8 else 1 for extent in result.shape][rng.integers(4) // 3 :]
    value = sample(rng, spread, dtype) if rng.random() < 0.8 else 7
    check_both_ways(data, key, value, own_key, view)


def test_random_keys_on_the_gpu():
    for seed in range(30):
        check_random_key(seed, "int16" if seed % 5 == 0 else "float32")


@pytest.mark.uses_host
def test_random_keys_on_the_host():
    with xp.config(device="cpu"):
        for seed in range(600):
            check_random_key(seed, WIDTHS[seed % 5])


@pytest.mark.uses_host
def test_random_keys_that_cross_between_host_and_gpu(monkeypatch):
    monkeypatch.setattr(xp.__array_namespace_info__().default_device(), "_crossover", Crossover(elements=8, work=30))
    with xp.config(placement="auto"):
        for seed in range(25):
            check_random_key(seed, "float32")


ROWS, COLUMN = np.array([2, 0, -1]), np.array([[1], [3]])
MASK = np.array([True, False, True, True])


@pytest.mark.parametrize(
    "key",
    [
        np.s_[..., ROWS],
        np.s_[..., MASK],
        np.s_[ROWS, :, ROWS],
        np.s_[1, :, ROWS],
        np.s_[:, ROWS, ..., ROWS],
        np.s_[:, COLUMN, ROWS],
        np.s_[MASK, None, ROWS],
        np.s_[:, np.outer(MASK, MASK)],
        np.s_[np.array(2), 1:],
        np.s_[True],
        np.s_[False, 1],
    ],
    ids=lambda key: " ".join(str(key).split()),
)
def test_mixed_forms(each_executor, rng, key):
    data = sample(rng, (4, 4, 4), "float32")
    check_both_ways(data, key, sample(rng, data[key].shape, "float32"))


@pytest.mark.parametrize("dtype", [*WIDTHS, "bool", "float64", "complex64"])
def test_elements_move_bit_for_bit(each_executor, rng, dtype):
    data = sample(rng, 301, dtype)
    if data.dtype.kind in "fc":
        data.real[:4] = np.nan, -0.0, np.inf, np.finfo(dtype).smallest_subnormal
    index = rng.permutation(301)
    assert host(xp.asarray(data)[xp.asarray(index)]).tobytes() == data[index].tobytes()
    x = xp.asarray(data[index])
    x[xp.asarray(index)] = xp.asarray(data[index])
    assert host(x).tobytes() == data.tobytes()


@pytest.mark.parametrize("dtype", INTEGERS)
def test_every_dtype_of_index(each_executor, rng, dtype):
    index = np.array([0, 127, 5, 199 if dtype[0] == "u" else -128], dtype)
    check_both_ways(sample(rng, 200, "float32"), index, 3.0)


def test_indices_as_users_bring_them(each_executor, rng):
    data = sample(rng, (5, 4), "float32")
    for key in [[3, 1], [], [[0], [2]], range(3), np.array([4, 0, 2], ">i2")[::-1], [True, False] * 2 + [True]]:
        check_both_ways(data, key, 1.5, own_key=key)
    check_both_ways(data, [1, 4], [1, 2, 3, 4], own_key=pd.Series([1, 4], index=[7, 3]))
    check_both_ways(data, [1, 4], pd.Series([1.0, 2, 3, 4]), own_key=[xp.asarray(1), xp.asarray(4)])
    check_both_ways(data, np.s_[1:3, (0, 2)], 0, own_key=np.s_[xp.asarray(1) : xp.asarray(3), (0, 2)])


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_rows_of_every_alignment(rng, dtype):
    index = rng.integers(-40, 40, 50)
    data = sample(rng, (40, 48), dtype)
    x, rows = xp.asarray(data), xp.asarray(index)
    for start, stop in [(0, 48), (0, 32), (8, 16), (4, 8), (2, 44), (1, 17), (0, 7), (5, 6)]:
        assert_same(x[:, start:stop][rows], data[:, start:stop][index])
    assert_same(x[::-1][rows], data[::-1][index])
    assert_same(xp.reshape(x, (40, 3, 16))[:, ::-2][rows], data.reshape(40, 3, 16)[:, ::-2][index])


@pytest.mark.parametrize("dtype", WIDTHS)
def test_counts_on_both_sides_of_each_workgroup(rng, dtype):
    data = sample(rng, 5000, dtype)
    for count in [2, 3, 4, 5, 255, 257, 511, 513, 1023, 1024, 1025, 70_001]:
        check_both_ways(data, rng.integers(-5000, 5000, count), sample(rng, count, dtype))


def test_computed_indices_and_values_fuse(rng):
    data, angles = sample(rng, 100, "float32"), sample(rng, 1500, "float32")
    x, a = xp.asarray(data), xp.asarray(angles)
    with counting() as change:
        result = x[xp.astype(xp.sin(xp.exp(a)) * 99, xp.int32)]
    assert (change.dispatches, change.bytes_downloaded) == (1, 0)
    waves = host(xp.sin(xp.exp(a)))
    index = (waves * 99).astype(np.int32)
    assert_same(result, data[index])
    x[index], data[index] = xp.sin(xp.exp(a)), waves
    assert_same(x, data)


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
def test_the_last_of_repeated_indices_wins(each_executor, rng, dtype):
    count = 20_000
    # A table with a slot for each element, and one that is hashed.
    for size in [3, planner._DIRECT_SLOTS * count, planner._DIRECT_SLOTS * count + 1]:
        index = rng.choice(rng.integers(-size, size, 3000), count)
        values = sample(rng, count, dtype)
        want, x = np.zeros(size, dtype), xp.zeros(size, dtype=dtype)
        for position, value in zip(index, values):
            want[position] = value
        x[xp.asarray(index)] = xp.asarray(values)
        assert_same(x, want)


def test_last_means_last_in_row_major_order(each_executor):
    index, values = np.array([[0, 1], [1, 0], [2, 0]]), np.arange(6.0).reshape(3, 2)
    x = xp.zeros(9, dtype=xp.float64)
    x[::-3][xp.asarray(index).T] = xp.asarray(values).T
    assert_same(x[::-3], [5.0, 1.0, 4.0])
    x[xp.asarray([4, 4, 3])[::-1]] = xp.asarray(values[:, 0])[::-1]
    assert_same(x[3:5], [4.0, 0.0])


def test_repeated_rows_are_replaced_whole(each_executor, rng):
    index = rng.integers(0, 6, 500)
    check_both_ways(sample(rng, (6, 33), "int16"), index, sample(rng, (500, 33), "int16"))


def test_an_overlapping_assignment_reads_the_old_values(each_executor, rng):
    order = rng.permutation(3000)
    x = xp.asarray(order)
    x[x] = x[::-1]
    want = order.copy()
    want[order] = order[::-1]
    assert_same(x, want)
    x[xp.asarray(order)] = x + 1
    want[order] = want + 1
    assert_same(x, want)

    flags = rng.random(3000) < 0.5
    mask = xp.asarray(flags)
    mask[mask[::-1]] = False
    assert_same(mask, flags & ~flags[::-1])

    rows = sample(rng, (3000, 2), "float32")
    y = xp.asarray(rows)
    y[xp.asarray(flags)] = y[0, ::-1]
    assert_same(y, np.where(flags[:, None], rows[0, ::-1], rows))


def test_results_are_copies_and_earlier_expressions_keep_their_values(each_executor):
    x = xp.arange(5.0)
    doubled, picked, masked, whole = x * 2, x[[1, 2]], x[x > 2], x[True]
    x[[1, 3]] = -1
    x[x == 4] = 9
    picked[1] = 50
    for got, want in [(doubled, [0, 2, 4, 6, 8]), (picked, [1, 50]), (masked, [3, 4]), (x, [0, -1, 2, -1, 9])]:
        assert got.tolist() == want
    assert whole.tolist() == [[0, 1, 2, 3, 4]]


def test_augmented_assignment_and_conversion(each_executor):
    x = xp.zeros(4, dtype=xp.int32)
    x[[1, 1, 3]] += 1
    x[x > 0] *= 5
    x[xp.asarray([0, 2])] = xp.asarray([2.9, -2.9])
    assert x.tolist() == [2, 5, -2, 5]


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
def test_filling_through_a_mask_reads_nothing_back(rng, dtype):
    data = sample(rng, (30, 21), dtype)
    mask, row = rng.random(data.shape) < 0.5, sample(rng, 21, dtype)
    x = xp.asarray(data)
    for key, value in [(mask, 1), (np.s_[:, mask[0]], np.asarray(row[0])), (mask[:, 0], row), (np.s_[3, mask[1]], 0)]:
        with counting() as change:
            x[ours(key)] = ours(value)
        assert change.bytes_downloaded == 0
        data[key] = value
        assert_same(x, data)


def test_integer_indices_read_nothing_back(rng):
    x, index = xp.asarray(sample(rng, 50, "float32")), xp.asarray(rng.integers(0, 50, 200))
    with counting() as change:
        x[index] = xp.take(x, index)
    assert change.bytes_downloaded == 0


def test_empty_arrays_and_indices(each_executor):
    nothing = np.zeros(0, np.int64)
    for shape, key in [((0,), nothing), ((0, 3), np.s_[:, [1, 2]]), ((3, 0), [2, 1]), ((3, 0), np.ones((3, 0), bool))]:
        check_both_ways(np.ones(shape, np.float32), key, 2.0)
    check_both_ways(np.ones((3, 2), np.float32), np.zeros(3, bool), np.ones((0, 2), np.float32))
    check_both_ways(np.ones((), np.float32), np.asarray(True), 2.0)


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ([0.0], "only integers"),
        (1.5, "only integers"),
        ("0", "only integers"),
        (np.ones(2), "integer .or boolean. type"),
        (np.ones(2, bool), "along axis 0; size of axis is 3"),
        (np.s_[:, np.ones(3, bool)], "along axis 1; size of axis is 4"),
        (np.s_[[0], [0], [0]], "too many indices"),
        (np.s_[[0, 1], [0, 1, 2]], "could not be broadcast"),
        (np.s_[..., [0], ...], "single ellipsis"),
    ],
)
def test_keys_that_numpy_refuses(each_executor, key, message):
    x = xp.zeros((3, 4))
    with pytest.raises(IndexError, match=message):
        x[ours(key)]
    with pytest.raises(IndexError, match=message):
        x[ours(key)] = 1


def test_assignments_that_are_refused(each_executor):
    x = xp.zeros((3, 4))
    for key in [[0, 1], xp.asarray([True, False, True])]:
        with pytest.raises(ValueError, match="shape mismatch"):
            x[key] = xp.ones((3, 4))
        with pytest.raises(ValueError, match="read-only"):
            xp.broadcast_to(x[0], (3, 4))[key] = 1
    assert not xp.any(x)


def test_an_index_from_another_device_is_refused():
    with pytest.raises(ValueError, match="different devices"):
        xp.zeros(3)[xp.asarray([1], device="cpu")]


OPERATIONS = {
    "indexing": lambda x, index: x[:, index],
    "indexed assignment": lambda x, index: x.__setitem__(np.s_[:, index], 7),
    "take": lambda x, index: xp.take(x, index, axis=1),
    "take_along_axis": lambda x, index: xp.take_along_axis(x, index[None], axis=1),
    "put_along_axis": lambda x, index: xp.put_along_axis(x, index[None], 7, axis=1),
}
# Several of these are in range if only their low 32 bits are read, or their sign is mistaken.
OUT_OF_RANGE = [
    *[(index, "int64") for index in (4, -5, 1 << 31, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, -(1 << 32), -(1 << 63))],
    *[((1 << 64) - 1, "uint64"), ((1 << 32) - 1, "uint32"), (255, "uint8"), (1 << 30, "int32"), (-(1 << 31), "int32")],
]


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_index_known_on_the_host_raises_at_once(each_executor, name):
    x = xp.zeros((3, 4))
    for index, dtype in OUT_OF_RANGE:
        with pytest.raises(IndexError, match=f"index {index} is out of bounds for axis 1 with size 4 in {name}$"):
            OPERATIONS[name](x, np.array([1, index], dtype))
    assert not xp.any(x)


@pytest.mark.uses_host
def test_a_small_index_array_is_known_on_the_host_under_automatic_placement():
    with xp.config(placement="auto"), pytest.raises(IndexError, match="index 100000 is out of bounds"):
        xp.zeros(100_000)[xp.asarray([3, 100_000])]


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_index_on_the_gpu_raises_at_the_next_wait_and_once_only(name):
    x, other = xp.zeros((3, 4)), xp.asarray([5])
    for wait in [xp.synchronize, other.tolist]:
        OPERATIONS[name](x, xp.asarray([1, 4]))
        with pytest.raises(IndexError, match=f"earlier {name} on the GPU"):
            wait()
        assert other.tolist() == [5]


@pytest.mark.parametrize("features", ["none", "shader-int64"])
def test_an_index_on_the_gpu_touches_nothing_outside_its_array(features):
    data = np.arange(1, 31, dtype=np.float32).reshape(3, 10)
    want = data.copy()
    want[:, 4] = -1
    with xp.config(disable_features=features):
        for index, dtype in OUT_OF_RANGE if features == "none" else OUT_OF_RANGE[:9]:
            whole, key = xp.asarray(data), xp.asarray(np.array([1, index], dtype))
            read = whole[:, 3:7][:, key]
            with pytest.raises(IndexError):
                xp.synchronize()
            whole[:, 3:7][:, key] = xp.asarray([-1.0, -2.0])
            with pytest.raises(IndexError):
                xp.synchronize()
            with pytest.raises(IndexError):
                read.tolist()
            assert_same(whole, want)


def test_each_axis_is_checked_on_its_own():
    # The address of (0, 5) lies inside the array.
    with pytest.raises(IndexError):
        xp.zeros((3, 4))[xp.asarray([0]), xp.asarray([5])].tolist()


@pytest.mark.parametrize("shape", [(0, 3), (2, 0)])
def test_indices_into_an_empty_array_are_checked_too(each_executor, shape):
    x, index = xp.zeros(shape), xp.asarray([2])
    with pytest.raises(IndexError, match="indexing"):
        xp.synchronize(x[index])
    with pytest.raises(IndexError, match="indexed assignment"):
        x[index] = 1
        xp.synchronize()


@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_take(each_executor, rng, axis):
    data = sample(rng, (4, 5, 6), "float32")
    x = xp.asarray(data).T
    for index in [np.array([3, -4, 3]), np.array([[0, 1], [2, 3]]), np.array(2), np.zeros(0, np.int64)]:
        assert_same(xp.take(x, xp.asarray(index), axis=axis), np.take(data.T, index, axis))
    assert_same(xp.take(x, [True, False], axis=axis), np.take(data.T, [True, False], axis))


@pytest.mark.parametrize(
    ("axis", "shape"), [(0, (7, 5, 6)), (1, (4, 2, 6)), (-1, (4, 5, 9)), (-1, (1, 5, 3)), (None, (9,)), (1, (4, 0, 6))]
)
def test_along_an_axis(each_executor, rng, axis, shape):
    data, index, values = sample(rng, (4, 5, 6), "int16"), rng.integers(-4, 4, shape), sample(rng, shape, "int16")
    x = xp.asarray(data.T.copy()).T
    assert_same(xp.take_along_axis(x, xp.asarray(index), axis=axis), np.take_along_axis(data, index, axis))
    xp.put_along_axis(x, xp.asarray(index), xp.asarray(values), axis)
    np.put_along_axis(data, index, values, axis)
    assert_same(x, data)


def test_the_functions_refuse_bad_indices(each_executor):
    x = xp.zeros((3, 4))
    with pytest.raises(TypeError, match="integer indices"):
        xp.take(x, xp.ones(2))
    with pytest.raises(IndexError, match="integer array"):
        xp.take_along_axis(x, x)
    with pytest.raises(ValueError, match="as many dimensions"):
        xp.take_along_axis(x, xp.asarray([0]))
    with pytest.raises(TypeError, match="in place"):
        xp.put_along_axis(np.zeros(3), [0], 1)


def test_a_numpy_index_may_pass_the_binding_limit(monkeypatch):
    x = xp.asarray([1, 2], dtype=xp.int8)
    monkeypatch.setattr(x.device._gpu, "max_bytes", 4096)
    monkeypatch.setattr(x.device._gpu, "piece_bytes", 4096)
    assert x[np.arange(1000) % 2].tolist() == [1, 2] * 500
