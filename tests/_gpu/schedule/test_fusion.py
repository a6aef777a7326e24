"""What is fused, what is stored, and what is compiled."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_same, counting, host, sample


def test_an_expression_is_one_dispatch_with_no_temporary(rng):
    a, b = sample(rng, (2, 300, 400), "float32")
    x, y, out = xp.asarray(a), xp.asarray(b), xp.empty((300, 400))
    xp.empty_cache()
    with counting() as change:
        out[1:-1] = (x[2:] + x[:-2]) * y[1:-1] - 3.0
    assert (change.dispatches, change.bytes_in_use, change.bytes_pooled) == (1, 0, 0)
    assert_same(out[1:-1], (a[2:] + a[:-2]) * b[1:-1] - 3)
    xp.empty_cache()
    with counting() as change:
        total = xp.sum((x - y) ** 2, axis=1)
    assert change.dispatches == 1 and change.bytes_in_use + change.bytes_pooled < 4096
    np.testing.assert_allclose(host(total), ((a - b) ** 2).sum(1), rtol=1e-5)


def test_an_in_place_operation_allocates_nothing(rng):
    a, b = sample(rng, (2, 100_000), "float32")
    x, y = xp.asarray(a), xp.asarray(b)
    xp.empty_cache()
    with counting() as change:
        x += 2.0 * y
    assert (change.dispatches, change.bytes_in_use, change.bytes_pooled) == (1, 0, 0)
    assert_same(x, a + 2 * b)


def test_new_sizes_and_scalars_compile_nothing():
    def program(size, scalar):
        x = xp.arange(size, dtype=xp.float32)
        xp.synchronize(x)
        y = xp.exp(-x * scalar) + scalar
        return float(xp.sum(y)), float(xp.max(x * scalar)), host(y), host(xp.full((size, 3), float(scalar)))

    program(1000, 2.5)
    program(100_000, 2.5)
    with counting() as change:
        for size, scalar in [(2, 1.0), (7, 0.0), (1001, 0.25), (4098, 3), (1_000_003, 1e-3)]:
            program(size, scalar)
    assert change.pipelines_compiled == 0


@pytest.mark.parametrize("step", [lambda x: x * 0.5 + 1.0, lambda x: 3.7 * x * (1.0 - x)], ids=["chain", "shared"])
def test_a_long_loop_makes_few_bounded_kernels(step):
    a = np.linspace(0.1, 0.9, 50, dtype="float32")
    x = xp.asarray(a)
    with counting() as change:
        for _ in range(2000):
            x, a = step(x), step(a)
        assert_same(x, a)
    assert change.pipelines_compiled <= 6 and 50 < change.dispatches < 200


def test_a_sum_of_many_arrays_holds_few_of_them():
    total = xp.zeros(100_000)
    with counting() as change:
        for k in range(50):
            total = total + xp.asarray(np.full(100_000, k, "float32"))
    assert change.bytes_in_use < 10 * 430_000
    assert_same(total, np.full(100_000, 1225, "float32"))


def test_a_costly_value_is_stored_at_its_second_use(rng):
    x, y, z = map(xp.asarray, sample(rng, (3, 100_000), "float32"))
    costly, cheap = x * y + z, x + 1.0
    for value, stored in ((costly, True), (cheap, False)):
        with counting() as change:
            float(xp.sum(value))
        assert change.bytes_in_use == 0
        with counting() as change:
            float(xp.max(value))
        assert (change.bytes_in_use > 0) == stored


def test_deferred_values_keep_what_they_read(each_executor):
    x = xp.asarray([1.0, 2.0, 3.0])
    doubled, copied, first = x * 2, xp.asarray(x, copy=True), x[0]
    further = doubled + 1
    x[:] = 0
    doubled[1] = -1
    assert [host(each).tolist() for each in (doubled, copied, first, further)] == [[2, -1, 6], [1, 2, 3], 1, [3, 5, 7]]


def test_many_scalars_overflow_the_immediates():
    a = np.arange(5, dtype="complex128")
    x = xp.asarray(a)
    for k in range(40):
        x, a = x + complex(k, -k), a + complex(k, -k)
    assert_same(x, a)


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
def test_transposed_operands(rng, dtype):
    a, b = sample(rng, (3, 45, 70), dtype), sample(rng, (3, 70, 45), dtype)
    x, y = xp.asarray(a), xp.asarray(b)
    assert_same(x + y.mT, a + b.mT)
    assert_same(xp.asarray(xp.permute_dims(x, (2, 0, 1)), copy=True), a.transpose(2, 0, 1))


def test_a_transposed_operand_with_a_short_axis(rng):
    a = sample(rng, (2, 500, 3), "float32")
    assert_same(xp.asarray(a).mT + xp.arange(500.0), a.mT + np.arange(500, dtype="float32"))


def test_a_grid_past_65535_workgroups():
    size = 68_000_001
    flags = xp.ones(size, dtype=xp.bool)
    xp.synchronize(flags)
    assert int(xp.count_nonzero(flags)) == size


def test_a_mask_of_two_arrays_fuses_while_memory_grows(rng):
    x, y = map(xp.asarray, sample(rng, (2, 100_000), "float32"))
    xp.empty_cache()
    with counting() as change:
        xp.synchronize(xp.where(x > y, x, y))
    assert change.dispatches == 1


def test_columns_of_a_wide_table_fuse_while_memory_grows(rng):
    a = sample(rng, (20_000, 8), "float32")
    x = xp.asarray(a)
    xp.empty_cache()
    with counting() as change:
        result = x[:, 0] * 2 + x[:, 1] * 3
        xp.synchronize(result)
    assert change.dispatches == 1
    assert_same(result, a[:, 0] * 2 + a[:, 1] * 3)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex64"])
def test_a_loop_over_ever_other_lengths_is_planned_once(dtype):
    data = (np.arange(40_000) % 11).astype(dtype)
    x, y, wanted = xp.asarray(data), xp.asarray(data), data.copy()
    plans = x.device._gpu._plan.cache_info
    for lengths in ([2, 16_385, 32_769], [3, 255, 256, 257, 1023, 1025, 16_383, 16_384, 32_767, 32_768, 39_999]):
        misses = plans().misses
        for length in lengths:
            y[:length] += x[:length] * 2
            wanted[:length] += data[:length] * 2
    assert plans().misses == misses
    assert_same(y, wanted)
