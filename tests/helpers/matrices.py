"""Hard matrices, and LAPACK's measures of a factorisation: errors in units of order x eps x norm."""

import numpy as np

from support import host, sample

# LAPACK's own tests allow 30.
LIMIT = 4


def cases(**sizes):
    """Pairs of a dtype and a size, from a list of sizes for each dtype."""
    return [(dtype, size) for dtype, own in sizes.items() for size in own]


def wide(x):
    """On the host, in double precision."""
    x = x if isinstance(x, np.ndarray) else host(x)
    return x.astype(np.promote_types(x.dtype, np.float64))


def adjoint(x):
    return np.conj(np.swapaxes(x, -1, -2))


def norm(x):
    """The 1-norm of each matrix."""
    return np.abs(x).sum(-2).max(-1, initial=0)


def unit_of(x):
    """A power of two near each matrix's largest entry, to divide by before measuring."""
    return np.ldexp(1.0, np.frexp(np.abs(wide(x)).max((-2, -1), keepdims=True, initial=0))[1] - 1)


def assert_small(errors, scales, order, dtype, what):
    bounds = LIMIT * max(order, 4) * float(np.finfo(dtype).eps) * scales
    with np.errstate(all="ignore"):
        assert np.all(errors <= bounds), f"{what}, in units of order x eps: {np.round(LIMIT * errors / bounds, 1)}"


def assert_orthonormal(columns, dtype):
    q = wide(columns)
    assert_small(norm(adjoint(q) @ q - np.eye(q.shape[-1])), 1, q.shape[-2], dtype, "loss of orthogonality")


def orthonormal(rng, rows, columns, dtype):
    return np.linalg.qr(wide(sample(rng, (rows, columns), dtype)))[0]


def with_singular_values(rng, rows, columns, dtype, values):
    return orthonormal(rng, rows, len(values), dtype) * values @ adjoint(orthonormal(rng, columns, len(values), dtype))


def with_eigenvalues(rng, dtype, values):
    basis = orthonormal(rng, len(values), len(values), dtype)
    return basis * values @ adjoint(basis)


def at_the_ends(x, dtype):
    """`x` with its norm just short of overflow, and so near underflow that some of its entries are subnormal."""
    limits = np.finfo(dtype)
    x = x / (np.linalg.norm(x, 2) or 1)
    return [x * (float(limits.max) / 2), x / (np.abs(x).max() or 1) * (8 * float(limits.tiny))]


def general(rng, rows, columns, dtype):
    """A stack with one matrix of each hard kind."""
    rank, eps = min(rows, columns), float(np.finfo(dtype).eps)
    noise = wide(sample(rng, (rows, columns), dtype))
    spectra = [
        np.geomspace(1, eps, rank),
        np.arange(rank) < (rank + 1) // 2,
        np.where(np.arange(rank) < 1, 1, eps),
        1 + eps * np.arange(rank),
    ]
    kinds = [
        noise,
        *(with_singular_values(rng, rows, columns, dtype, values) for values in spectra),
        noise * np.geomspace(1, eps**2, columns),
        noise * np.geomspace(eps**2, 1, rows)[:, None],
        noise * (np.arange(columns) % 3 == 1),
        np.ones((rows, columns)),
        np.eye(rows, columns),
        np.zeros((rows, columns)),
        *at_the_ends(noise, dtype),
    ]
    return np.stack(kinds).astype(dtype)


