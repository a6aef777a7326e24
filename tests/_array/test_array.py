"""The array object: views, writes, operators, printing and conversions."""

import operator

import array_api_strict as strict
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

import greed_array as xp
from support import DTYPES, assert_same, counting, host, sample

OPERATORS = ["add", "sub", "mul", "floordiv", "mod", "pow", "and_", "or_", "xor", "lshift", "rshift"]


@given(st.data())
def test_basic_indexing_matches_numpy(data):
    shape = data.draw(numpy_strategies.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=5))
    key = data.draw(numpy_strategies.basic_indices(shape, allow_newaxis=True))
    a = np.arange(np.prod(shape, dtype=int), dtype="int32").reshape(shape)
    x = xp.asarray(a)
    assert_same(x[key], a[key])
    x[key], a[key] = -1, -1
    assert_same(x, a)


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_write_leaves_its_neighbours_alone(rng, dtype):
    a, b = sample(rng, (2, 1031), dtype)
    x, y = xp.asarray(a), xp.asarray(b)
    for key in (np.s_[4:9], np.s_[13:1030:3], np.s_[1030]):
        x[key], a[key] = y[key], b[key]
    assert_same(x, a)
    assert_same(x[1:], a[1:])


def test_views_share_storage(each_executor):
    z = xp.zeros((4, 6), dtype=xp.complex64)
    xp.real(z)[0] = 1
    xp.imag(z.T)[1] = 2
    xp.reshape(z[::2], (2, 2, 3))[1, 1] += 3
    xp.flip(z)[0, 0] = 4j
    want = np.zeros((4, 6), "complex64")
    want.real[0], want.imag[:, 1], want[2, 3:], want[3, 5] = 1, 2, 3, 4j
    assert_same(z, want)


def test_overlapping_assignments_read_the_old_values(each_executor):
    a = np.arange(5000.0)
    x = xp.asarray(a)
    for to, source in [
        (np.s_[1:], np.s_[:-1]),
        (np.s_[:], np.s_[::-1]),
        (np.s_[::2], np.s_[:2500]),
        (np.s_[:], np.s_[7:8]),
    ]:
        x[to] += x[source]
        a[to] += a[source].copy()
        assert_same(x, a)
        x[to], a[to] = x[source], a[source].copy()
        assert_same(x, a)


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_forward_reflected_and_in_place(name):
    a, b = np.array([7, 3, 1], "int16"), np.array([2, 3, 5], "int16")
    x, y = xp.asarray(a), xp.asarray(b)
    plain, in_place = getattr(operator, name), getattr(operator, "i" + name.strip("_"))
    for other in (y, b):
        assert_same(plain(x, other), plain(a, b))
    assert_same(plain(3, y), plain(3, b))
    alias = x[:]
    assert in_place(x, y) is x
    assert_same(alias, plain(a, b))


def test_promotion_agrees_with_the_strict_namespace():
    for left in DTYPES:
        for right in [*DTYPES, True, 1, 1.0, 1j]:
            try:
                want = strict.result_type(getattr(strict, left), getattr(strict, right) if right in DTYPES else right)
            except TypeError:
                continue
            got = xp.result_type(getattr(xp, left), getattr(xp, right) if right in DTYPES else right)
            assert getattr(strict, got.name) == want


def test_promotion_beyond_the_standard(each_executor):
    whole, single = xp.asarray([1, 2]), xp.asarray([1.0, 2.0])
    assert {each.dtype for each in (whole * single, whole / whole, whole * 0.5, xp.sqrt(whole), xp.mean(whole))} == {
        xp.float32
    }
    assert (single * np.float64(2)).dtype == xp.float64
    with xp.config(default_float="float64"):
        assert (whole / whole).dtype == xp.asarray(1.0).dtype == xp.float64
    with xp.config(float64="off"):
        assert xp.asarray(np.ones(2)).dtype == (single * np.float64(2)).dtype == xp.float32
        assert "float64" not in xp.__array_namespace_info__().dtypes()


@pytest.mark.parametrize(
    "action, error, message",
    [
        (lambda x: x + xp.ones(4), ValueError, r"\(2, 3\) \(4,\)"),
        (lambda x: x[2], IndexError, "index 2 is out of bounds for axis 0 with size 2"),
        (lambda x: x[0, 0, 0], IndexError, "too many indices"),
        (lambda x: x[..., ...], IndexError, "single ellipsis"),
        (lambda x: x + 300, OverflowError, "300 out of bounds for int8"),
        (lambda x: x.__setitem__(0, 300), OverflowError, "300 out of bounds for int8"),
        (lambda x: x.__setitem__(0, xp.ones(2)), ValueError, r"\(2,\) into shape \(3,\)"),
        (lambda x: x.__iadd__(0.5), TypeError, "float32.*int8"),
        (lambda x: x[0].__iadd__(x), ValueError, r"\(2, 3\).*\(3,\)"),
        (lambda x: xp.broadcast_to(x, (4, 2, 3)).__setitem__(..., 1), ValueError, "read-only"),
        (lambda x: (x * 0.5) & x, TypeError, "float32, int8"),
        (lambda x: (x > 0) - (x > 0), TypeError, "bool, bool"),
        (lambda x: x + "1", TypeError, "str"),
        (lambda x: bool(x), ValueError, r"\(2, 3\)"),
        (lambda x: len(x[0, 0]), TypeError, "0-d"),
        (lambda x: x + xp.asarray([1], device="cpu"), ValueError, "different devices"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(action, error, message):
    a = np.arange(6, dtype="int8").reshape(2, 3)
    x = xp.asarray(a)
    with counting() as change, pytest.raises(error, match=message):
        action(x)
    assert change.dispatches == 0
    assert_same(x, a)


@pytest.mark.parametrize("shape", [(), (3,), (0, 2), (5000,), (300, 400), (2, 50, 60)], ids=str)
def test_printing_is_numpys_and_downloads_little(rng, shape):
    a = sample(rng, shape, "float32")
    x = xp.asarray(a)
    with counting() as change:
        assert str(x) == str(a)
    assert change.bytes_downloaded <= 4 * 72
    assert repr(x).split() == repr(a).replace("array", "Array").split()


def test_python_protocols(each_executor):
    x = xp.asarray([[1, 2], [3, 4]])
    assert len(x) == 2 and [host(row).tolist() for row in x] == [[1, 2], [3, 4]]
    assert (int(x[1, 0]), float(x[0, 1]), complex(x[0, 0]), "abc"[x[0, 0]]) == (3, 2.0, 1, "b")
    assert f"{x[1, 1] / 8:.2f}" == "0.50" and 3 in x and 5 not in x
    x[0, 0], x[1, 1] = x[1, 1], x[0, 0]
    assert_same(x, [[4, 2], [3, 1]])


@pytest.mark.uses_host
def test_arrays_move_between_all_devices():
    a = np.arange(6, dtype="float32")
    x = xp.asarray(a)
    assert x.to_device(x.device) is x
    for device in xp.__array_namespace_info__().devices():
        there = x.to_device(device) * 2
        assert there.device == device
        assert_same(there, a * 2)


def test_a_sum_or_an_element_takes_an_update_of_a_wider_kind_as_a_scalar_does():
    counts = xp.asarray([3, 4, 8])
    mean = counts.sum()
    mean /= 2
    counts[2] *= 0.4
    assert float(mean) == 7.5
    assert counts.tolist() == [3, 4, 3]
    with pytest.raises(TypeError, match="in place"):
        counts /= 2
    with pytest.raises(TypeError):
        mean <<= 1
