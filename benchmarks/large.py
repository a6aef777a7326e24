"""Times a table of many buffers against one of a single buffer, and checks scikit-learn on it against float64."""

import argparse
import os
import sys
import time

os.environ.setdefault("SCIPY_ARRAY_API", "1")

import numpy as np
import sklearn
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import greed_array as xp

COLUMNS = 100
REPEATS = 7
# The reference works on copies of this many slices of the table, so that none of its arrays has pieces.
SLICES = 64
# A loss in float32 fixes its minimum only to about the square root of its precision.
TOLERANCES = {"PCA": 1e-4, "LogisticRegression": 1e-2, "StandardScaler": 1e-5}
OPERATIONS = {
    "add": lambda x: x + x,
    "sum": xp.sum,
    "column variance": lambda x: xp.var(x, axis=0),
    "Gram matrix": lambda x: x.T @ x,
}


def table(gigabytes):
    rows = int(gigabytes * 1e9) // (4 * COLUMNS)
    x = xp.random.default_rng(0).standard_normal((rows, COLUMNS)) * xp.linspace(0.5, 2, COLUMNS) + 0.25
    xp.synchronize(x)
    return x


def measured(operation, x):
    """The rate in GB of the table a second, and the GB that were needed besides the table and the result."""
    xp.empty_cache()
    before, times = xp.counters().bytes_in_use, []
    for _ in range(REPEATS):
        result = None
        start = time.perf_counter()
        xp.synchronize(result := operation(x))
        times.append(time.perf_counter() - start)
    after = xp.counters()
    return x.nbytes / min(times) / 1e9, (after.bytes_in_use + after.bytes_pooled - before - result.nbytes) / 1e9


def wide_slices(x):
    step = -(-x.shape[0] // SLICES)
    for start in range(0, x.shape[0], step):
        rows = slice(start, start + step)
        xp.synchronize(wide := xp.astype(x[rows], xp.float64))
        yield rows, wide


def moments(x):
    """The means and the covariance in float64."""
    sums, gram = 0, 0
    for _, wide in wide_slices(x):
        sums, gram = sums + np.asarray(xp.sum(wide, axis=0)), gram + np.asarray(wide.T @ wide)
    mean = sums / x.shape[0]
    return mean, gram / x.shape[0] - np.outer(mean, mean)


def newton_step(x, labels, weights):
    """How far, in float64, `weights` are from the optimum of logistic regression with C=1."""
    gradient, hessian = weights, np.eye(COLUMNS)
    for rows, wide in wide_slices(x):
        chances = xp.special.expit(wide @ xp.asarray(weights))
        gradient = gradient + np.asarray((chances - labels[rows]) @ wide)
        hessian = hessian + np.asarray((wide * (chances * (1 - chances))[:, None]).T @ wide)
    return np.linalg.solve(hessian, gradient)


def relative_error(got, wanted):
    return np.abs(np.asarray(got) - wanted).max() / np.abs(wanted).max()


def fitted(estimator, *data):
    xp.empty_cache()
    start = time.perf_counter()
    estimator.fit(*data)
    xp.synchronize()
    return estimator, time.perf_counter() - start


def estimator_errors(x):
    """For each estimator: its name, the seconds that it took to fit, and its greatest relative error."""
    mean, covariance = moments(x)
    pca, seconds = fitted(PCA(10, svd_solver="covariance_eigh"), x)
    yield "PCA", seconds, relative_error(pca.explained_variance_, np.linalg.eigvalsh(covariance)[:-11:-1])

    labels = xp.astype(x @ xp.linspace(-0.2, 0.2, COLUMNS) > xp.random.default_rng(1).logistic(size=len(x)), xp.float32)
    model, seconds = fitted(LogisticRegression(fit_intercept=False, tol=1e-6), x, labels)
    weights = np.asarray(model.coef_[0]).astype(np.float64)
    yield "LogisticRegression", seconds, relative_error(weights, weights - newton_step(x, labels, weights))

    scaler, seconds = fitted(StandardScaler(), x)
    xp.empty_cache()
    scaled = (np.asarray(x[-1000:]) - mean) / np.sqrt(covariance.diagonal())
    pairs = (scaler.mean_, mean), (scaler.var_, covariance.diagonal()), (scaler.transform(x)[-1000:], scaled)
    yield "StandardScaler", seconds, max(relative_error(*pair) for pair in pairs)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.large", description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=20, help="of the large table (default: 20)")
    parser.add_argument("--baseline", type=float, default=1, help="gigabytes of the small one (default: 1)")
    options = parser.parse_args()
    small, large = table(options.baseline), table(options.gigabytes)
    print(f"{large.device.description}\n{'':18} small GB/s  large GB/s  ratio  temporary GB")
    for name, operation in OPERATIONS.items():
        (baseline, _), (rate, extra) = measured(operation, small), measured(operation, large)
        print(f"{name:18} {baseline:10.1f}  {rate:10.1f}  {rate / baseline:5.2f}  {extra:12.2f}", flush=True)
    del small
    print(f"\n{'':18} seconds to fit  error against float64")
    agrees = True
    with sklearn.config_context(array_api_dispatch=True):
        for name, seconds, error in estimator_errors(large):
            print(f"{name:18} {seconds:14.2f}  {error:21.1e}", flush=True)
            agrees &= bool(error <= TOLERANCES[name])
    return not agrees


if __name__ == "__main__":
    sys.exit(main())