def hermitian(rng, order, dtype):
    """A stack with one Hermitian matrix of each hard kind."""
    eps, index = float(np.finfo(dtype).eps), np.arange(order)
    noise = wide(sample(rng, (order, order), dtype))
    noise, grades = noise + adjoint(noise), np.geomspace(1, eps, order)
    neighbours = np.eye(order, k=1) + np.eye(order, k=-1)
    spectra = [grades * (-1) ** index, index % 3 - 1.0, index < 1, 1 + eps * index, 1 + eps**0.5 * (index % 5)]
    kinds = [
        noise,
        *(with_eigenvalues(rng, dtype, values) for values in spectra),
        noise * grades * grades[:, None],
        (noise * grades * grades[:, None])[::-1, ::-1],
        # Wilkinson's matrix has pairs of eigenvalues that agree to all digits.
        np.diag(np.abs(index - (order - 1) / 2)) + neighbours,
        neighbours,
        np.diag(rng.permutation(order) // 2),
        np.ones((order, order)),
        np.zeros((order, order)),
        *at_the_ends(noise, dtype),
    ]
    return np.stack(
        [np.tril(kind, -1) + adjoint(np.tril(kind, -1)) + np.diag(kind.diagonal().real) for kind in kinds]
    ).astype(dtype)


def positive_definite(rng, order, dtype):
    """A well-conditioned matrix, an ill-conditioned one, and a graded one."""
    eps = float(np.finfo(dtype).eps)
    plain, grades = with_eigenvalues(rng, dtype, np.linspace(1, 3, order)), np.geomspace(1, eps**0.75, order)
    kinds = [plain, with_eigenvalues(rng, dtype, np.geomspace(1, 300 * eps, order)), plain * grades * grades[:, None]]
    return np.stack(kinds).astype(dtype)


def check_cholesky(a, factor):
    """The error is measured beside the diagonal, so a graded matrix's small entries count as much as its large ones."""
    assert (factor.shape, factor.dtype) == (a.shape, a.dtype)
    lower = wide(factor)
    diagonal = lower.diagonal(0, -2, -1)
    assert not np.triu(lower, 1).any() and not diagonal.imag.any() and (diagonal.real > 0).all()
    roots = np.sqrt(wide(a).diagonal(0, -2, -1).real)[..., None]
    lower, balanced = lower / roots, wide(a) / roots / adjoint(roots)
    assert_small(norm(lower @ adjoint(lower) - balanced), norm(balanced), a.shape[-1], a.dtype, "residual")


def check_solution(a, b, solution):
    assert (solution.shape, solution.dtype) == (b.shape, a.dtype)
    x, matrices = wide(solution), wide(a) / unit_of(a)
    assert np.isfinite(x).all()
    x, sides = x / unit_of(x), wide(b) / unit_of(a) / unit_of(x)
    scales = norm(matrices)[..., None] * np.abs(x).sum(-2)
    assert_small(np.abs(matrices @ x - sides).sum(-2), scales, a.shape[-1], a.dtype, "residual")


def check_qr(a, result, mode="reduced"):
    *batch, rows, columns = a.shape
    inner = rows if mode == "complete" else min(rows, columns)
    assert (result.Q.shape, result.R.shape) == ((*batch, rows, inner), (*batch, inner, columns))
    assert result.Q.dtype == result.R.dtype == a.dtype
    r, matrices = wide(result.R) / unit_of(a), wide(a) / unit_of(a)
    assert not np.tril(r, -1).any() and not r.diagonal(0, -2, -1).imag.any()
    assert_small(norm(wide(result.Q) @ r - matrices), norm(matrices), rows, a.dtype, "residual")
    assert_orthonormal(result.Q, a.dtype)


def check_values(a, got, reference):
    """Eigenvalues or singular values, beside those that `reference` finds in double precision."""
    want = reference(wide(a) / unit_of(a))
    assert (got.shape, got.dtype) == (want.shape, a.real.dtype)
    errors = np.abs(wide(got) / unit_of(a)[..., 0] - want).max(-1, initial=0)
    assert_small(errors, np.abs(want).max(-1, initial=0), min(a.shape[-2:]), a.dtype, "error of the values")


def check_eigh(a, result):
    check_values(a, result.eigenvalues, np.linalg.eigvalsh)
    assert (result.eigenvectors.shape, result.eigenvectors.dtype) == (a.shape, a.dtype)
    values, vectors = wide(result.eigenvalues)[..., None, :] / unit_of(a), wide(result.eigenvectors)
    matrices = wide(a) / unit_of(a)
    assert (np.diff(values) >= 0).all()
    assert_small(norm(vectors * values @ adjoint(vectors) - matrices), norm(matrices), a.shape[-1], a.dtype, "residual")
    assert_orthonormal(vectors, a.dtype)


def check_svd(a, result, full=False):
    *batch, rows, columns = a.shape
    rank = min(rows, columns)
    check_values(a, result.S, np.linalg.svdvals)
    assert result.U.shape == (*batch, rows, rows if full else rank)
    assert result.Vh.shape == (*batch, columns if full else rank, columns)
    assert result.U.dtype == result.Vh.dtype == a.dtype
    u, values, vh = wide(result.U), wide(result.S)[..., None, :] / unit_of(a), wide(result.Vh)
    matrices = wide(a) / unit_of(a)
    assert (np.diff(values) <= 0).all() and not np.signbit(values).any()
    errors = norm(u[..., :rank] * values @ vh[..., :rank, :] - matrices)
    assert_small(errors, norm(matrices), max(rows, columns), a.dtype, "residual")
    assert_orthonormal(u, a.dtype)
    assert_orthonormal(adjoint(vh), a.dtype)


def layouts(xp, a):
    """Views that equal the stack `a`: column-major, reversed, and strided at an offset with the batch innermost."""
    yield xp.asarray(np.ascontiguousarray(a.mT)).mT
    yield xp.asarray(a[::-1, ::-1, ::-1].copy())[::-1, ::-1, ::-1]
    padded = np.full((2 * a.shape[1] + 1, a.shape[2] + 1, len(a)), np.nan, a.dtype)
    padded[1::2, 1:] = np.moveaxis(a, 0, -1)
    yield xp.moveaxis(xp.asarray(padded)[1::2, 1:], -1, 0)
