"""A user's WGSL behaves as a built-in elementwise function, and its mistakes show at the call."""

import numpy as np
import pytest

import greed_array as xp
from support import DTYPES, assert_close, assert_same, counting, host, sample


def test_it_broadcasts_and_fuses(rng):
    blend = xp.elementwise_kernel("a, b, share", "a + (b - a) * share")
    a, b = sample(rng, (40, 1), "float32"), sample(rng, 30, "float32")
    x, y = xp.asarray(a), xp.asarray(b)
    assert_close(blend(x, b[::-1].tolist(), 0.25), a + (b[::-1] - a) * 0.25, atol=1e-6)
    with counting() as change:
        total = xp.sum(blend(x * 2, y, 0.75) + 1, axis=1)
    assert change.dispatches == 1
    assert_close(total, np.sum(2 * a + (b - 2 * a) * 0.75 + 1, axis=1), atol=1e-4)
    assert blend(x[:0], y, 0.5).shape == (0, 30)


@pytest.mark.parametrize("dtype", DTYPES)
def test_library_functions_serve_every_dtype(rng, dtype):
    a, b = sample(rng, 37, dtype), sample(rng, 37, dtype)
    kernel = xp.elementwise_kernel("a, b", "T_add(T_add(a, b), T(1))")
    assert_same(kernel(xp.asarray(a), xp.asarray(b)), a + b + np.ones((), dtype))


def test_declared_dtypes_statements_and_helpers():
    digits = xp.elementwise_kernel(
        "number: u32, base: uint32",
        """
var count = 1u;  // zero has one digit
for (var rest = number; rest >= base; rest = shrink(rest, base)) { count += STEP; }
return count;
""",
        returns=xp.uint8,
        helpers="const STEP = 1u; /* a { brace */ fn shrink(x: u32, by: u32) -> u32 { return x / by; }",
    )
    assert_same(digits(xp.asarray([0, 9, 10, 12345]), 10), np.array([1, 1, 2, 5], "uint8"))
    with pytest.raises(TypeError, match="takes number as uint32, not float32"):
        digits(xp.ones(2), 10)


def test_narrow_results_wrap_inside_a_fused_expression():
    double = xp.elementwise_kernel("x", "x * 2")
    assert_same(double(xp.asarray([100, -100, 3], dtype=xp.int8)) < 0, [True, False, False])


def test_helpers_of_the_same_name_do_not_meet():
    # `row` and `evaluate` are also names in the kernel that they fuse into.
    first, second = (
        xp.elementwise_kernel(
            "x", "evaluate(x)", helpers=f"const row = {k}; fn evaluate(x: T) -> T {{ return x * row; }}"
        )
        for k in (2, 5)
    )
    x = xp.arange(4.0)
    assert_same(first(x) + second(first(x)), np.arange(4, dtype="float32") * 12)


def test_fusion_changes_no_bit(rng):
    kernel = xp.elementwise_kernel("x, y", "x * x + x * y")
    x, y = (xp.asarray(sample(rng, 4000, "float32")) for _ in range(2))
    with xp.config(fusion="off"):
        want = host(kernel(x, y) + x * x - x * y)
    assert_same(kernel(x, y) + x * x - x * y, want)


def test_indexing_is_bounds_checked():
    lookup = xp.elementwise_kernel("i: int32", "var table = array(7, 8, 9); return table[i];")
    got = host(lookup(xp.asarray([0, 2, 3, 1 << 28, -(1 << 28)])))
    assert got[:2].tolist() == [7, 9]
    assert set(got[2:].tolist()) <= {0, 7, 8, 9}


@pytest.mark.parametrize(
    ("code", "helpers", "message"),
    [
        ("x +", "", "expected expression"),
        ("sine(x)", "", "sine"),
        ("x > 0.0", "", "return"),
        ("input0_load(0u)", "", "input0_load"),
        ("twice(x)", "fn twice(x: T) -> T { return x * missing; }", "missing"),
        ("workgroupBarrier(); return x;", "", "pure function"),
        ("x + seen", "var<private> seen: f32;", "pure function"),
        ("x + seen", "var seen: f32;", "no variables"),
        ("return x; } fn other() {", "", "brace"),
        ("x + f32(uint8(300))", "", "300"),
    ],
)
def test_a_mistake_raises_at_the_call(code, helpers, message):
    x = xp.ones(3) * 2
    kernel = xp.elementwise_kernel("x", code, helpers=helpers, name="faulty")
    for _ in range(2):
        with pytest.raises(xp.KernelCompileError, match=f"(?s)^faulty.*{message}"):
            kernel(x)
    assert_same(x + 1, np.full(3, 3, "float32"))


def test_bad_definitions_and_calls():
    for parameters in ["", "x, x", "x y", "1x"]:
        with pytest.raises(ValueError, match="distinct names"):
            xp.elementwise_kernel(parameters, "x")
    with pytest.raises(TypeError, match="float16"):
        xp.elementwise_kernel("x: float16", "x")
    kernel = xp.elementwise_kernel("x, y", "x + y")
    with pytest.raises(TypeError, match="takes 2 operands"):
        kernel(xp.ones(2))
    with pytest.raises(ValueError, match=r"\(2,\).*\(3,\)"):
        kernel(xp.ones(2), xp.ones(3))


def test_new_sizes_scalars_and_definitions_of_the_same_text_compile_nothing():
    def run(size, factor):
        return host(xp.elementwise_kernel("x, factor", "x * factor")(xp.asarray(np.ones(size, "float32")), factor))

    run(100, 2.0)
    with counting() as change:
        assert run(300, 3.0).tolist() == [3] * 300
    assert change.pipelines_compiled == 0


@pytest.mark.uses_host
def test_small_arrays_and_the_cpu_device():
    kernel = xp.elementwise_kernel("x, y", "x - y")
    with xp.config(placement="auto"):
        assert_same(kernel(xp.asarray([1.0, 2.0]), 1) * 2, np.array([0, 2], "float32"))
        assert float(kernel(xp.asarray(5.0), xp.asarray(1.0))) == 4
    with pytest.raises(RuntimeError, match="cpu device cannot run"):
        kernel(xp.ones(2, device="cpu"), 1)


def test_built_in_functions_work_on_float64():
    values = np.array([0.5, 1, 2])
    wave = xp.elementwise_kernel("x", "sin(x) * exp(x) + pow(x, 1.5)")
    assert_close(wave(xp.asarray(values)), np.sin(values) * np.exp(values) + values**1.5, 1e-15)
    with pytest.raises(xp.KernelCompileError, match="degrees"):
        xp.elementwise_kernel("x", "degrees(x)")(xp.asarray(values))
