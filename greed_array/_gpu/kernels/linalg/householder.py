"""Householder QR of one panel. A panel too tall for a workgroup is cut into tiles, whose R factors are stacked and
factorised in turn: a tree, known as TSQR.
"""

from typing import NamedTuple

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.values import View
from ...context import Context
from ..matmul import multiply, subtract_product
from ..script import Script
from .blocks import launch_in_parts, register_entries
from .copies import adjoint, flip

_THREADS = 256
_MAX_WIDTH = 64
# The most that a thread holds. A tile of float64 as wide as `_MAX_WIDTH` needs this much.
_THREAD_BYTES, _THREAD_ENTRIES = 512, 64
# One thread adds up all the teams' shares of a column.
_MAX_TEAMS = 32
_MAX_LINES = 64
# A value for each column of a workgroup takes at most this.
_KEEPER_BYTES = 2048


class _Tiling(NamedTuple):
    """The options of shaders/linalg/tile.wgsl, and how a workgroup is shared out."""

    options: dict[str, int]
    height: int
    lanes: int
    teams: int
    slots: int


def _tiling(gpu: Context, dtype: DType, rows: int, columns: int) -> _Tiling:
    entries = min(register_entries(gpu, dtype, _THREAD_BYTES), _THREAD_ENTRIES)
    wide = 4 if entries == _THREAD_ENTRIES else 2
    each, lanes, keepers = entries // wide, -(-columns // wide), min(_KEEPER_BYTES // dtype.itemsize, _THREADS)
    room = gpu.traits.workgroup_bytes - (wide * (_THREADS + 16) + 2 * keepers) * dtype.itemsize
    lines = min(room // (each * dtype.itemsize + 16), _MAX_LINES)
    held = min(_THREADS // lanes, lines)
    teams = min(-(-rows // each), held, _MAX_TEAMS)
    options = {"threads": _THREADS, "each": each, "wide": wide, "lines": lines, "keepers": keepers}
    return _Tiling(options, teams * each, lanes, teams, min(held // teams, keepers // columns))


def panel_width(gpu: Context, dtype: DType) -> int:
    """The widest panel whose tree still shrinks fourfold at each level."""
    width = _MAX_WIDTH
    while gpu.plan(_tiling, dtype, 1 << 30, width).height < 4 * width:
        width //= 2
    return width


def fits_one_tile(gpu: Context, panel: View) -> bool:
    return panel.shape[1] <= gpu.plan(_tiling, panel.dtype, *panel.shape[1:]).height


def _launch(script: Script, template: str, v: View, top: View, third: View, columns: int, *own: int) -> None:
    gpu, (count, rows, reflectors) = script.gpu, v.shape
    tiling = gpu.plan(_tiling, v.dtype, rows, columns)
    tiles = -(-rows // tiling.height)
    kernel = gpu.kernel(template, T=v.dtype, **tiling.options)
    launch_in_parts(
        script,
        kernel,
        -(-count * tiles // tiling.slots),
        2 * tiling.slots * tiling.height * columns * reflectors,
        [v, top, third],
        *(rows, columns, min(rows, reflectors), tiling.height, tiling.lanes, tiling.teams, tiling.slots),
        *(tiles, count * tiles),
        *(v.offset, *v.strides[:2], top.offset, *top.strides[:2]),
        *own,
    )


def reflect(script: Script, panel: View, r: View) -> list[View]:
    """Writes the panel's R to `r`. Returns the reflectors of each level of the tree; the first replace the panel."""
    count, rows, columns = panel.shape
    height = script.gpu.plan(_tiling, panel.dtype, rows, columns).height
    # A short last tile has fewer rows of R. Padding them with zeros would spoil Q if the rank is deficient.
    stacked_rows = rows // height * columns + min(rows % height, columns)
    top = r if rows <= height else script.empty((count, stacked_rows, columns), panel.dtype)
    _launch(script, "linalg/qr_reflect", panel, top, top, columns, False)
    return [panel] if top is r else [panel, *reflect(script, top, r)]


def expand(script: Script, levels: list[View], q: View) -> None:
    """Writes the first columns of Q, and uses up `levels`. Unless there is one level, `q` is as wide as they are."""
    top = None
    for level in reversed(levels):
        out = q if level is levels[0] else level
        _launch(
            script, "linalg/qr_expand", level, top or level, out, q.shape[2], top is None, out.offset, *out.strides[:2]
        )
        top = level


def _invert(script: Script, block: View, rebuilds: bool, writes_diagonal: bool) -> tuple[View, View]:
    """The middle factor and the signs of shaders/linalg/qr_middle.wgsl."""
    gpu, (count, _, size) = script.gpu, block.shape
    middle = script.empty((count, size, size), block.dtype)
    signs = script.empty((count, size), dtypes.real_of(block.dtype))
    kernel = gpu.kernel("linalg/qr_middle", T=block.dtype, each=gpu.plan(panel_width, block.dtype))
    script.launch(
        kernel, count, [block, middle, signs], size, block.offset, *block.strides[:2], rebuilds, writes_diagonal
    )
    return middle, signs


def lapack_signs(script: Script, q: View) -> View:
    """The signs that turn the columns of a tree's Q, and the rows of its R, into those of plain Householder QR."""
    return _invert(script, q, rebuilds=True, writes_diagonal=False)[1]


class BlockReflector(NamedTuple):
    """The unitary matrix I - V M V^H."""

    vectors: View
    middle: View

    def apply(self, script: Script, target: View, inverse: bool) -> None:
        """Multiplies `target` from the left, in place."""
        products = multiply(script, adjoint(script, self.vectors), target)
        middle = adjoint(script, self.middle) if inverse else self.middle
        subtract_product(script, target, self.vectors, multiply(script, middle, products))


def block_reflector(script: Script, panel: View, r: View) -> BlockReflector:
    """The complete Q of a panel that is not wide, whose place its vectors take. Writes R to `r`."""
    if fits_one_tile(script.gpu, panel):
        gram = script.empty(r.shape, r.dtype)
        _launch(script, "linalg/qr_reflect", panel, r, gram, panel.shape[2], True)
        return BlockReflector(panel, _invert(script, gram, rebuilds=False, writes_diagonal=False)[0])
    expand(script, reflect(script, panel, r), panel)
    middle, signs = _invert(script, panel, rebuilds=True, writes_diagonal=True)
    flip(script, r, signs[:, :, None])
    return BlockReflector(panel, middle)
