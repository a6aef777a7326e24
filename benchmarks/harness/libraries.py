"""The libraries under comparison, behind one interface. Each runs its own functions, with no compatibility layer."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from math import prod
from typing import Any

import numpy as np

from .cases import OURS, Program
from .inputs import Noise, Stream, noise

# Smaller inputs are made on the host and handed over, so that the library places them as it would a user's.
_MADE_ON_DEVICE = 1 << 20
_SCIPY_MODULES = ("ndimage", "signal", "special")


class Namespace:
    """A module under the standard's names, with SciPy's modules as attributes."""

    def __init__(self, module: Any, scipy: str = "", **renamed: Any) -> None:
        vars(self).update(renamed, _module=module, _scipy=scipy)

    def __getattr__(self, name: str) -> Any:
        from_scipy = self._scipy and name in _SCIPY_MODULES
        vars(self)[name] = import_module(f"{self._scipy}.{name}") if from_scipy else getattr(self._module, name)
        return vars(self)[name]


class Library:
    """Making one imports it, and leaves the GPU alone until `open`."""

    name: str
    module: str
    # Whether it keeps compiled kernels on disk, so that other processes can compile them ahead.
    caches_kernels = False
    xp: Any

    def open(self) -> str:
        """Starts the device, and describes it."""
        self._stream = Stream(self.array)
        self.to_numpy(self.array(np.ones(_MADE_ON_DEVICE, np.float32)) + 1)
        return f"{self.name} {import_module(self.module).__version__}"

    def make(self, source: Any) -> Any:
        """An input of a case, as the library's own array."""
        if not isinstance(source, Noise):
            return self.array(source) if isinstance(source, np.ndarray) else source
        if prod(np.atleast_1d(source.shape).tolist()) < _MADE_ON_DEVICE:
            return source.finish(self.xp, self.array(source.values(noise).astype(source.dtype)))
        return source.finish(self.xp, self.converted(source.values(self._stream), source.dtype))

    def array(self, data: np.ndarray) -> Any:
        return self.xp.asarray(data)

    def converted(self, x: Any, dtype: str) -> Any:
        """A new array."""
        return x.astype(dtype)

    def to_numpy(self, x: Any) -> np.ndarray:
        return np.asarray(x)

    def prepared(self, program: Program) -> Program:
        """The program as a function of its arrays."""
        return partial(program, self.xp)

    def configured(self, settings: Mapping[str, Any]) -> AbstractContextManager[Any]:
        return nullcontext()

    def launch(self, results: Any) -> None:
        """Makes sure that the work behind a sequence of results is queued."""

    def wait(self) -> None:
        """Returns when all queued work has run."""

    def compiles(self) -> int:
        """How many kernels it has compiled, if it may do so after a program's first call."""
        return 0

    def release(self) -> int:
        """Gives pooled memory back, and returns the bytes still held."""
        return 0

    def held(self) -> int:
        """The most bytes held since `release`."""
        return 0


class NumPy(Library):
    name, module = "NumPy", "numpy"

    def __init__(self) -> None:
        self.xp = Namespace(np, "scipy", argsort=partial(np.argsort, stable=True), unique_values=np.unique)

    def array(self, data: np.ndarray) -> Any:
        return np.array(data)


class Greed(Library):
    name = module = OURS
    caches_kernels = True

    def __init__(self) -> None:
        self.xp = import_module(OURS)

    def open(self) -> str:
        return f"{super().open()} on {self.xp.__array_namespace_info__().default_device().description}"

    def configured(self, settings: Mapping[str, Any]) -> AbstractContextManager[Any]:
        return self.xp.config(**settings)

    def launch(self, results: Any) -> None:
        for result in results:
            if isinstance(result, self.xp.Array):
                result[...]  # this view of a deferred array computes it

    def wait(self) -> None:
        self.xp.synchronize()

    def compiles(self) -> int:
        return self.xp.counters().pipelines_compiled

    def release(self) -> int:
        self.xp.empty_cache()
        return self.held()

    def held(self) -> int:
        counters = self.xp.counters()
        return counters.bytes_in_use + counters.bytes_pooled


class GreedBesideCuda(Greed):
    """Ours in a process where CuPy has started CUDA, which holds an NVIDIA card at full clock."""

    name = "beside CUDA"

    def open(self) -> str:
        self._held = import_module("cupy").empty(1)
        return super().open()


