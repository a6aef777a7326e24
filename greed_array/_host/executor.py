"""The primitives of `_core.executor`, in NumPy."""

from . import bins, elementwise, factorisations, fourier, indexing, reductions, scans, sorting, spectra
from .support import primitive


class NumpyExecutor:
    """Every call counts in `host_ops`."""

    map = staticmethod(elementwise.run)
    element = staticmethod(elementwise.element)
    progression = staticmethod(primitive(elementwise.progression))
    assign = staticmethod(elementwise.assign)
    reduce = staticmethod(primitive(reductions.reduce))
    matmul = staticmethod(primitive(reductions.matmul))
    scan = staticmethod(primitive(scans.scan))
    compress = staticmethod(primitive(indexing.compress))
    expand = staticmethod(primitive(indexing.expand))
    nonzero = staticmethod(primitive(indexing.nonzero))
    gather = staticmethod(primitive(indexing.gather))
    scatter = staticmethod(primitive(indexing.scatter))
    combine = staticmethod(primitive(indexing.combine))
    count = staticmethod(primitive(bins.count))
    extremes = staticmethod(primitive(bins.extremes))
    sums = staticmethod(primitive(bins.sums))
    reduce_ranges = staticmethod(primitive(bins.reduce_ranges))
    sort = staticmethod(primitive(sorting.sort))
    argsort = staticmethod(primitive(sorting.argsort))
    select = staticmethod(primitive(sorting.select))
    partition = staticmethod(primitive(sorting.partition))
    unique = staticmethod(primitive(sorting.unique))
    search = staticmethod(primitive(sorting.search))
    contains = staticmethod(primitive(sorting.contains))
    fft = staticmethod(primitive(fourier.fft))
    rfft = staticmethod(primitive(fourier.rfft))
    irfft = staticmethod(primitive(fourier.irfft))
    cholesky = staticmethod(primitive(factorisations.cholesky))
    solve = staticmethod(primitive(factorisations.solve))
    determinant = staticmethod(primitive(factorisations.determinant))
    qr = staticmethod(primitive(factorisations.qr))
    eigh = staticmethod(primitive(spectra.eigh))
    svd = staticmethod(primitive(spectra.svd))
