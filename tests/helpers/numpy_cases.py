"""A row of cases for each of NumPy's functions. A case is called with NumPy, and then with greed_array.

Its second argument makes that library's arrays, which are seeded and the same for both.
"""

import numpy as np

nan, inf = np.nan, np.inf
LEVELS = [0, 0.3, 0.5, 1]
KNOTS = [-1.5, -0.5, 0.25, 2.0]


def written(function, target, *arguments, **options):
    assert function(target, *arguments, **options) is None
    return target


def pad_with_sums(line, widths, axis, options):
    line[: widths[0]] = line.sum() + axis + options["extra"]


CREATION = {
    "asarray_chkfinite": lambda xp, a: [xp.asarray_chkfinite(a(3, 2)), xp.asarray_chkfinite([1, 2], "int8")],
    "bartlett": lambda xp, a: [xp.bartlett(n) for n in (-1, 0, 1, 6, 7)],
    "blackman": lambda xp, a: [xp.blackman(n) for n in (0, 1, 8)],
    "diag": lambda xp, a: [xp.diag(a(3), -1), xp.diag(a(3, 4), 2), xp.diag(a(0))],
    "diagflat": lambda xp, a: [xp.diagflat(a(2, 2), 1), xp.diagflat(a())],
    "fromfunction": lambda xp, a: [
        xp.fromfunction(lambda i, j, scale: i * scale + j, (2, 3), scale=10),
        xp.fromfunction(lambda i, j: i, (2, 3), dtype="int32"),
    ],
    "geomspace": lambda xp, a: [
        xp.geomspace(1, 1000, 4),
        xp.geomspace(-8, [-1, -2], 3, endpoint=False, axis=1),
        xp.geomspace(1j, -1, 3),
    ],
    "hamming": lambda xp, a: [xp.hamming(n) for n in (0, 1, 8)],
    "hanning": lambda xp, a: [xp.hanning(n) for n in (0, 1, 8)],
    "identity": lambda xp, a: [xp.identity(3), xp.identity(0, "int32")],
    "indices": lambda xp, a: [xp.indices((2, 3)), xp.indices((2, 0), "int32", sparse=True), xp.indices(())],
    "kaiser": lambda xp, a: [xp.kaiser(n, 8.6) for n in (0, 1, 7)],
    "logspace": lambda xp, a: [xp.logspace(0.1, 2, 4), xp.logspace([0, 1], 3, 3, False, [[2], [3]], axis=-1)],
    "mgrid": lambda xp, a: [xp.mgrid[1:4], xp.mgrid[:2, 1:7:2], xp.mgrid[-1:1:3j, 0:1:0.5]],
    "ogrid": lambda xp, a: [xp.ogrid[0:1:4j], xp.ogrid[:2, 3:0:-1]],
    "require": lambda xp, a: [xp.require(a(2, 3), None, "FW").strides, xp.require([1, 2], "float32", ["C", "O"])],
    "tri": lambda xp, a: [xp.tri(3), xp.tri(2, 4, 1, "int32"), xp.tri(0, 2)],
    "vander": lambda xp, a: [xp.vander(a.of([2, -3, 5], "int32"), 4), xp.vander([0.5, 2.0], increasing=True)],
}