class CuPy(Library):
    name, module = "CuPy", "cupy"
    caches_kernels = True

    def __init__(self) -> None:
        cupy = self._cupy = import_module("cupy")
        self.xp = Namespace(
            cupy,
            "cupyx.scipy",
            asin=cupy.arcsin,
            concat=cupy.concatenate,
            permute_dims=cupy.transpose,
            cumulative_sum=cupy.cumsum,
            unique_values=cupy.unique,
            unique_counts=partial(cupy.unique, return_counts=True),
            unique_inverse=partial(cupy.unique, return_inverse=True),
        )

    def to_numpy(self, x: Any) -> np.ndarray:
        return self._cupy.asnumpy(x)

    def wait(self) -> None:
        self._cupy.cuda.runtime.deviceSynchronize()

    def release(self) -> int:
        self._cupy.fft.config.get_plan_cache().clear()
        self._cupy.get_default_memory_pool().free_all_blocks()
        return self.held()

    def held(self) -> int:
        return self._cupy.get_default_memory_pool().total_bytes()


class PyTorch(Library):
    name, module = "PyTorch", "torch"

    def __init__(self) -> None:
        torch = self._torch = import_module("torch")

        def along_axis(transform: Program) -> Program:
            return lambda x, axis=-1: transform(x, dim=axis)

        self.xp = Namespace(
            torch,
            max=lambda x, axis=None, keepdims=False: torch.amax(x, () if axis is None else axis, keepdims),
            var=lambda x, axis=None: torch.var(x, axis, correction=0),
            std=lambda x, axis=None: torch.std(x, axis, correction=0),
            sort=lambda x, axis=-1: torch.sort(x, dim=axis, stable=True).values,
            argsort=lambda x, axis=-1: torch.argsort(x, dim=axis, stable=True),
            cumulative_sum=lambda x, axis=0: torch.cumsum(x, axis),
            unique_values=torch.unique,
            unique_counts=partial(torch.unique, return_counts=True),
            unique_inverse=partial(torch.unique, return_inverse=True),
            nonzero=partial(torch.nonzero, as_tuple=True),
            permute_dims=torch.permute,
            roll=lambda x, shift, axis: torch.roll(x, shift, axis),
            repeat=lambda x, repeats, axis: torch.repeat_interleave(x, repeats, axis),
            take=lambda x, indices, axis: torch.index_select(x, axis, indices),
            take_along_axis=lambda x, indices, axis: torch.gather(x, axis, indices),
            fft=Namespace(
                torch.fft,
                fft=along_axis(torch.fft.fft),
                rfft=along_axis(torch.fft.rfft),
                irfft=along_axis(torch.fft.irfft),
            ),
        )

    def array(self, data: np.ndarray) -> Any:
        return self._torch.from_numpy(data).cuda()

    def converted(self, x: Any, dtype: str) -> Any:
        return x.to(getattr(self._torch, dtype), copy=True)

    def to_numpy(self, x: Any) -> np.ndarray:
        return x.cpu().numpy() if isinstance(x, self._torch.Tensor) else np.asarray(x)

    def wait(self) -> None:
        self._torch.cuda.synchronize()

    def release(self) -> int:
        self._torch.cuda.empty_cache()
        self._torch.cuda.reset_peak_memory_stats()
        return self.held()

    def held(self) -> int:
        return self._torch.cuda.max_memory_allocated()


class Jax(Library):
    """Whole programs under `jax.jit`. NumPy makes the inputs, since JAX would compile that for every shape."""

    name, module = "JAX", "jax"

    def __init__(self) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self._jax, self._latest = import_module("jax"), ()
        self.xp = Namespace(self._jax.numpy, nn=self._jax.nn)

    def make(self, source: Any) -> Any:
        if isinstance(source, Noise):
            source = source.finish(np, source.values(noise).astype(source.dtype, copy=False))
        return self.array(source)

    def array(self, data: np.ndarray) -> Any:
        return self._jax.device_put(data)

    def prepared(self, program: Program) -> Program:
        return self._jax.jit(super().prepared(program))

    def launch(self, results: Any) -> None:
        self._latest = results

    def wait(self) -> None:
        for result in self._latest:
            result.block_until_ready()
        self._latest = ()


# By the names that the command line takes.
LIBRARIES: dict[str, type[Library]] = {
    "ours": Greed,
    "beside-cuda": GreedBesideCuda,
    "cupy": CuPy,
    "torch": PyTorch,
    "jax": Jax,
    "numpy": NumPy,
}
