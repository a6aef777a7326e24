"""The primitives of `_core.executor`, in NumPy."""

from . import elementwise, factorisations, fourier, ordering, reductions, spectra
from .support import primitive


class NumpyExecutor:
    """Every call counts in `host_ops`."""

    map = staticmethod(elementwise.run)
    progression = staticmethod(primitive(elementwise.progression))
    assign = staticmethod(primitive(elementwise.assign))
    reduce = staticmethod(primitive(reductions.reduce))
    matmul = staticmethod(primitive(reductions.matmul))
    scan = staticmethod(primitive(ordering.scan))
    compress = staticmethod(primitive(ordering.compress))
    gather = staticmethod(primitive(ordering.gather))
    scatter = staticmethod(primitive(ordering.scatter))
    sort = staticmethod(primitive(ordering.sort))
    argsort = staticmethod(primitive(ordering.argsort))
    search = staticmethod(primitive(ordering.search))
    fft = staticmethod(primitive(fourier.fft))
    rfft = staticmethod(primitive(fourier.rfft))
    irfft = staticmethod(primitive(fourier.irfft))
    cholesky = staticmethod(primitive(factorisations.cholesky))
    solve = staticmethod(primitive(factorisations.solve))
    determinant = staticmethod(primitive(factorisations.determinant))
    qr = staticmethod(primitive(factorisations.qr))
    eigh = staticmethod(primitive(spectra.eigh))
    svd = staticmethod(primitive(spectra.svd))
