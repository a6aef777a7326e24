"""Prints, as Markdown, which scikit-learn and SciPy calls keep their data on the GPU, measured by `counters()`."""

import argparse
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import sklearn
from scipy import cluster, fft, integrate, interpolate, linalg, ndimage, signal, special, stats
from sklearn import (
    decomposition,
    discriminant_analysis,
    kernel_approximation,
    linear_model,
    metrics,
    mixture,
    model_selection,
    naive_bayes,
    preprocessing,
)

import greed_array as xp

ROWS, COLUMNS = 20_000, 4
# A call that downloads less than this reads only scalars and coefficients: one bool for each row would be more.
SMALL_DOWNLOAD = ROWS // 2


@dataclass(frozen=True)
class Data:
    table: xp.Array
    # Vectors with one element for each row of the table. The two real ones are positive.
    x: xp.Array
    y: xp.Array
    labels: xp.Array

    @classmethod
    def sample(cls) -> "Data":
        rng = np.random.default_rng(0)
        table = rng.standard_normal((ROWS, COLUMNS), np.float32)
        noisy = table[:, 0] + rng.standard_normal(ROWS, np.float32)
        parts = table, np.exp(table[:, 0] / 4), np.exp(noisy / 4), (noisy > 0).astype(np.int64)
        return cls(*map(xp.asarray, parts))


Call = Callable[[Data], Any]


def _transforms(estimator: Any) -> Call:
    return lambda d: estimator.fit(d.table, d.labels).transform(d.table)


def _classifies(estimator: Any) -> Call:
    return lambda d: estimator.fit(d.table, d.labels).predict(d.table)


def _regresses(estimator: Any) -> Call:
    return lambda d: estimator.fit(d.table, d.y).predict(d.table)


SKLEARN: dict[str, Call] = {
    "StandardScaler": _transforms(preprocessing.StandardScaler()),
    "MinMaxScaler": _transforms(preprocessing.MinMaxScaler()),
    "Normalizer": _transforms(preprocessing.Normalizer()),
    "PolynomialFeatures": _transforms(preprocessing.PolynomialFeatures()),
    "PCA(svd_solver='full')": _transforms(decomposition.PCA(2, svd_solver="full")),
    "PCA(svd_solver='covariance_eigh')": _transforms(decomposition.PCA(2, svd_solver="covariance_eigh")),
    "Nystroem": _transforms(kernel_approximation.Nystroem(n_components=8, random_state=0)),
    "Ridge(solver='svd')": _regresses(linear_model.Ridge(solver="svd")),
    "RidgeCV": _regresses(linear_model.RidgeCV()),
    "PoissonRegressor": _regresses(linear_model.PoissonRegressor()),
    "LinearRegression": _regresses(linear_model.LinearRegression()),
    "LogisticRegression": _classifies(linear_model.LogisticRegression()),
    "LinearDiscriminantAnalysis": _classifies(discriminant_analysis.LinearDiscriminantAnalysis()),
    "GaussianNB": _classifies(naive_bayes.GaussianNB()),
    "GaussianMixture(init_params='random')": _classifies(
        mixture.GaussianMixture(2, init_params="random", random_state=0)
    ),
    "GridSearchCV(Ridge(solver='svd'))": _regresses(
        model_selection.GridSearchCV(linear_model.Ridge(solver="svd"), {"alpha": [1, 10]}, cv=2)
    ),
    "train_test_split": lambda d: model_selection.train_test_split(d.table, d.y, random_state=0),
    "accuracy_score": lambda d: metrics.accuracy_score(d.labels, d.labels),
    "confusion_matrix": lambda d: metrics.confusion_matrix(d.labels, d.labels),
    "r2_score": lambda d: metrics.r2_score(d.x, d.y),
    "rbf_kernel": lambda d: metrics.pairwise.rbf_kernel(d.table, d.table[:8]),
}
SCIPY: dict[str, Call] = {
    "special.logsumexp": lambda d: special.logsumexp(d.table, axis=0),
    "special.softmax": lambda d: special.softmax(d.table, axis=1),
    "special.erf": lambda d: special.erf(d.x),
    "special.gammaln": lambda d: special.gammaln(d.x),
    "special.j0": lambda d: special.j0(d.x),
    "fft.rfft": lambda d: fft.rfft(d.x),
    "fft.dct": lambda d: fft.dct(d.x),
    "signal.fftconvolve": lambda d: signal.fftconvolve(d.x, d.y[:99]),
    "signal.oaconvolve": lambda d: signal.oaconvolve(d.x, d.y[:99]),
    "signal.hilbert": lambda d: signal.hilbert(d.x),
    "signal.resample": lambda d: signal.resample(d.x, ROWS // 2),
    "signal.welch": lambda d: signal.welch(d.x),
    "signal.lfilter": lambda d: signal.lfilter(d.y[:3], d.y[:1], d.x),
    "signal.detrend": lambda d: signal.detrend(d.x),
    "stats.zscore": lambda d: stats.zscore(d.table),
    "stats.skew": lambda d: stats.skew(d.table),
    "stats.describe": lambda d: stats.describe(d.table),
    "stats.entropy": lambda d: stats.entropy(d.x),
    "stats.quantile": lambda d: stats.quantile(d.x, 0.25),
    "stats.pearsonr": lambda d: stats.pearsonr(d.x, d.y),
    "stats.ttest_ind": lambda d: stats.ttest_ind(d.x, d.y),
    "stats.rankdata": lambda d: stats.rankdata(d.x),
    "integrate.trapezoid": lambda d: integrate.trapezoid(d.x),
    "integrate.simpson": lambda d: integrate.simpson(d.x),
    "cluster.vq.whiten": lambda d: cluster.vq.whiten(d.table),
    "cluster.vq.vq": lambda d: cluster.vq.vq(d.table, d.table[:3]),
    "ndimage.gaussian_filter": lambda d: ndimage.gaussian_filter(d.table, 1),
    "interpolate.make_interp_spline": lambda d: interpolate.make_interp_spline(xp.cumulative_sum(d.x), d.y)(d.x),
    "linalg.svdvals": lambda d: linalg.svdvals(d.table),
}


def table_row(name: str, call: Call, data: Data) -> str:
    before = xp.counters()
    result = call(data)
    first = result[0] if isinstance(result, list | tuple) else result
    after = xp.counters()
    downloaded = after.bytes_downloaded - before.bytes_downloaded
    if downloaded < SMALL_DOWNLOAD and after.host_ops == before.host_ops:
        place = "GPU"
    else:
        place = "host, returns NumPy" if isinstance(first, np.ndarray) else "through the host"
    return f"| `{name}` | {place} | {downloaded:,} | {after.bytes_uploaded - before.bytes_uploaded:,} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m conformance.residency", description=__doc__)
    parser.add_argument("only", nargs="*", default=[""], metavar="TEXT", help="calls whose name holds a TEXT")
    texts = parser.parse_args().only
    warnings.simplefilter("ignore")
    with xp.config(device="webgpu", placement="gpu"), sklearn.config_context(array_api_dispatch=True):
        data = Data.sample()
        for library, calls in (("scikit-learn", SKLEARN), ("SciPy", SCIPY)):
            print(f"| {library} | Runs on | Bytes down | Bytes up |\n|---|---|--:|--:|")
            for name, call in calls.items():
                if any(text in name for text in texts):
                    print(table_row(name, call, data), flush=True)
            print()


if __name__ == "__main__":
    main()
