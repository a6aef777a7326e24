"""The primitives of `_core.executor`, in WGSL."""

from .._core.executor import Reducer
from .._core.layout import Strides
from .._core.locking import lock
from .._core.values import Scalar, Value, View, size_of
from .context import Context
from .kernels.bins import combine, sums
from .kernels.compress import compress, expand, nonzero
from .kernels.extremes import extremes
from .kernels.fft.transforms import fft, irfft, rfft
from .kernels.indexing import gather
from .kernels.linalg.cholesky import cholesky
from .kernels.linalg.eigh import eigh
from .kernels.linalg.lu import determinant, solve
from .kernels.linalg.qr import qr
from .kernels.linalg.svd import svd
from .kernels.map import prepare_map, run_map
from .kernels.matmul import matmul
from .kernels.membership import contains
from .kernels.ranges import reduce_ranges
from .kernels.reduce import reduce_into, result_for, run_reductions
from .kernels.reduce_order import can_share_totals
from .kernels.scan import scan
from .kernels.scatter import scatter
from .kernels.search import search
from .kernels.select import partition, select
from .kernels.sort import argsort, sort
from .kernels.tally import count
from .kernels.unique import unique
from .pieces import elementwise, reductions
from .pieces.dispatch import in_pieces
from .primitive import or_on_host
from .residence import WIDEST_ITEM
from .schedule.commands import Reduction


def assign(gpu: Context, target: View, value: Value | Scalar) -> None:
    gpu.scheduler.assign(target, value)


def _reduce_on_host(
    out: View, reducer: Reducer, value: Value, axes: tuple[int, ...], strides: Strides, divisor: float
) -> None:
    host = out.device._host
    host.assign(out, host.reduce(reducer, value, axes, divisor))


class WgslExecutor(Context):
    """Each planner takes the context as its first argument, and so serves as a method."""

    assign = or_on_host(assign)
    matmul = or_on_host(matmul)
    scan = or_on_host(scan)
    compress = or_on_host(compress)
    expand = or_on_host(expand)
    nonzero = or_on_host(nonzero)
    gather = or_on_host(gather)
    scatter = or_on_host(scatter)
    combine = or_on_host(combine)
    count = or_on_host(count)
    extremes = or_on_host(extremes)
    sums = or_on_host(sums)
    reduce_ranges = or_on_host(reduce_ranges)
    sort = or_on_host(sort)
    argsort = or_on_host(argsort)
    select = or_on_host(select)
    partition = or_on_host(partition)
    unique = or_on_host(unique)
    search = or_on_host(search)
    contains = or_on_host(contains)
    fft = or_on_host(fft)
    rfft = or_on_host(rfft)
    irfft = or_on_host(irfft)
    cholesky = or_on_host(cholesky)
    solve = or_on_host(solve)
    determinant = or_on_host(determinant)
    qr = or_on_host(qr)
    eigh = or_on_host(eigh)
    svd = or_on_host(svd)

    in_pieces = in_pieces
    assign_in_pieces = elementwise.assign
    download_in_pieces = elementwise.download

    # What the scheduler launches.
    run_map = run_map
    prepare_map = prepare_map
    run_reduction = or_on_host(reduce_into, _reduce_on_host)
    run_reductions = run_reductions
    can_share_totals = staticmethod(can_share_totals)

    def reduce(self, reducer: Reducer, value: Value, axes: tuple[int, ...], divisor: float = 1) -> View:
        with lock:
            is_small = 0 < size_of(value.shape) * WIDEST_ITEM <= self.piece_bytes
            if not is_small and reductions.is_split(self, reducer, value, axes):
                return reductions.reduce(self, reducer, value, axes, divisor)
            value, strides = self.scheduler.term_order(value)
            reduction = Reduction(result_for(self, reducer, value, axes), reducer, value, axes, strides, divisor)
            if not self.scheduler.postpone(reduction):
                self.run_reduction(*reduction)
            return reduction.out