SHAPES = {
    "append": lambda xp, a: [xp.append(a(2, 2), a(3)), xp.append(a(2, 2), a(2, 0), 1)],
    "array_split": lambda xp, a: [xp.array_split(a(2, 7), 3, -1), xp.array_split(a(5), a.of([1, 4, 9]))],
    "as_strided": lambda xp, a: xp.lib.stride_tricks.as_strided(a(6).copy()[1:], (3, 2), (a().itemsize, -a().itemsize)),
    "atleast_1d": lambda xp, a: [xp.atleast_1d(a()), xp.atleast_1d(a(0), a(2, 1))],
    "atleast_2d": lambda xp, a: xp.atleast_2d(a(), a(3), a(1, 2, 3)),
    "atleast_3d": lambda xp, a: xp.atleast_3d(a(), a(3), a(2, 3)),
    "block": lambda xp, a: [xp.block([[a(2, 2), a(2, 1)], [a(3)]]), xp.block(a(2)), xp.block([[[a()]], [[a(1)]]])],
    "broadcast": lambda xp, a: [xp.broadcast(a(2, 1), a(3), 1).shape, list(xp.broadcast(a(2, 1), a(2)))],
    "c_": lambda xp, a: [xp.c_[a(3), a(3, 2)], xp.c_[1:3, [4, 5]]],
    "column_stack": lambda xp, a: xp.column_stack([a(3), a(3, 2)]),
    "delete": lambda xp, a: [
        *(xp.delete(a(3, 5), key, 1) for key in (-1, slice(1, 3), slice(None, None, -2), [0, 4, 0], [])),
        xp.delete(a(2, 2), a.of([True, False, False, True])),
    ],
    "dsplit": lambda xp, a: xp.dsplit(a(1, 2, 4), 2),
    "dstack": lambda xp, a: xp.dstack([a(3), a(1, 3, 2)]),
    "fliplr": lambda xp, a: xp.fliplr(a(2, 3)),
    "flipud": lambda xp, a: xp.flipud(a(3)),
    "hsplit": lambda xp, a: [xp.hsplit(a(4), 2), xp.hsplit(a(2, 4), [1])],
    "hstack": lambda xp, a: [xp.hstack([a(), a(2)]), xp.hstack([a(2, 0), a(2, 2)], dtype="int32", casting="unsafe")],
    "insert": lambda xp, a: [
        xp.insert(a(3, 2), 1, a(3), 1),
        xp.insert(a(3, 2), [-1], a(3, 2), 1),
        xp.insert(a(2, 2), [4, 0, 0, -1], a(4)),
        xp.insert(a(4), slice(0, 4, 2), 1),
    ],
    "isfortran": lambda xp, a: [xp.isfortran(x) for x in (a(2, 3).copy(), a(2, 3).copy().T, a(3))],
    "may_share_memory": lambda xp, a: [xp.may_share_memory((x := a(6))[::2], x[1::2]), xp.may_share_memory(x, a(6))],
    "ndim": lambda xp, a: [xp.ndim(a(2, 0)), xp.ndim(1), xp.ndim([a(2), a(2)])],
    "pad": lambda xp, a: [
        xp.pad(a(2, 3), (1, 2), "reflect"),
        xp.pad(a(0), 1),
        xp.pad(a(2, 2), 1, pad_with_sums, extra=1),
    ],
    "r_": lambda xp, a: [xp.r_[a(2), a(), a(1)], xp.r_[0:3, 0.5, -1:1:3j], xp.r_["0,2,0", a(2), a(3)]],
    "resize": lambda xp, a: [xp.resize(a(2, 2), (3, 3)), xp.resize(a(5), 2), xp.resize(a(0), 2), xp.resize(a(2), 0)],
    "rollaxis": lambda xp, a: [xp.rollaxis(a(2, 3, 4), 2), xp.rollaxis(a(2, 3, 4), 0, -1)],
    "rot90": lambda xp, a: [xp.rot90(a(2, 3, 4), k, (2, 0)) for k in range(-1, 3)],
    "row_stack": lambda xp, a: (np.vstack if xp is np else xp.row_stack)([a(3), a(2, 3)]),
    "shape": lambda xp, a: [xp.shape(a(2, 0)), xp.shape([[1, 2]])],
    "shares_memory": lambda xp, a: [xp.shares_memory((x := a(6))[::2], x[start:][::2]) for start in (1, 2)],
    "size": lambda xp, a: [xp.size(a(2, 3)), xp.size(a(2, 3), -1)],
    "sliding_window_view": lambda xp, a: xp.lib.stride_tricks.sliding_window_view(a(3, 4), 2, 1),
    "split": lambda xp, a: [xp.split(a(6), 3), xp.split(a(2, 3), [2], 1)],
    "swapaxes": lambda xp, a: xp.swapaxes(a(2, 3, 4), 0, -1),
    "transpose": lambda xp, a: [xp.transpose(a(2, 3)), xp.transpose(a(2, 3, 4), (1, 0, 2))],
    "trim_zeros": lambda xp, a: [
        *(xp.trim_zeros(a.of([0, 1, 0, 1, 0, 0], a.dtype), side) for side in ("fb", "f", "B")),
        xp.trim_zeros(a.of([0, 0], a.dtype)),
        xp.trim_zeros([0, 2, 0]),
    ],
    "vsplit": lambda xp, a: xp.vsplit(a(4, 2), 2),
    "vstack": lambda xp, a: xp.vstack([a(3), a(0, 3), a(2, 3)]),
}

