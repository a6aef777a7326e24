"""Lays out the stages of shaders/fft/fixed_length.wgsl: their tasks, their roots and their workgroup memory."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from ...._core.dtypes import DType
from ...._core.values import HostArray, View
from ...context import Context
from .machine import Machine
from .tables import roots_of_unity, twiddles
from .tiles import Tile, scatters

# Workgroup memory serves this many bytes at once, if no two of them are a multiple of it apart.
_BANK_BYTES = 128


class Grid(NamedTuple):
    """Where points lie in workgroup memory: lines `pitch` cells apart, with `gap` spare cells after each `block`."""

    pitch: int
    block: int
    gap: int


class Stage(NamedTuple):
    """A line is so many `tasks`, and each joins `radix` transforms of length `span`. Radix 1 only moves points."""

    radix: int
    tasks: int
    span: int
    # Whether neighbouring threads take neighbouring lines, and not neighbouring tasks of one line.
    across: bool
    # Whether a task instead untangles points k and -k of a real sequence's transform.
    mirrors: bool = False
    ends_chirp: bool = False
    # The most tasks that fall to one thread.
    turns: int = 0
    first_root: int = 0
    # How the points come from the stage before, unless they are in the right registers already.
    grid: Grid | None = None


class Ends(NamedTuple):
    """What the stages need to know of a pass's input and output."""

    reads_across: bool
    writes_across: bool
    reads_spectrum: bool
    writes_spectrum: bool
    convolves: bool


def stages_for(machine: Machine, length: int, tile: Tile, ends: Ends) -> tuple[Stage, ...]:
    """A transform of the tile's length, or two if they make a convolution, with what either end needs around them."""
    inner = prod(tile.radices)
    chirped = inner != length
    across = ends.reads_across and ends.writes_across
    mirroring, moving = Stage(2, length // 2 + 1, 1, False, mirrors=True), Stage(1, length, 1, False)

    there = _butterfly_stages(tile.radices, across)
    if ends.reads_spectrum and not chirped:
        there.insert(0, mirroring)
    elif there[0].tasks == 1 and not ends.reads_across:
        there.insert(0, moving)
    there[0] = there[0]._replace(across=ends.reads_across)

    back = _butterfly_stages(tile.radices[::-1], across) if chirped or ends.convolves else []
    if back:
        back[0] = back[0]._replace(across=there[-1].across)
        back[-1] = back[-1]._replace(ends_chirp=chirped)

    stages = there + back
    # A stage that takes its points from registers or from memory cannot change its seating.
    is_seated = len(back or there) == 1 and stages[-1].across != ends.writes_across
    if ends.writes_spectrum:
        stages.append(mirroring)
    elif is_seated or (not ends.writes_across and scatters(stages[-1].tasks * machine.dtype.itemsize)):
        stages.append(moving)
    stages[-1] = stages[-1]._replace(across=ends.writes_across)

    placed: list[Stage] = []
    for index, stage in enumerate(stages):
        crosses = index > 0 and not (back and index == len(there))
        grid = _grid(machine, inner, tile, placed[-1], stage) if crosses else None
        turns = -(-tile.slots * stage.tasks // tile.threads)
        placed.append(stage._replace(turns=turns, first_root=root_count(placed), grid=grid))
    return tuple(placed)


def _butterfly_stages(radices: tuple[int, ...], across: bool) -> list[Stage]:
    return [Stage(radix, prod(radices) // radix, prod(radices[:at]), across) for at, radix in enumerate(radices)]


def _grid(machine: Machine, length: int, tile: Tile, writer: Stage, reader: Stage) -> Grid:
    """The grid that fits with the fewest bank conflicts, found by trying each on the first threads."""
    cell_bytes = machine.dtype.itemsize // 2
    banks = _BANK_BYTES // cell_bytes
    block = writer.span * writer.radix
    takes_gaps = 1 < block < length and not writer.mirrors
    gaps = np.arange(min(banks, block // 4 + 1) if takes_gaps else 1)[:, None]
    pitches = length + writer.mirrors + length // block * gaps + np.arange(banks if tile.slots > 1 else 1)

    def conflicts(stage: Stage, spread: int) -> HostArray:
        tasks = np.arange(4 * banks) % (tile.slots * stage.tasks)
        slots, lanes = np.divmod(tasks, tile.slots)[::-1] if stage.across else np.divmod(tasks, stage.tasks)
        points = (lanes - lanes % stage.span) * spread + lanes % stage.span
        cells = slots * pitches[..., None] + points + points // block * gaps[..., None]
        warps = np.arange(cells.size) // banks
        hits = np.bincount(warps * banks + cells.ravel() % banks, minlength=cells.size)
        return hits.reshape(*pitches.shape, -1, banks).max(-1).sum(-1)  # type: ignore[no-any-return]

    costs = conflicts(writer, 1 if writer.mirrors else writer.radix) + conflicts(reader, 1) + 8 * pitches / length
    costs[tile.slots * pitches * cell_bytes > machine.workgroup_bytes] = np.inf
    gap, skew = np.unravel_index(costs.argmin(), costs.shape)
    return Grid(int(pitches[gap, skew]), block, int(gap))


def root_count(stages: Sequence[Stage]) -> int:
    return sum(stage.tasks if stage.mirrors else (stage.radix - 1) * stage.span for stage in stages)


def fixed_roots(gpu: Context, dtype: DType, length: int, inner: int, stages: tuple[tuple[int, int], ...]) -> View:
    """The roots of each (radix, span), where radix 0 mirrors. Then, if `inner` is longer, a chirp and its transform."""
    parts = [
        twiddles(radix, span) if radix else roots_of_unity(2 * length)[: length // 2 + 1] for radix, span in stages
    ]
    if inner != length:
        chirp = roots_of_unity(2 * length)[np.arange(length) ** 2 % (2 * length)]
        circle = np.concatenate([chirp, np.zeros(inner - 2 * length + 1), chirp[:0:-1]], dtype=np.clongdouble)
        parts += [chirp, np.fft.fft(circle, norm="forward")]
    return gpu.upload(np.concatenate(parts), dtype)
