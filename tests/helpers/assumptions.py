"""Makes the test device plan as another would."""

import contextlib
import dataclasses
from unittest import mock

import greed_array as xp
from greed_array._gpu.codegen.traits import Traits
from greed_array._gpu.probes import Probes


@contextlib.contextmanager
def assuming(**changes):
    """Changes some traits. Inside the block, every kernel is built anew."""
    gpu = xp.__array_namespace_info__().default_device()._gpu
    # Kernels are kept by their traits, and those of a new class equal no earlier ones.
    traits = type("Assumed", (Traits,), {})(**dataclasses.asdict(gpu.traits) | changes)
    try:
        with mock.patch.object(Probes, "traits", lambda _: traits):
            gpu.reconfigure()
            yield
    finally:
        gpu.reconfigure()