INDICES = {
    "diag_indices": lambda xp, a: [xp.diag_indices(3), xp.diag_indices(0, 3)],
    "diag_indices_from": lambda xp, a: xp.diag_indices_from(a(2, 2, 2)),
    "ix_": lambda xp, a: [xp.ix_([2, 0], a.of([True, False, True]), []), a(3, 4)[xp.ix_([0, 2], [3, 1])]],
    "mask_indices": lambda xp, a: xp.mask_indices(3, xp.triu, 1),
    "ndenumerate": lambda xp, a: list(xp.ndenumerate(a(2, 2))),
    "ravel_multi_index": lambda xp, a: [
        xp.ravel_multi_index(a.of([[1, 2], [3, 0]]), (3, 4), order="F"),
        xp.ravel_multi_index(([-1, 7], 9), (3, 4), ("wrap", "clip")),
    ],
    "tril_indices": lambda xp, a: [xp.tril_indices(3), xp.tril_indices(2, -1, 4), xp.tril_indices(0)],
    "tril_indices_from": lambda xp, a: xp.tril_indices_from(a(2, 3), 1),
    "triu_indices": lambda xp, a: [xp.triu_indices(3, 1), xp.triu_indices(4, -1, 2)],
    "triu_indices_from": lambda xp, a: xp.triu_indices_from(a(3, 2)),
    "unravel_index": lambda xp, a: [xp.unravel_index(a.of([[7, 23]]), (2, 3, 4), order) for order in "CF"],
}

# These only move, compare or choose elements.
SELECTION = {
    "argpartition": lambda xp, a: [
        xp.take_along_axis(x := a(9, 2), xp.argpartition(x, (2, -1), 0), 0)[[2, -1]],
        xp.argpartition(a(2, 0), 0),
    ],
    "argwhere": lambda xp, a: [xp.argwhere(a(3, 4)), xp.argwhere(a()), xp.argwhere(a(0, 2))],
    "array_equal": lambda xp, a: [xp.array_equal(x := a(3), x.copy()), xp.array_equal(x, x[None])],
    "array_equiv": lambda xp, a: [xp.array_equiv(x := a(3), xp.stack([x, x])), xp.array_equiv(x, a(2))],
    "copyto": lambda xp, a: [
        written(xp.copyto, a(2, 3), a(3), where=[True, False, True]),
        written(xp.copyto, a(2), 1.5, "unsafe"),
    ],
    "extract": lambda xp, a: [xp.extract(a(3, 4), a(3, 4)), xp.extract([0, 2, 1], a(2, 2))],
    "fill_diagonal": lambda xp, a: [
        written(xp.fill_diagonal, a(5, 3), a(2)),
        written(xp.fill_diagonal, a(8, 3), a(4), wrap=True),
        written(xp.fill_diagonal, a(2, 2, 2), 1),
    ],
    "flatnonzero": lambda xp, a: [xp.flatnonzero(a(3, 4)), xp.flatnonzero(a(0))],
    "intersect1d": lambda xp, a: [xp.intersect1d(a(3, 4), a(9)), xp.intersect1d(a(12), a(9), return_indices=True)],
    "iscomplex": lambda xp, a: xp.iscomplex(a(2, 3)),
    "iscomplexobj": lambda xp, a: [xp.iscomplexobj(a(0)), xp.iscomplexobj([1j])],
    "isreal": lambda xp, a: xp.isreal(a(2, 3)),
    "isrealobj": lambda xp, a: xp.isrealobj(a(2)),
    "lexsort": lambda xp, a: [xp.lexsort(a(3, 12)), xp.lexsort((a(6, 2), a(6, 2)), 0), xp.lexsort(a(2, 0))],
    "partition": lambda xp, a: [xp.partition(a(2, 9), 4)[:, 4], xp.partition(a(3, 3), [0, 5], None)[[0, 5]]],
    "place": lambda xp, a: [written(xp.place, a(3, 4), a(12), a(size)) for size in (1, 3)],
    "putmask": lambda xp, a: [written(xp.putmask, a(3, 4), a(3, 4), a(*shape)) for shape in [(), (5,), (3, 4)]],
    "select": lambda xp, a: [xp.select([a(3) != 0, a(2, 3) != 0], [a(3), a(2, 1)], a()), xp.select([a(3) != 0], [2.5])],
    "setdiff1d": lambda xp, a: [xp.setdiff1d(a(3, 4), a(2)), xp.setdiff1d(a(4), a(0))],
    "setxor1d": lambda xp, a: [xp.setxor1d(a(6), a(2, 2)), xp.setxor1d(a(0), a(0))],
    "sort_complex": lambda xp, a: xp.sort_complex(a(2, 5)),
    "union1d": lambda xp, a: xp.union1d(a(2, 3), a(4)),
    "unique": lambda xp, a: [
        xp.unique(a(3, 4), True, True, True),
        xp.unique(a(0)),
        xp.unique(a(3, 4)[:, [0, 1, 0, 3, 1]], True, True, True, axis=1),
    ],
}

