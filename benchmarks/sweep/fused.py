"""The main table's fused programs, in turn, at random sizes."""

from dataclasses import replace
from functools import partial

from ..harness.cases import Case, size_label
from ..rows.fused import ROWS
from .draws import Draw

_PROGRAMS = [cases[0] for cases in ROWS]
_CENTRES = 64


def fused_case(draw: Draw) -> Case:
    case = _PROGRAMS[draw.index % len(_PROGRAMS)]
    size: int | tuple[int, int] = draw.elements
    if case.name.startswith("distances"):
        # The elements are those of the result.
        size = (max(3, draw.elements // _CENTRES), draw.between(2, _CENTRES))
    elif " x " in case.size:
        columns = draw.between(8, 4096)
        size = (max(3, draw.elements // columns), columns)
    return replace(case, inputs=partial(case.inputs.func, size), size=size_label(size))
