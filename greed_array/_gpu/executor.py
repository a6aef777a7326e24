"""The primitives of `_core.executor`, in WGSL."""

from .context import Context
from .kernels.compress import compress
from .kernels.fft.transforms import fft, irfft, rfft
from .kernels.indexing import gather, scatter
from .kernels.linalg.cholesky import cholesky
from .kernels.linalg.eigh import eigh
from .kernels.linalg.lu import determinant, solve
from .kernels.linalg.qr import qr
from .kernels.linalg.svd import svd
from .kernels.map import assign
from .kernels.matmul import matmul
from .kernels.reduce import reduce
from .kernels.scan import scan
from .kernels.search import search
from .kernels.sort import argsort, sort


class WgslExecutor(Context):
    """Each planner takes the context as its first argument, and so serves as a method."""

    assign = assign
    reduce = reduce
    matmul = matmul
    scan = scan
    compress = compress
    gather = gather
    scatter = scatter
    sort = sort
    argsort = argsort
    search = search
    fft = fft
    rfft = rfft
    irfft = irfft
    cholesky = cholesky
    solve = solve
    determinant = determinant
    qr = qr
    eigh = eigh
    svd = svd