ARITHMETIC = {
    "allclose": lambda xp, a: [xp.allclose(x := a(3), x), xp.allclose(x, x + 1)],
    "angle": lambda xp, a: [xp.angle(a(5)), xp.angle(a(2, 0), deg=True), xp.angle(a(5), True)],
    "apply_along_axis": lambda xp, a: [
        xp.apply_along_axis(lambda line, k: line[k] * 2, 0, a(3, 2), 1),
        xp.apply_along_axis(xp.diag, 1, a(2, 3, 1)),
    ],
    "apply_over_axes": lambda xp, a: xp.apply_over_axes(xp.sum, a(2, 3, 4), [0, -1]),
    "average": lambda xp, a: [
        xp.average(a(2, 3), returned=True),
        xp.average(a(2, 3, 4), (2, 0), abs(a(4, 2)) + 1, True, keepdims=True),
    ],
    "convolve": lambda xp, a: [xp.convolve(a(7), a(3), mode) for mode in ("full", "same", "valid")],
    "corrcoef": lambda xp, a: [xp.corrcoef(a(3, 9), a(9)), xp.corrcoef(a(9))],
    "correlate": lambda xp, a: [
        xp.correlate(a(m), a(n), mode) for m, n in [(7, 4), (4, 7), (3, 6)] for mode in ("full", "same", "valid")
    ],
    "cov": lambda xp, a: [
        xp.cov(a(3, 9)),
        xp.cov(a(9, 2), a(9), rowvar=False, bias=True),
        xp.cov(a(2, 4), ddof=2, fweights=[1, 3, 0, 2], aweights=[0.1, 1, 2, 0.5]),
        xp.cov(a(0, 3).real),
    ],
    "cross": lambda xp, a: [xp.cross(a(2, 3), a(3)), xp.cross(a(3, 2), a(4, 1, 3), axisa=0, axisc=1)],
    "ediff1d": lambda xp, a: [xp.ediff1d(a(2, 3)), xp.ediff1d(a(0), a(2), a())],
    "einsum": lambda xp, a: xp.einsum("ij,kj->ik", a(2, 3), a(4, 3), out=a(2, 4)),
    "gradient": lambda xp, a: [
        xp.gradient(a(3, 4)),
        xp.gradient(a(5, 2), 0.1, axis=0, edge_order=2),
        xp.gradient(a(4, 4), KNOTS, 2),
        xp.gradient(a(0, 4), KNOTS, axis=-1, edge_order=2),
    ],
    "inner": lambda xp, a: [xp.inner(a(2, 3), a(4, 3)), xp.inner(a(), a(2)), xp.inner(a(0), a(0))],
    "isclose": lambda xp, a: xp.isclose(a(4, 1), a(3), atol=1),
    "kron": lambda xp, a: [xp.kron(a(2, 3), a(2)), xp.kron(a(), a(2, 0)), xp.kron(a(1), a(1, 1))],
    "nan_to_num": lambda xp, a: xp.nan_to_num(a.gappy(3, 4), nan=0.1),
    "nancumprod": lambda xp, a: [xp.nancumprod(a.gappy(2, 3)), xp.nancumprod(a.gappy(2, 3), 0)],
    "nancumsum": lambda xp, a: xp.nancumsum(a.gappy(2, 3), -1, out=xp.zeros((2, 3), dtype="complex128")),
    "nanmean": lambda xp, a: [xp.nanmean(a.gappy(3, 4), 1), xp.nanmean(a.gappy(3, 4), where=a(4) != 0)],
    "nanprod": lambda xp, a: xp.nanprod(a.gappy(3, 4), 0, initial=2),
    "nanstd": lambda xp, a: xp.nanstd(a.gappy(3, 4), 1, None, None, 1, True),
    "nansum": lambda xp, a: [xp.nansum(a.gappy(3, 4), (1, 0), keepdims=True), xp.nansum(a(0, 2), 0)],
    "nanvar": lambda xp, a: [xp.nanvar(a.gappy(3, 4), 1), xp.nanvar(a.gappy(3, 4), 1, mean=a(3, 1))],
    "outer": lambda xp, a: [xp.outer(a(2, 2), a(3)), xp.outer(a(0), a())],
    "piecewise": lambda xp, a: [
        xp.piecewise(x := a(2, 4), [x.real < 0, x.real > 2], [lambda v, k: v * k, 7, lambda v, k: -v], 3),
        xp.piecewise(a(), True, [1]),
    ],
    "polyadd": lambda xp, a: xp.polyadd(a(2), a(4)),
    "polyder": lambda xp, a: [xp.polyder(a(4), m).astype(a.dtype) for m in (0, 2, 5)],
    "polydiv": lambda xp, a: [xp.polydiv(a(5), a.of([2, 0, 1], a.dtype)), xp.polydiv([1, 0, -1], [1, 1])],
    "polyint": lambda xp, a: xp.polyint(a(3), 2, [1, 2]).astype("complex64"),
    "polymul": lambda xp, a: [xp.polymul(a(3), a(4)), xp.polymul([0, 0, 1, 2], [0])],
    "polysub": lambda xp, a: xp.polysub(a(3), a()),
    "polyval": lambda xp, a: [xp.polyval(a(4), a(2, 3)), xp.polyval(a(0), a(2))],
    "real_if_close": lambda xp, a: [xp.real_if_close(a(3)), xp.real_if_close(a(3), 1e30)],
    "sinc": lambda xp, a: xp.sinc(a(2, 4) / 8),
    "trapezoid": lambda xp, a: [
        xp.trapezoid(a(4, 2), a(4), axis=0),
        xp.trapezoid(a(2, 4), a(2, 4)),
        xp.trapezoid(a(3), dx=0.1),
        xp.trapezoid(a(2, 0)),
    ],
    "vdot": lambda xp, a: xp.vdot(a(2, 3), a(3, 2)),
}

