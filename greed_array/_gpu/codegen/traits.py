"""What shaders may assume of a device."""

from dataclasses import dataclass

from ..._core.settings import settings
from ..runtime.adapters import Adapter

# Apple GPUs allow a kernel with many registers only 384 threads, and a larger dispatch silently does not run.
_METAL_THREADS = 256


@dataclass(frozen=True)
class Traits:
    """Templates see these as `device`; library files name the flags in their `when` line."""

    native_int64: bool
    native_float64: bool
    subgroups: bool
    # Whether float32 and native float64 `fma` round once.
    fused_fma: bool
    # Whether the device's own float32 arithmetic gets NaN and infinities right.
    special_values: bool
    immediate_bytes: int
    storage_buffers: int
    workgroup_bytes: int
    workgroup_size: int
    is_hardware: bool
    # Whether shaders are translated to HLSL, for DirectX 12.
    through_hlsl: bool


def traits_of(adapter: Adapter) -> Traits:
    """The abilities that the adapter claims, less what the settings switch off. `probes.py` puts them to the test."""
    features = adapter.features.keys() - settings.disable_features
    limits = adapter.limits
    own_limits = settings.limits == "adapter"
    threads = limits["maxComputeInvocationsPerWorkgroup"] if own_limits else 256
    return Traits(
        native_int64="shader-int64" in features,
        # WGSL can bitcast an f64 only to a u64.
        native_float64=features >= {"shader-f64", "shader-int64"},
        subgroups="subgroup" in features,
        fused_fma=False,
        special_values=True,
        immediate_bytes=min(limits["maxImmediateSize"], 256) if "immediates" in features else 0,
        storage_buffers=min(limits["maxStorageBuffersPerShaderStage"], 16) if own_limits else 8,
        workgroup_bytes=limits["maxComputeWorkgroupStorageSize"] if own_limits else 16384,
        workgroup_size=min(threads, _METAL_THREADS) if adapter.backend == "Metal" else threads,
        is_hardware=adapter.is_hardware,
        through_hlsl=adapter.backend == "D3D12",
    )
