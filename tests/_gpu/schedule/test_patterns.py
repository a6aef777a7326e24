"""The patterns that the scheduler sees: each takes few dispatches, and gives the bits that it has with fusion off."""

import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.schedule import scheduler
from support import assert_same, counting, host, sample


def softmax(x, y):
    powers = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
    return [powers / xp.sum(powers, axis=-1, keepdims=True)]


def normalise(x, y):
    return [(x - xp.mean(x, axis=1)[:, None]) / xp.sqrt(xp.var(x, axis=1, keepdims=True) + 1e-5) * y[0]]


def adam(x, y):
    mean, squares = 0.9 * x + 0.1 * y, 0.99 * x * x + 0.01 * y * y
    return [x - 0.01 * mean / (xp.sqrt(squares) + 1e-8), mean, squares]


def clipped(x, y):
    z = x * y
    before = z + 1
    z[z < 0] = 0
    z[y > 1] = x[0, 0]
    return [z * before]


def padded(x, y):
    rows = xp.concat([xp.zeros((1, x.shape[1])), x, xp.zeros((2, x.shape[1]))])
    return [xp.concat([rows, xp.ones((rows.shape[0], 3))], axis=1) * 2]


PATTERNS = {
    "masked writes": (1, clipped),
    "slices": (1, lambda x, y: [(x * y)[1:, ::2] + (x - y)[:-1, ::-2]]),
    "difference": (1, lambda x, y: [xp.diff(x + 1, axis=0)]),
    "transpose": (1, lambda x, y: [(x + y).T * 2]),
    "reshape": (1, lambda x, y: [xp.reshape(x * y, (-1,)) + 1]),
    "split axis": (1, lambda x, y: [xp.sum(xp.reshape(x * y[0], (10, 15, -1)), axis=1)]),
    "merged broadcast": (2, lambda x, y: [xp.reshape(x * y[0], (-1,)) + 1]),
    "diagonal": (1, lambda x, y: [xp.linalg.diagonal(x * y[:, :1], offset=3) + 1]),
    "broadcast": (1, lambda x, y: [xp.broadcast_to(x[0] + 1, y.shape) * y]),
    "flip": (1, lambda x, y: [xp.flip(x * 2) + y]),
    "roll": (1, lambda x, y: [xp.roll(x, 1, axis=0) + xp.roll(x * y, (-3, 5), axis=(0, 1)) - x]),
    "concat": (1, lambda x, y: [xp.concat([x * 2, y[:, :7], x[:, ::-1]], axis=1) + 1]),
    "stack": (1, lambda x, y: [xp.stack([x, x + y, y], axis=1) * 2]),
    "pad": (1, padded),
    "several results": (1, adam),
    "softmax": (1, softmax),
    "normalise": (1, normalise),
    "summary": (2, lambda x, y: [xp.sum(x), xp.min(x), xp.argmax(x), xp.count_nonzero(x > 0)]),
    "summary of columns": (2, lambda x, y: [xp.mean(x, axis=0), xp.var(x, axis=0)]),
}


@pytest.mark.parametrize("name", PATTERNS)
@pytest.mark.parametrize("columns", [256, 131])
def test_pattern(rng, name, columns):
    most, program = PATTERNS[name]
    x, y = map(xp.asarray, sample(rng, (2, 150, columns), "float32"))
    with counting() as change:
        results = program(x, y)
        xp.synchronize(*results)
    assert change.dispatches <= most
    with xp.config(fusion="off"):
        for got, want in zip(results, program(x, y), strict=True):
            assert_same(got, host(want))


@pytest.mark.parametrize("shape", [(20_000, 3), (3, 40_000), (2, 300, 40)])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_softmax_of_short_and_long_rows(rng, shape, dtype):
    x = xp.asarray(sample(rng, shape, dtype))
    (got,) = softmax(x, x)
    xp.synchronize(got)
    with xp.config(fusion="off"):
        assert_same(got, host(softmax(x, x)[0]))


def test_sums_by_bin_and_scatters_work_with_fusion_off(rng):
    labels, terms, want = rng.integers(0, 500, 4000), rng.integers(-9, 9, 4000).astype("float32"), np.zeros(500, "f4")
    want[labels] = terms
    # A plan that was made with fusion on would hide the fault.
    xp.empty_cache()
    with xp.config(fusion="off", placement="gpu"):
        index, x, target = xp.asarray(labels), xp.asarray(terms), xp.zeros(500)
        assert xp.bincount(index, weights=x).tolist() == np.bincount(labels, terms).tolist()
        target[index] = x
        assert_same(target, want)


def test_the_totals_of_a_fused_row_are_there_afterwards(rng):
    a = sample(rng, (200, 100), "float32")
    x = xp.asarray(a)
    greatest = xp.max(x, axis=1, keepdims=True)
    assert_same(x - greatest, a - a.max(1, keepdims=True))
    assert_same(greatest, a.max(1, keepdims=True))