# These need numbers that have an order.
STATISTICS = {
    "digitize": lambda xp, a: [
        xp.digitize(a(2, 5), bins, right) for bins in ([-2, 0, 1], [1, 0, -2]) for right in (0, 1)
    ],
    "fix": lambda xp, a: xp.fix(a(6) / 2),
    "histogram": lambda xp, a: [
        xp.histogram(a(5, 8)),
        xp.histogram(a(40), 7, (-2, 2.5), weights=a(40)),
        xp.histogram(a(40), KNOTS, density=True),
        xp.histogram(a(0), 2),
    ],
    "histogram2d": lambda xp, a: [xp.histogram2d(a(30), a(30), bins) for bins in (3, [2, KNOTS], KNOTS)],
    "histogram_bin_edges": lambda xp, a: [
        xp.histogram_bin_edges(a(50), rule) for rule in ("doane", "fd", "rice", "scott", "sqrt", "sturges")
    ],
    "histogramdd": lambda xp, a: [
        xp.histogramdd(a(30, 3), (2, 3, 2), density=True, weights=abs(a(30))),
        xp.histogramdd([a(0), a(0)], 2, [(0, 1), None]),
    ],
    "i0": lambda xp, a: xp.i0(a(2, 3)),
    "interp": lambda xp, a: [
        xp.interp(a(3, 5), KNOTS, a(4)),
        xp.interp(a(9), KNOTS, a(4) * 1j, left=1, right=2j),
        xp.interp(a(9), KNOTS, a(4), period=3),
        xp.interp(a(0), [1], [2]),
    ],
    "isneginf": lambda xp, a: [xp.isneginf(a(2)), xp.isneginf(a.of([-inf, inf, nan]))],
    "isposinf": lambda xp, a: xp.isposinf(a.of([-inf, inf, nan]), out=a(3)),
    "median": lambda xp, a: [xp.median(a(3, 4), 1), xp.median(a.gappy(3, 5), 0, a.of([0.0] * 5))],
    "nanargmax": lambda xp, a: xp.nanargmax(a.gappy(3, 4), 1, keepdims=True),
    "nanargmin": lambda xp, a: xp.nanargmin(a.gappy(3, 4)),
    "nanmax": lambda xp, a: [xp.nanmax(a.gappy(3, 4), 1), xp.nanmax(a.gappy(3, 4), 0, initial=1, where=a(4) > 0)],
    "nanmedian": lambda xp, a: xp.nanmedian(a.gappy(3, 4), 1),
    "nanmin": lambda xp, a: xp.nanmin(a.gappy(3, 4), keepdims=True),
    "nanpercentile": lambda xp, a: xp.nanpercentile(a.gappy(3, 4), 30.0, 1),
    "nanquantile": lambda xp, a: xp.nanquantile(
        a.gappy(3, 4), LEVELS, 1, method="inverted_cdf", weights=abs(a(3, 4)) + 1
    ),
    "percentile": lambda xp, a: xp.percentile(a(2, 3, 4), 30.0, (0, 2), keepdims=True),
    "poly": lambda xp, a: [xp.poly(a(4)), xp.poly([1j, 2, -1j]), xp.poly([1j, 2])],
    "polyfit": lambda xp, a: [
        xp.polyfit(a.of([*KNOTS, 3]), a(5), 2, w=[1, 2, 1, 0.5, 1], cov=True),
        xp.polyfit(a.of(KNOTS), a(4, 2), 1, full=True)[:2],
    ],
    "ptp": lambda xp, a: [xp.ptp(a(3, 4)), xp.ptp(a(3, 4), 0, keepdims=True)],
    "quantile": lambda xp, a: [
        xp.quantile(a(3, 7), a.of(LEVELS), 1),
        xp.quantile(a(7), LEVELS, method="inverted_cdf", weights=[0, 1, 2, 0.5, 0, 3, 1]),
    ],
    "unwrap": lambda xp, a: [xp.unwrap(a(2, 6)), xp.unwrap(a(6, 2), axis=0, period=4), xp.unwrap(a(0))],
}

BITS = {
    "bincount": lambda xp, a: [xp.bincount(a(20)), xp.bincount(a(20), a(20), 12), xp.bincount(a(0), minlength=2)],
    "packbits": lambda xp, a: [xp.packbits(a(3, 7)), xp.packbits(a(9, 2), 0, "little"), xp.packbits(a(2, 0), 1)],
    "unpackbits": lambda xp, a: [
        xp.unpackbits(a(2, 3).astype("uint8")),
        *(xp.unpackbits(a(2, 3).astype("uint8"), 0, count, "little") for count in (5, -3, 20)),
    ],
}

# Each table, with the dtypes to try on the GPU, and more for the host, where nothing has to be compiled.
TABLES = [
    (CREATION, ["float32"], []),
    (SHAPES, ["int16"], ["float64"]),
    (INDICES, ["float32"], []),
    (SELECTION, ["int64", "float32"], ["bool", "complex64"]),
    (ARITHMETIC, ["int32", "float32"], ["float64", "complex64"]),
    (STATISTICS, ["int32", "float32"], ["float64"]),
    (BITS, ["uint8"], ["bool"]),
]
