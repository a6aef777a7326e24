"""The probes find what a device does, and the paths that they choose give the same numbers."""

import dataclasses
import re

import numpy as np
import pytest

import greed_array as xp
from assumptions import assuming
from greed_array._gpu.codegen.builder import Builder
from greed_array._gpu.codegen.traits import traits_of
from greed_array._gpu.probes import Findings, Probes, adjusted
from support import assert_same

SOUND = Findings(fused_fma=True, special_values=True, subnormals=True)


@pytest.fixture(autouse=True)
def gpu():
    """The test device, opened and probed before anything is patched."""
    return xp.__array_namespace_info__().default_device()._gpu


def rewriting(monkeypatch, rewrite):
    """Passes every shader's source through `rewrite`, as a driver's compiler does."""
    build = Builder.build

    def rewritten(*arguments):
        shader = build(*arguments)
        return dataclasses.replace(shader, source=lambda writable: rewrite(shader.source(writable)))

    monkeypatch.setattr(Builder, "build", rewritten)


@pytest.mark.parametrize(
    ("function", "folded", "finding"),
    [
        ("subtract", "select(a - b, 0.0, bitcast<u32>(a) == bitcast<u32>(b))", "special_values"),
        ("multiply", "select(a * b, 0.0, bitcast<u32>(b) == 0u)", "special_values"),
        ("add", "select(a + b, 0.0, (bitcast<u32>(a) & 0x7f800000u) == 0u)", "subnormals"),
        ("fma", "float32_add(float32_multiply(a, b), c)", "fused_fma"),
    ],
)
def test_a_planted_shortcut_is_found(gpu, monkeypatch, function, folded, finding):
    definition = re.compile(rf"(fn float32_{function}\(.*?\{{).*?\}}", re.DOTALL)
    rewriting(monkeypatch, lambda source: definition.sub(rf"\1 return {folded}; }}", source))
    with assuming(), monkeypatch.context() as patch:
        patch.setattr("greed_array._gpu.probes.traits_of", lambda _: gpu.traits)
        assert not getattr(Probes(gpu)._probe(xp.float32), finding)


def test_the_test_device_keeps_special_values(gpu):
    assert gpu.traits.special_values


@pytest.mark.parametrize("fault", ["special_values", "subnormals"])
def test_faulty_float64_is_emulated_and_costs_float32_nothing(gpu, fault):
    claimed = dataclasses.replace(gpu.traits, native_float64=True)
    traits = adjusted(claimed, SOUND, dataclasses.replace(SOUND, fused_fma=False, **{fault: False}))
    assert (traits.native_float64, traits.fused_fma, traits.special_values) == (False, True, True)
    assert adjusted(claimed, dataclasses.replace(SOUND, subnormals=False), SOUND).native_float64


def test_float64_keeps_its_subnormals():
    tiny = np.array([5e-324, 1e-310, -2e-308])
    assert_same(xp.asarray(tiny) * 3 + xp.asarray(tiny), tiny * 3 + tiny)


@pytest.mark.parametrize("name", ["add", "subtract", "multiply"])
def test_the_safe_path_needs_no_special_value_from_the_device(rng, monkeypatch, name):
    largest = np.finfo("float32").max
    edges = [np.nan, np.inf, 0, 1, 2, 1 + 2**-23, 2.0**103, 2.0**102, 2.0**64, 2.0**63, 2.0**127, largest]
    values = np.float32([*edges, *np.negative(edges), *rng.standard_normal(20) * 10.0 ** rng.uniform(-9, 38, 20)])
    # This device turns every result that is not finite into 7.
    finite = "fn finite(x: f32) -> f32 { return select(x, 7.0, (~bitcast<u32>(x) & 0x7f800000u) == 0u); }"
    rewriting(monkeypatch, lambda source: re.sub(r"special\((a [+*] b),", r"special(finite(\1),", source) + finite)
    with assuming(special_values=False), np.errstate(all="ignore"):
        got = getattr(xp, name)(xp.asarray(values)[:, None], xp.asarray(values))
        assert_same(got, getattr(np, name)(values[:, None], values))


def test_hlsl_gets_no_type_under_two_names(rng, monkeypatch):
    sources = []
    rewriting(monkeypatch, lambda source: sources.append(source) or source)
    data = rng.integers(0, 9, (50, 7)).astype("float32")
    with assuming(through_hlsl=True):
        assert_same(xp.sum(xp.asarray(data), axis=0), data.sum(axis=0))
    # A buffer's type has no constructor, and keeps its name.
    aliases = [(name, source) for source in sources for name in re.findall(r"alias (\w+)(?<!_Words) =", source)]
    assert aliases
    assert [name for name, source in aliases if len(re.findall(rf"\b{name}\b", source)) > 1] == []


def test_polynomials_as_loops_give_the_same_bits(rng):
    data = rng.uniform(-20, 20, 300)
    with assuming(native_float64=False, is_hardware=False):
        unrolled = np.asarray(xp.exp(xp.asarray(data)))
    with assuming(native_float64=False, is_hardware=True):
        assert_same(xp.exp(xp.asarray(data)), unrolled)


def test_metal_is_held_to_the_threads_that_it_always_allows(gpu):
    adapter = gpu.runtime.adapter
    metal = dataclasses.replace(
        adapter, backend="Metal", limits=adapter.limits | {"maxComputeInvocationsPerWorkgroup": 1024}
    )
    assert traits_of(metal).workgroup_size <= 384
    assert metal.needs_bounds_checks
