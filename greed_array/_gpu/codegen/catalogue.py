"""The kernels of one device, each built once."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from ..runtime.kernel import Kernel
from ..runtime.runtime import Runtime
from .builder import Builder
from .fusion import Fused
from .traits import Traits

MAX_KERNELS = 1024


class Catalogue:
    """`kernel(traits, template, **options)` is the kernel of shaders/`template`.wgsl."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._builder = lru_cache(maxsize=None)(Builder)
        self.kernel = lru_cache(maxsize=MAX_KERNELS)(self._build)

    def _build(self, traits: Traits, template: str, **options: Hashable) -> Kernel:
        fused = [option for option in options.values() if isinstance(option, Fused)]
        words = [str(option) for option in options.values() if isinstance(option, str | np.dtype)]
        named = dict.fromkeys(words)
        label = " ".join(filter(None, [template, *named, *(f"[{each.label}]" for each in fused if each.label)]))
        definitions = "\n".join(each.definitions for each in fused if each.definitions)
        return Kernel(self._builder(traits).build(template, options, label, definitions), self._runtime)
