"""Finds the WebGPU adapters of this machine, best first."""

import os
from dataclasses import dataclass
from functools import cache
from typing import Any

_TYPE_RANK = {"DiscreteGPU": 0, "IntegratedGPU": 1}


@dataclass(frozen=True)
class Adapter:
    """One GPU, or software rasteriser, through one back end."""

    name: str
    backend: str
    driver: str
    is_hardware: bool
    features: frozenset[str]
    limits: dict[str, int]
    handle: Any

    def __str__(self) -> str:
        return f"{self.name} ({self.backend})"


@cache
def find_adapters() -> tuple[Adapter, ...]:
    """Hardware before software, and OpenGL last within each."""
    # Mesa's device-selection layer prints an error where there is no desktop session.
    os.environ.setdefault("NODEVICE_SELECT", "1")
    import wgpu

    def rank(handle: Any) -> tuple[bool, bool, int]:
        kind = handle.info["adapter_type"]
        return kind == "CPU", handle.info["backend_type"] == "OpenGL", _TYPE_RANK.get(kind, len(_TYPE_RANK))

    return tuple(
        Adapter(
            name=handle.info["device"],
            backend=handle.info["backend_type"],
            driver=handle.info["description"],
            is_hardware=handle.info["adapter_type"] != "CPU",
            features=frozenset(handle.features),
            limits=dict(handle.limits),
            handle=handle,
        )
        for handle in sorted(wgpu.gpu.enumerate_adapters_sync(), key=rank)
        # NVIDIA's OpenGL adapter is listed with a context too old for compute shaders.
        if handle.limits["max-compute-invocations-per-workgroup"]
    )
