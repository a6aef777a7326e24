"""The libraries under comparison, behind one interface. Each runs its own functions, with no compatibility layer."""

import importlib.util
from types import SimpleNamespace

import numpy as np

import greed_array


class NumPy:
    name = "NumPy"
    xp = np

    def array(self, data):
        return data.copy()

    def to_numpy(self, x):
        return np.asarray(x)

    def launch(self, results):
        """Makes sure that the work behind `results` is queued."""

    def wait(self):
        """Returns when all queued work has run."""

    def release(self):
        """Gives pooled memory back, and returns the bytes still held."""
        return 0

    def held(self):
        """The most bytes held since `release`."""
        return 0


class Greed(NumPy):
    name = "greed_array"
    xp = greed_array

    def array(self, data):
        return greed_array.asarray(data)

    def launch(self, results):
        for result in results:
            if isinstance(result, greed_array.Array):
                result[...]  # a view of a deferred array computes it

    def wait(self):
        greed_array.synchronize()

    def release(self):
        greed_array.empty_cache()
        return self.held()

    def held(self):
        counters = greed_array.counters()
        return counters.bytes_in_use + counters.bytes_pooled


class CuPy(NumPy):
    name = "CuPy"

    def __init__(self):
        import cupy

        self._cupy = cupy
        self.xp = SimpleNamespace(**vars(cupy))
        self.xp.asin = cupy.arcsin
        self.xp.cumulative_sum = cupy.cumsum
        self.xp.unique_counts = lambda x: cupy.unique(x, return_counts=True)

    def array(self, data):
        return self._cupy.asarray(data)

    def to_numpy(self, x):
        return self._cupy.asnumpy(x)

    def wait(self):
        self._cupy.cuda.runtime.deviceSynchronize()

    def release(self):
        self._cupy.get_default_memory_pool().free_all_blocks()
        return self.held()

    def held(self):
        return self._cupy.get_default_memory_pool().total_bytes()


class PyTorch(NumPy):
    name = "PyTorch"

    def __init__(self):
        import torch

        self._torch = torch
        self.xp = SimpleNamespace(**vars(torch))
        self.xp.max = lambda x, axis=(), keepdims=False: torch.amax(x, axis, keepdims)
        self.xp.var = lambda x, axis=None: torch.var(x, axis, correction=0)
        self.xp.std = lambda x, axis=None: torch.std(x, axis, correction=0)
        self.xp.sort = lambda x: torch.sort(x, stable=True).values
        self.xp.argsort = lambda x: torch.argsort(x, stable=True)
        self.xp.cumulative_sum = lambda x, axis=0: torch.cumsum(x, axis)
        self.xp.unique_counts = lambda x: torch.unique(x, return_counts=True)

    def array(self, data):
        return self._torch.from_numpy(data).cuda()

    def to_numpy(self, x):
        return x.cpu().numpy() if isinstance(x, self._torch.Tensor) else np.asarray(x)

    def wait(self):
        self._torch.cuda.synchronize()

    def release(self):
        self._torch.cuda.empty_cache()
        self._torch.cuda.reset_peak_memory_stats()
        return self.held()

    def held(self):
        return self._torch.cuda.max_memory_allocated()


def installed(skip):
    """greed_array, and those of the others that are installed and not named in `skip`."""
    others = {"numpy": NumPy, "cupy": CuPy, "torch": PyTorch}
    return [Greed()] + [kind() for name, kind in others.items() if name not in skip and importlib.util.find_spec(name)]
