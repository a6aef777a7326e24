"""The exact copies between the steps of a factorisation, as launches of a script. One kernel makes them all."""

from enum import IntEnum
from math import prod

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.layout import Shape
from ...._core.values import View
from ..script import Member, Script

_THREADS = 128
# The loads that a thread has in flight.
_TURNS = 8
# The threads of a survey, which all meet at a few exponents, and the most rows that one takes.
_SURVEYORS, _MOST_SURVEYED = 1 << 16, 256


class Effect(IntEnum):
    """See shaders/linalg/arrange.wgsl."""

    COPY = 0
    ZERO = 1
    IDENTITY = 2
    CONJUGATE = 3
    FLIP = 4
    SCALE_UP = 5
    SCALE_DOWN = 6
    NORMALISE = 7


def _walk(script: Script, template: str, views: list[View], height: int, hermitian: bool, *members: Member) -> None:
    """Launches a kernel that includes shaders/linalg/walk.wgsl."""
    source = views[0]
    count, rows, columns = source.shape
    items = count * -(-rows // height) * columns
    kernel = script.gpu.kernel(template, T=source.dtype, threads=_THREADS, turns=_TURNS)
    walk: list[Member] = [items, rows, columns, height, source, *source.strides, hermitian]
    script.launch(kernel, -(-items // _THREADS), views, *walk, *members)


def assign(
    script: Script,
    out: View,
    source: View,
    effect: Effect = Effect.COPY,
    marks: View | None = None,
    level: int = 0,
    hermitian: bool = False,
    status: View | None = None,
) -> View:
    """Writes one stack to another, which may be the same, and returns that. `marks` are words, and are broadcast."""
    views = [source, (marks or out).broadcast(out.shape), out]
    if out.shape[1] > 1 and abs(out.strides[1]) < abs(out.strides[2]):
        views = [view.transposed() for view in views]
    places: list[Member] = [views[2], *views[2].strides, views[1], *views[1].strides]
    _walk(script, "linalg/arrange", [*views, status or out], _TURNS, hermitian, effect, level, *places)
    return out


def copy(script: Script, source: View, effect: Effect = Effect.COPY, marks: View | None = None, level: int = 0) -> View:
    return assign(script, script.empty(source.shape, source.dtype), source, effect, marks, level)


def assign_real(script: Script, out: View, source: View) -> None:
    """Writes real matrices to ones that may be complex."""
    if out.dtype.kind == "c":
        out = assign(script, out, out, Effect.ZERO).part(0)
    assign(script, out, source)


def zeros(script: Script, shape: Shape, dtype: DType, like: DType | None = None) -> View:
    """They are written as elements of `like`, so that a job needs the kernel for one dtype only."""
    like = like or dtype
    # A thread writes a column, so the elements are taken as whole rows.
    rows = -(-prod(shape) * dtype.itemsize // (like.itemsize * _THREADS))
    room = script.empty((1, rows, _THREADS), like)
    assign(script, room, room, Effect.ZERO)
    return View(room.device, room.storage, dtype, (), ()).in_shape(shape)


def identities(script: Script, shape: Shape, dtype: DType) -> View:
    out = script.empty(shape, dtype)
    return assign(script, out, out, Effect.IDENTITY)


def adjoint(script: Script, stack: View) -> View:
    """The conjugate transposes: a view if they are real."""
    return (copy(script, stack, Effect.CONJUGATE) if stack.dtype.kind == "c" else stack).transposed()


def flip(script: Script, stack: View, signs: View) -> None:
    """Negates the entries for which the real `signs`, broadcast, are negative."""
    words = signs.dtype.itemsize // 4
    strides = tuple([words * stride for stride in signs.strides])
    marks = View(signs.device, signs.storage, dtypes.uint32, signs.shape, strides, words * (signs.offset + 1) - 1)
    assign(script, stack, stack, Effect.FLIP, marks)


def survey(script: Script, stack: View, by_column: bool, hermitian: bool = False) -> View:
    """The greatest biased exponent in each matrix or in each of its columns, as marks for scaling."""
    count, _, columns = stack.shape
    exponents = zeros(script, (count, 1, columns if by_column else 1), dtypes.uint32, like=stack.dtype)
    height = min(-(-stack.size // (_SURVEYORS * _TURNS)) * _TURNS, _MOST_SURVEYED)
    _walk(script, "linalg/survey", [stack, exponents], height, hermitian, exponents.shape[2], by_column)
    return exponents


def normalise(script: Script, stack: View, out: View, status: View, hermitian: bool = False) -> View:
    """Writes each matrix to `out`, divided by a power of two near its largest entry, and returns the marks.

    One that is not finite is reported, and becomes zero. `out` is row-major.
    """
    exponents = survey(script, stack, by_column=False, hermitian=hermitian)
    assign(script, out, stack, Effect.NORMALISE, exponents, hermitian=hermitian, status=status)
    return exponents
