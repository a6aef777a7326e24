"""Tries a device's floating point when it opens, since no feature says how it rounds or treats special values."""

from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.dtypes import DType
from .._core.errors import KernelCompileError
from .codegen.traits import Traits, traits_of

if TYPE_CHECKING:
    from .context import Context

_ANSWERS = 10


@dataclass(frozen=True)
class Findings:
    """What a device's own arithmetic does in one dtype."""

    fused_fma: bool
    special_values: bool
    subnormals: bool


def adjusted(claimed: Traits, single: Findings, double: Findings | None) -> Traits:
    """The traits that steer shaders around what was found. Emulated float64 has none of these faults."""
    keeps_float64 = double is not None and double.special_values and double.subnormals
    return replace(
        claimed,
        native_float64=keeps_float64,
        fused_fma=single.fused_fma and (double is None or not keeps_float64 or double.fused_fma),
        special_values=single.special_values,
    )


class Probes:
    """Each dtype is tried once, and float64 only when the settings let the device's own be used."""

    def __init__(self, gpu: "Context") -> None:
        self._gpu = gpu
        self._findings = cache(self._probe)

    def traits(self) -> Traits:
        """What shaders may assume under the present settings."""
        claimed = traits_of(self._gpu.runtime.adapter)
        single = self._findings(dtypes.float32)
        return adjusted(claimed, single, self._findings(dtypes.float64) if claimed.native_float64 else None)

    def _probe(self, dtype: DType) -> Findings:
        gpu, limits = self._gpu, np.finfo(dtype)
        # The square of `1 + step` ends in a bit that only an unrounded product keeps.
        step = 2.0 ** -(limits.nmant // 2 + 1)
        tiny = float(limits.smallest_subnormal)
        answers = gpu.empty((_ANSWERS,), dtype)
        before, gpu.traits = gpu.traits, traits_of(gpu.runtime.adapter)
        try:
            gpu.kernel("probe", T=dtype).launch(1, [answers], 1 + step, -1 - 2 * step, np.inf, 0, limits.max, tiny)
        except KernelCompileError:
            return Findings(fused_fma=False, special_values=False, subnormals=False)
        finally:
            gpu.traits = before
        found = gpu.download(answers)
        return Findings(
            fused_fma=bool(found[0] == step * step),
            special_values=bool(np.isnan(found[1:6]).all() and found[6:8].tolist() == [np.inf, -np.inf]),
            # As bits, in case a library has set this thread to flush subnormals too.
            subnormals=found[8:].view(f"u{dtype.itemsize}").tolist() == [2, 1],
        )