def test_a_total_is_not_mistaken_for_that_of_another_row(rng):
    a = sample(rng, (150, 150), "float32")
    x = xp.asarray(a)
    assert_same(x - xp.max(x, axis=1), a - a.max(1))
    assert_same(x - xp.flip(xp.max(x, axis=1, keepdims=True)), a - a.max(1, keepdims=True)[::-1])


def test_a_waiting_reduction_does_not_see_later_writes():
    x = xp.asarray(np.ones(20_000, "int32"))
    totals = [xp.sum(x)]
    x[0] = 2
    totals.append(xp.sum(x))
    doubled = x * 2
    totals.append(xp.sum(doubled))
    x[...] = doubled
    assert [int(each) for each in (*totals, xp.sum(x))] == [20_000, 20_001, 40_002, 40_002]


def test_a_loop_stores_its_state_in_the_kernel_of_its_result(rng):
    def optimise(steps, state):
        weights, mean, squares = state
        for _ in range(steps):
            mean = 0.9 * mean + 0.1 * weights
            squares = 0.99 * squares + 0.01 * weights * weights
            weights = weights - 0.01 * mean / (xp.sqrt(squares) + 1e-8)
            xp.synchronize(weights)
        return weights, mean, squares

    start = list(map(xp.asarray, np.abs(sample(rng, (3, 20_000), "float32"))))
    with counting() as change:
        state = optimise(20, start)
    assert change.dispatches <= 22
    with xp.config(fusion="off"):
        for got, want in zip(state, optimise(20, start), strict=True):
            assert_same(got, host(want))


def test_a_view_of_a_deferred_value_writes_through_both_ways():
    x = xp.asarray([1.0, 2.0, 3.0])
    doubled = x * 2
    tail, before = doubled[1:], doubled[1:] + 0
    tail[0] = -1
    tripled = x * 3
    head = tripled[:2]
    tripled += 1
    x[:] = 0
    got = [each.tolist() for each in (doubled, tail, before, tripled, head)]
    assert got == [[2, -1, 6], [-1, 6], [4, 6], [4, 7, 10], [4, 7]]


@pytest.mark.parametrize("source", ["number", "array", "elements"])
def test_a_loop_of_element_writes_is_one_scatter(source):
    x, values = xp.asarray(np.zeros((300, 300), "float32")), xp.arange(300.0) + 1
    seven = xp.asarray(7.0)
    with counting() as change:
        for index in range(300):
            x[index, index] = {"number": index + 1.0, "array": seven, "elements": values[index]}[source]
    assert change.dispatches <= 8
    assert_same(x, np.diag(np.full(300, 7) if source == "array" else np.arange(1, 301)).astype("float32"))


def shift_columns(x):
    x[:, 3] = x[:, 2] * 2 + x[:, 4]


def red_from_black(x):
    x[::2] = x[1::2] + 1


def left_from_right(x):
    x[:, :50] = x[:, 50:]


def scale(x):
    x[1:-1] = (x[1:-1] + 1) * x[1:-1]


def relax(x):
    x[1:-1, 1:-1] = x[2:, 1:-1] + x[1:-1, :-2]


def relax_from_a_copy(x):
    old = x.copy()
    x[1:-1, 1:-1] = old[2:, 1:-1] + old[1:-1, :-2]


@pytest.mark.parametrize(
    ("write", "dispatches"),
    [(shift_columns, 1), (red_from_black, 1), (left_from_right, 1), (scale, 1), (relax, 2), (relax_from_a_copy, 2)],
)
def test_an_assignment_from_its_own_array_copies_only_if_it_must(rng, write, dispatches):
    a = sample(rng, (100, 100), "float32")
    x = xp.asarray(a)
    with counting() as change:
        write(x)
    write(a)
    assert change.dispatches == dispatches
    assert_same(x, a)


def test_a_large_stencil_in_place_copies_only_its_border(rng, monkeypatch):
    monkeypatch.setattr(scheduler, "_WORTH_EXCHANGING_BYTES", 1000)
    a = sample(rng, (100, 100), "float32")
    x = xp.asarray(a)
    row = x[5]
    with xp.profile() as profile:
        relax(x)
    relax(a)
    assert sum(each.bytes for each in profile.rows) < 2.3 * a.nbytes
    assert_same(x, a)
    assert_same(row, a[5])


def test_the_value_of_an_assignment_outlives_its_operand():
    x = xp.asarray([1.0, 2.0])
    inner = x + 1
    value = inner * 2
    x[...] = value
    x += 100
    assert [each.tolist() for each in (x, value, inner)] == [[104, 106], [4, 6], [2, 3]]


def test_a_deferred_target_is_stored_though_it_has_the_address_of_a_dead_operand():
    x = xp.asarray(np.arange(4, dtype="float32"))
    value, target = x[0] + 5, x * 2
    window = target[1:]
    # What becomes of an identity when its storage is freed and another takes its place.
    value._value.sources |= {id(window._value.storage)}
    window[...] = value
    assert_same(target, np.array([0, 5, 5, 5], "float32"))
