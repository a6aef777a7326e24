"""NumPy's `vectorize`."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .._array.array import Array
from .._core import layout
from .._core.dtypes import DType
from .._ops.conversion import host_dtype
from .._standard.creation import asarray
from .._standard.manipulation import broadcast_to
from .files import downloaded, on_host
from .operands import cast, copied, device_for, extremes

__all__ = ["vectorize"]


def _fits(result: Array, dtype: DType) -> bool:
    """NumPy raises for a result that an integer dtype cannot hold."""
    if dtype.kind not in "iu" or dtype is result.dtype:
        return True
    least, greatest = extremes(result)
    return bool(np.iinfo(dtype).min <= least <= greatest <= np.iinfo(dtype).max)


class vectorize:
    """Makes a function of arrays from a Python function of numbers, with the arguments of `numpy.vectorize`.

    A function made of arithmetic, comparisons, branches, `abs`, `min`, `max`, and functions such as `math.sin` runs on
    the device, in Python's precision, and then waits to check that Python would not have raised. Any other is called
    on the host, once for each element.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any] | None = None,
        otypes: Any = None,
        doc: str | None = None,
        excluded: Iterable[str | int] | None = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        self.pyfunc, self.otypes, self.cache, self.signature = pyfunc, otypes, cache, signature
        self.excluded, self._doc = set(excluded or ()), doc
        if pyfunc is not None:
            # This checks the arguments.
            self._in_numpy()
            functools.update_wrapper(self, pyfunc, updated=())
            self.__doc__ = doc or self.__doc__

    def _in_numpy(self) -> Callable[..., Any]:
        assert self.pyfunc is not None
        return np.vectorize(self.pyfunc, self.otypes, None, self.excluded, self.cache, self.signature)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.pyfunc is None:
            if len(args) != 1 or kwargs:
                raise TypeError("vectorize with only options is a decorator, and takes one function")
            return vectorize(args[0], self.otypes, self._doc, self.excluded, self.cache, self.signature)
        arrays = [each for each in (*args, *kwargs.values()) if isinstance(each, Array)]
        if arrays and (results := self._on_device(arrays, args, kwargs)) is not None:
            return results[0] if len(results) == 1 else results
        found, device = on_host(self._in_numpy(), *args, **kwargs), device_for(None, next(iter(arrays), None))
        if isinstance(found, tuple):
            return tuple(asarray(each, device=device) for each in found)
        return asarray(found, device=device)

    def _on_device(self, arrays: list[Array], args: Any, kwargs: dict[str, Any]) -> tuple[Array, ...] | None:
        # Imported here because few programs need it.
        from .tracing import traced

        given: dict[Any, Any] = dict(enumerate(args)) | kwargs
        if self.signature is not None or any(isinstance(given.get(name), Array) for name in self.excluded):
            return None
        shape = layout.broadcast_shapes(*(each.shape for each in arrays))
        if 0 in shape or (results := traced(self.pyfunc, args, kwargs, arrays[0])) is None:
            return None

        def first(obj: Any) -> Any:
            return downloaded(obj[(0,) * obj.ndim]) if isinstance(obj, Array) else obj

        # As in NumPy, the first element's results decide the dtypes.
        sample = self._in_numpy()(*map(first, args), **{name: first(each) for name, each in kwargs.items()})
        types = [host_dtype(each.dtype) for each in (sample if isinstance(sample, tuple) else [sample])]
        if not all(map(_fits, results, types)):
            return None
        return tuple(copied(broadcast_to(cast(each, dtype), shape)) for each, dtype in zip(results, types))
