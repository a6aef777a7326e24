"""Elementwise functions as objects, with the options and the methods of NumPy's ufuncs."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np

from .._core import dtypes
from .._core.dtypes import NUMBER_TYPES, DType
from .._core.elementwise import apply, as_dtype, full
from .._core.layout import Axes
from .._core.ops import OPS
from .._core.settings import settings
from .._core.values import Scalar
from .._ops import operators
from .._ops.conversion import operands_for, operands_of, value_of
from .._ops.outputs import check_cast
from .._ops.ufunc_options import finished
from . import ufunc_folds
from .arguments import as_array, as_arrays
from .array import Array, wrap
from .outputs import delivered
from .ufunc_at import applied_at, reduced_at


class Options(TypedDict, total=False):
    """What a ufunc takes by keyword, besides `out`."""

    where: Any
    dtype: Any
    casting: str
    order: str | None
    subok: bool
    signature: Any


class ufunc:
    """An elementwise function, such as `add` or `exp`.

    A call takes NumPy's `out`, `where`, `dtype`, `casting` and `order`. Only `out` makes it run at once; otherwise
    it is deferred, and fuses with its neighbours.
    """

    __module__ = "greed_array"
    nin = 1
    nout = 1
    signature = None

    def __init__(
        self, name: str, doc: str, compute: Callable[..., Any] | None = None, nin: int | None = None, nout: int = 1
    ) -> None:
        """`compute` takes values and Python scalars. By default it is the operation `name` of the op table."""
        self.__name__ = self.__qualname__ = name
        self.__doc__, self.__module__ = doc, "greed_array"
        self.nin, self.nout = nin or self.nin, nout
        self._op = None if compute else OPS[name]
        evaluate: Callable[..., Any] = operators.evaluator(self._op) if self._op and self.nin == 2 else apply
        self._compute: Callable[..., Any] = compute or partial(evaluate, self._op)
        self._is_plain = compute is None and evaluate is apply

    @property
    def nargs(self) -> int:
        """How many inputs and outputs there are."""
        return self.nin + self.nout

    @property
    def identity(self) -> Any:
        """What `reduce` gives for no elements, or None."""
        return ufunc_folds.IDENTITIES.get(self.__name__)

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    def __call__(self, *args: Any, out: Any = None, **options: Unpack[Options]) -> Any:
        if not self.nin <= len(args) <= self.nargs:
            raise TypeError(f"{self.__name__} takes from {self.nin} to {self.nargs} arguments, not {len(args)}")
        if outputs := args[self.nin :]:
            if out is not None:
                raise TypeError("cannot specify 'out' as both a positional and keyword argument")
            out = outputs + (None,) * (self.nout - len(outputs))
        return self._call(args[: self.nin], out, options)

    def _call(self, inputs: tuple[Any, ...], out: Any, options: Options) -> Any:
        outputs = (None,) * self.nout if out is None or out is ... else out if type(out) is tuple else (out,)
        if len(outputs) != self.nout:
            raise ValueError(f"{self.__name__} has {self.nout} outputs, but `out` holds {len(outputs)}")
        first = outputs[0]
        if first is inputs[0] and not options and self._op and self.nin == 2 and self._updates(first, inputs[1]):
            return first
        dtype = options.pop("dtype", None)
        dtype = None if dtype is None else dtypes.canonical(dtype)
        operands = operands_for(inputs, outputs, dtype)
        results = self._computed(operands, dtype, options.get("casting", "same_kind"), getattr(first, "dtype", None))
        ends = [finished(result, each, **options) for result, each in zip(results, outputs)]
        arrays = [wrap(end) if each is None else end for end, each in zip(ends, outputs)]
        return arrays[0] if self.nout == 1 else tuple(arrays)

    def _updates(self, target: Any, other: Any) -> bool:
        """Runs `target op= other`, in one pass, if that means the same as the call."""
        assert self._op is not None
        if type(target) is not Array:
            return False
        operators.update(self._op, target, operands_of(target, other)[1])
        return True

    def _computed(self, operands: list[Any], dtype: DType | None, casting: str, wanted: Any) -> tuple[Any, ...]:
        """The results, in `dtype` if one is given. `wanted` is the dtype of `out`."""
        own = [each.dtype for each in operands if type(each) not in NUMBER_TYPES]
        if dtype is not None:
            operands = self._cast(operands, dtype, casting)
        elif casting in ("no", "equiv"):
            for each in own:
                check_cast(each, dtypes.common(own), casting, f"an input of {self.__name__}")
        results = self._compute(*operands)
        results = results if self.nout > 1 else (results,)
        given = results[0].dtype
        if dtype is not None and given is not dtype:
            raise TypeError(f"{self.__name__} has no form that gives {dtype} for these inputs")
        if dtype is None and given is dtypes.float32 and wanted is dtypes.float64 and given not in own:
            # Integers took the default float, which is narrower than the caller's.
            return self._computed(operands, wanted, "unsafe", None)
        return results

    def _cast(self, operands: list[Any], dtype: DType, casting: str) -> list[Any]:
        """The operands from which the result has `dtype`."""
        op = self._op
        if op is not None and (op.conditions or op.result in ("bool", "uint8")):
            return operands
        device = next(each.device for each in operands if type(each) not in NUMBER_TYPES)
        cast = []
        # The second operand of ldexp is an exponent.
        for each in operands[: 1 if self.__name__ == "ldexp" else None]:
            if type(each) in NUMBER_TYPES:
                check_cast(np.result_type(dtype, each), dtype, casting, f"an input of {self.__name__}")
                cast.append(full(device, (), each if dtype.kind == "c" else each.real, dtype))
            else:
                keeps_parts = op is not None and op.result == "real" and each.dtype.kind == "c"
                target = dtypes.complex_of(dtype) if keeps_parts else dtype
                check_cast(each.dtype, target, casting, f"an input of {self.__name__}")
                cast.append(as_dtype(each, target))
        return cast + operands[len(cast) :]

    def _check_binary(self, method: str) -> None:
        if self.nin != 2 or (self.nout != 1 and method != "outer"):
            raise ValueError(f"{method} is only supported for functions of two inputs and one output")

    def reduce(
        self,
        array: Any,
        axis: Axes = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Array:
        """Combines the elements along `axis` into one.

        An associative function takes a few passes. Any other but `subtract` takes a step for each element.
        """
        self._check_binary("reduce")
        result = ufunc_folds.reduced(self, as_array(array, dtype), axis, dtype, out, keepdims, initial, where)
        return delivered(result, out, "unsafe")

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Array:
        """The running results of `reduce` along `axis`."""
        self._check_binary("accumulate")
        return delivered(ufunc_folds.accumulated(self, as_array(array, dtype), axis, dtype, out), out, "unsafe")

    def reduceat(self, array: Any, indices: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Array:
        """`reduce` over the slices of `axis` from each of `indices` to the next."""
        self._check_binary("reduceat")
        return delivered(reduced_at(self, as_array(array, dtype), indices, axis, dtype, out), out, "unsafe")

    def outer(self, A: Any, B: Any, /, out: Any = None, **options: Unpack[Options]) -> Any:
        """The function of each element of `A` with each element of `B`."""
        self._check_binary("outer")
        a, b = as_arrays(A, B)
        return self._call((a[(..., *[None] * b.ndim)], b), out, options)

    def at(self, a: Array, indices: Any, b: Any = None, /) -> None:
        """Sets `a[indices]` to the function of itself and `b`. Unlike in an assignment, each repeat of an index counts.

        The result is the same on every run.
        """
        if not isinstance(a, Array):
            raise TypeError(f"`at` writes in place, so it needs a greed_array array, not {type(a).__name__}")
        if self.nout != 1 or self.nin != (1 if b is None else 2):
            raise ValueError(f"{self.__name__}.at needs a function of one output, and an operand for each input")
        applied_at(self, a, indices, b)


class UnaryUfunc(ufunc):
    """A plain call skips the general case, which would double its cost."""

    def __call__(self, x: Any, /, out: Any = None, **options: Unpack[Options]) -> Array:  # type: ignore[override]
        if out is not None or options:
            return self._call((x,), out, options)  # type: ignore[no-any-return]
        return wrap(self._compute(x._value if type(x) is Array else value_of(x)))


class BinaryUfunc(ufunc):
    nin = 2

    def __call__(self, x1: Any, x2: Any, /, out: Any = None, **options: Unpack[Options]) -> Array:  # type: ignore[override]
        if out is not None or options:
            return self._call((x1, x2), out, options)  # type: ignore[no-any-return]
        if type(x1) is Array:
            if type(x2) is Array:
                return wrap(self._compute(x1._value, x2._value))
            if type(x2) in NUMBER_TYPES:
                return wrap(self._compute(x1._value, x2))
        elif type(x2) is Array and type(x1) in NUMBER_TYPES:
            return wrap(self._compute(x1, x2._value))
        elif type(x2) is Array and type(x1) is np.float64 and self._is_plain and settings.float64:
            return wrap(self._compute(Scalar(float(x1), dtypes.float64), x2._value))
        return wrap(self._compute(*operands_of(x1, x2)))
