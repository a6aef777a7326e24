"""The operations of the sweep. Each kind draws its operands, and returns a program and its inputs."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.fft import next_fast_len

from ..harness.cases import Case, Program, size_label
from ..harness.inputs import Noise, indices, square_matrices
from .draws import ANY, FLOATS, INEXACT, INTEGERS, REALS, Draw
from .fused import fused_case

Drawn = tuple[Program, list[Any]]

_CONTIGUOUS, _MATRIX_LAYOUTS = ["contiguous"], ["contiguous", "contiguous", "transposed"]
_FORMULAS: dict[str, tuple[Program, Sequence[str]]] = {
    "add": (lambda xp, x, y: x + y, (*REALS, "complex64")),
    "multiply": (lambda xp, x, y: x * y, (*REALS, "complex64")),
    "divide": (lambda xp, x, y: x / (y + 1), INEXACT),
    "less": (lambda xp, x, y: x < y, REALS),
    "where": (lambda xp, x, y: xp.where(x > y, x, y), REALS),
    "exp": (lambda xp, x: xp.exp(x), INEXACT),
    "sin": (lambda xp, x: xp.sin(x), FLOATS),
    "sqrt": (lambda xp, x: xp.sqrt(x), FLOATS),
}


def elementwise(draw: Draw, name: str) -> Drawn:
    program, dtypes = _FORMULAS[name]
    draw.choose(dtypes)
    inputs = [draw.operand()]
    if program.__code__.co_argcount == 3:
        spread = draw.noted("broadcast", draw.one_of([None, draw.one_of(range(len(draw.shape)))]))
        inputs.append(draw.operand([1 if axis == spread else extent for axis, extent in enumerate(draw.shape)]))
    return program, inputs


def join(draw: Draw, name: str) -> Drawn:
    draw.choose(ANY)
    axis = draw.axis()
    if name in ("concat", "stack"):
        return lambda xp, x, y: getattr(xp, name)([x, y], axis=axis), [draw.operand(), draw.operand()]
    amount = draw.noted("by", draw.between(1, draw.shape[axis] - 1) if name == "roll" else draw.one_of([2, 3]))
    return lambda xp, x: getattr(xp, name)(x, amount, axis=axis), [draw.operand()]


def reduction(draw: Draw, name: str) -> Drawn:
    draw.choose({"sum": ANY, "max": REALS, "argmax": REALS, "any": ["bool"]}.get(name, FLOATS))
    axis = draw.axis_or_all()
    options = {} if axis is None else {"axis": axis}
    return lambda xp, x: getattr(xp, name)(x, **options), [draw.operand()]


def along_an_axis(draw: Draw, name: str) -> Drawn:
    draw.choose(REALS, ranks=(1, 1, 2, 2, 3))
    axis = draw.axis()
    return lambda xp, x: getattr(xp, name)(x, axis=axis), [draw.operand()]


def sets(draw: Draw, name: str) -> Drawn:
    draw.choose(("int32", "int64") if name == "bincount" else (*INTEGERS, "float32"), ranks=[1])
    if name == "bincount":
        return lambda xp, x: xp.bincount(x), [draw.operand(scale=draw.noted("bins", draw.between(10, 1e6)))]
    if name.startswith("unique"):
        return lambda xp, x: getattr(xp, name)(x), [draw.operand()]
    queries = draw.operand(layouts=_CONTIGUOUS)
    table = replace(queries, shape=draw.noted("table", draw.between(100, draw.elements)), skip=0)
    if name == "isin":
        return lambda xp, x, known: xp.isin(x, known), [queries, table]
    return lambda xp, x, known: xp.searchsorted(known, x), [queries, replace(table, finish=lambda xp, x: xp.sort(x))]


def indexing(draw: Draw, name: str) -> Drawn:
    draw.choose(["bool"] if name == "nonzero" else ANY)
    x = draw.operand(layouts=_CONTIGUOUS) if name == "nonzero" else draw.operand()
    if name in ("mask", "nonzero"):
        # Each call makes its mask, since we remember what we have learnt of one that is used again.
        rest = Noise(draw.shape, "bool", shift=0.5 - draw.noted("share", draw.one_of([0.02, 0.5, 0.9])))
        return (lambda xp, x, rest: x[~rest], [x, rest]) if name == "mask" else (lambda xp, m: xp.nonzero(~m), [rest])
    if name == "scatter":
        rows = np.random.default_rng(0).permutation(draw.shape[0])
        return _scatter, [Noise(draw.shape, draw.dtype), rows, x]
    axis = draw.axis()
    places = indices(draw.shape[axis] if name == "take" else draw.shape, draw.shape[axis])
    return lambda xp, x, places: getattr(xp, name)(x, places, axis=axis), [x, places]


def _scatter(xp: Any, target: Any, rows: Any, x: Any) -> Any:
    target[rows] = x
    return target


def fourier(draw: Draw, name: str) -> Drawn:
    whole = name.endswith("n")
    draw.choose(
        FLOATS if name[0] == "r" else ("complex64",) * 3 + ("complex128",), (2, 2, 3) if whole else (1, 2, 2, 3)
    )
    rounded = {
        "any": lambda extent: extent,
        "smooth": lambda extent: next_fast_len(extent, real=True),
        "binary": lambda extent: 2 ** round(math.log2(extent)),
    }[draw.noted("lengths", draw.one_of(["any", "smooth", "smooth", "binary"]))]
    axis = None if whole else draw.axis()
    # The input of irfft is half a spectrum.
    length = (lambda extent: rounded(2 * extent) // 2 + 1) if name == "irfft" else rounded
    draw.shape = tuple(length(extent) if axis in (None, each) else extent for each, extent in enumerate(draw.shape))
    options = {} if whole else {"axis": axis}
    x = draw.operand(layouts=_MATRIX_LAYOUTS, shift=-0.5)
    if name == "irfft":
        # Libraries differ on a spectrum whose two ends are not real.
        x = replace(x, finish=lambda xp, z, arrange=x.finish: arrange(xp, z.real + 0j))
    return lambda xp, x: getattr(xp.fft, name)(x, **options), [x]


def product(draw: Draw, name: str) -> Drawn:
    draw.dtype = draw.one_of(INEXACT)
    side = math.isqrt(draw.elements)
    if name == "batched matmul":
        rows, inner, columns = (draw.between(3, min(side, 300)) for _ in range(3))
        batch = [max(2, draw.elements // max(rows * inner, inner * columns, rows * columns))]
    else:
        batch, rows = [], draw.between(side / 30 + 2, side * 30)
        inner = max(2, draw.elements // rows)
        columns = 1 if name == "matrix-vector" else draw.between(4, min(rows, inner))
        if name == "matmul" and draw.one_of([True, False]):
            rows, inner, columns = (draw.between(side / 1.5, side) for _ in range(3))
    draw.shape = (*batch, rows, inner, columns)
    right = [inner] if name == "matrix-vector" else [*batch, inner, columns]
    layouts = _CONTIGUOUS if batch else _MATRIX_LAYOUTS
    return lambda xp, a, b: a @ b, [
        draw.operand(shape, layouts, shift=-0.5) for shape in ([*batch, rows, inner], right)
    ]


def factorisation(draw: Draw, name: str) -> Drawn:
    """The work grows faster than the elements here, so these matrices hold fewer."""
    draw.dtype = draw.one_of(FLOATS)
    iterative = name in ("eigh", "svd")
    elements = draw.elements // (40 if iterative else 4)
    order = draw.between(min(8, math.isqrt(elements)), math.isqrt(elements))
    if name in ("qr", "svd"):
        order = max(order, math.isqrt(elements) // 30)
        draw.shape = (elements // order, order)
        program = (
            (lambda xp, a: xp.linalg.qr(a)) if name == "qr" else lambda xp, a: xp.linalg.svd(a, full_matrices=False)
        )
        return program, [draw.operand(layouts=_CONTIGUOUS, shift=-0.5)]
    if draw.one_of([True, False]) or iterative:
        batch, order = [], draw.between(math.isqrt(elements) / 3 + 1, math.isqrt(elements))
    else:
        batch = [draw.between(2, elements // order**2) if order > 64 else max(2, elements // order**2)]
    draw.shape = (*batch, order, order)
    shape, dtype = draw.shape[:-1], draw.dtype
    inputs: list[Any] = [lambda: square_matrices(shape, dtype, symmetric=name in ("cholesky", "eigh"))]
    if name == "solve":
        inputs.append(Noise((*shape, draw.noted("columns", draw.one_of([1, 1, 16]))), dtype))
    return lambda xp, *arrays: getattr(xp.linalg, name)(*arrays), inputs


KINDS: dict[str, tuple[Callable[[Draw, str], Drawn], Sequence[str]]] = {
    "elementwise": (elementwise, list(_FORMULAS)),
    "joins": (join, ["concat", "stack", "roll", "repeat"]),
    "reductions": (reduction, ["sum", "sum", "mean", "var", "max", "argmax", "any"]),
    "scans": (along_an_axis, ["cumulative_sum"] * 2),
    "sorts": (along_an_axis, ["sort", "argsort"] * 2),
    "sets": (sets, ["unique_values", "unique_counts", "unique_inverse", "bincount", "searchsorted", "isin"]),
    "indexing": (indexing, ["take", "take_along_axis", "mask", "nonzero", "scatter"]),
    "FFT": (fourier, ["fft", "rfft", "irfft", "fftn", "rfftn"]),
    "products": (product, ["matmul", "matmul", "batched matmul", "matrix-vector"]),
    "factorisations": (factorisation, ["cholesky", "solve", "inv", "qr", "eigh", "svd"]),
}
_ESSENCES: dict[str, Callable[[Any], Any]] = {
    "qr": lambda result: abs(result[1]),
    "svd": lambda result: result[1],
    "eigh": lambda result: result[0],
}
_ROUNDING_KINDS = ("reductions", "scans", "FFT", "products", "factorisations")


def _operation_case(draw: Draw) -> Case:
    group, name = draw.one_of([(group, name) for group, (_, names) in KINDS.items() for name in names])
    program, inputs = KINDS[group][0](draw, name)
    rounds = np.dtype(draw.dtype).kind in "fc" and group in ("elementwise", *_ROUNDING_KINDS)
    single = draw.dtype in ("float32", "complex64")
    return Case(
        group,
        " ".join([name, draw.dtype, *draw.notes]),
        program,
        lambda: [source() if callable(source) else source for source in inputs],
        tolerance=0 if not rounds else 1e-10 if not single else 1e-3 if name in _ESSENCES else 1e-4,
        size=size_label(draw.shape),
        essence=_ESSENCES.get(name, lambda result: result),
        wide_reference=group in _ROUNDING_KINDS,
    )


def drawn_cases(seed: int, count: int, elements: Sequence[float], pattern: str, fused: bool = False) -> list[Case]:
    """Those of a seed's first `count` cases that match. A case depends only on its seed and place."""
    cases = [(fused_case if fused else _operation_case)(Draw(seed, index, elements)) for index in range(count)]
    return [case for case in cases if re.search(pattern, case.title)]
