"""Whole calls of scikit-learn and SciPy, which dispatch on the arrays that they are given."""

import numpy as np

from ..harness.cases import row
from ..harness.inputs import Noise, arrays, noise, shaped
from . import programs
from .sizes import M


def table(shape, labels="int64"):
    """Two classes, and columns with distinct spreads."""
    data = (noise(shape) - 0.5) * np.linspace(1, 4, shape[1], dtype="float32")
    classes = noise(shape[0], 13) > 0.5
    data[:, :4] += classes[:, None]
    return [data, classes.astype(labels)]


# fmt: off
FITS = (M, 100), (300_007, 37)
ROWS = [
    row("whole calls", "StandardScaler", programs.fit(lambda sk: sk.preprocessing.StandardScaler(), "scale_"),
        table, FITS[:1]),
    row("whole calls", "PCA", programs.fit(lambda sk: sk.decomposition.PCA(10, svd_solver="covariance_eigh"),
        "explained_variance_"), table, FITS[:1], tolerance=1e-3),
    row("whole calls", "Ridge", programs.fit(lambda sk: sk.linear_model.Ridge(solver="svd"), "coef_", True),
        lambda s: table(s, "float32"), FITS[1:], tolerance=1e-3),
    row("whole calls", "LDA", programs.fit(lambda sk: sk.discriminant_analysis.LinearDiscriminantAnalysis(), "coef_",
        True), table, FITS[1:], tolerance=1e-2),
    row("whole calls", "LogisticRegression", programs.fit(lambda sk: sk.linear_model.LogisticRegression(), "coef_",
        True), table, FITS[:1], tolerance=1e-2),
    row("whole calls", "GaussianMixture", programs.fit(lambda sk: sk.mixture.GaussianMixture(4, max_iter=5, tol=0,
        init_params="random_from_data", random_state=0), "means_"), table, ((M, 16),), tolerance=1e-2),
    row("whole calls", "logsumexp", programs.scipy_call("special", "logsumexp", axis=1), arrays(1), FITS[:1]),
    row("whole calls", "skew", programs.scipy_call("stats", "skew", axis=0),
        lambda s: [Noise(s, finish=lambda xp, x: x * x)], FITS[:1], tolerance=1e-3, wide_reference=True),
    row("whole calls", "fftconvolve", programs.scipy_call("signal", "fftconvolve"),
        shaped(lambda n: n, lambda n: 10_001), (10 * M,)),
]
# fmt: on
