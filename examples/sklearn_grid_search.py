"""Tunes a scikit-learn pipeline on greed_array's arrays, and checks it against the same search in NumPy."""

import os

# SciPy reads this when it is first imported, and scikit-learn requires it.
os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import sklearn
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import greed_array as xp

# Twelve noisy columns that four hidden factors explain.
rng = np.random.default_rng(0)
factors = rng.standard_normal((6000, 4))
features = (factors @ rng.standard_normal((4, 12)) + 0.1 * rng.standard_normal((6000, 12))).astype("float32")
target = (factors @ [1.0, -2.0, 0.5, 3.0]).astype("float32")


def search(X, y):
    pipeline = make_pipeline(StandardScaler(), PCA(svd_solver="covariance_eigh"), Ridge(solver="svd"))
    grid = {"pca__n_components": [2, 4], "ridge__alpha": [0.1, 1000.0]}
    return GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)


# Without float64="off", StandardScaler would compute in double precision, which most GPUs do slowly.
with sklearn.config_context(array_api_dispatch=True), xp.config(float64="off"):
    X, y = xp.asarray(features), xp.asarray(target)
    ours = search(X, y)
    predicted = ours.predict(X)

print(f"on {predicted.device}, the best is {ours.best_params_} with R^2 = {ours.best_score_:.4f}")

reference = search(features, target)
assert ours.best_params_ == reference.best_params_
assert np.allclose(np.asarray(predicted), reference.predict(features), atol=1e-3)
