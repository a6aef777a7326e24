"""What shaders may assume of a device."""

from dataclasses import dataclass

from ..._core.settings import settings
from ..runtime.adapters import Adapter


@dataclass(frozen=True)
class Traits:
    """Templates see these as `device`; library files name the flags in their `when` line."""

    native_int64: bool
    native_float64: bool
    subgroups: bool
    # Whether float32 and native float64 `fma` round once.
    fused_fma: bool
    immediate_bytes: int
    storage_buffers: int
    workgroup_bytes: int
    workgroup_size: int
    is_hardware: bool


def traits_of(adapter: Adapter, fused_fma: bool) -> Traits:
    """The adapter's abilities, less what the settings switch off."""
    features = adapter.features.keys() - settings.disable_features
    limits = adapter.limits
    own_limits = settings.limits == "adapter"
    return Traits(
        native_int64="shader-int64" in features,
        # WGSL can bitcast an f64 only to a u64.
        native_float64=features >= {"shader-f64", "shader-int64"},
        subgroups="subgroup" in features,
        fused_fma=fused_fma,
        immediate_bytes=min(limits["maxImmediateSize"], 256) if "immediates" in features else 0,
        storage_buffers=min(limits["maxStorageBuffersPerShaderStage"], 16) if own_limits else 8,
        workgroup_bytes=limits["maxComputeWorkgroupStorageSize"] if own_limits else 16384,
        workgroup_size=limits["maxComputeInvocationsPerWorkgroup"] if own_limits else 256,
        is_hardware=adapter.is_hardware,
    )
