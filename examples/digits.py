"""Kernels, a softmax and a small network on scikit-learn's digits, all on the GPU and checked against NumPy."""

import os

# SciPy reads this when it is first imported, and scikit-learn requires it.
os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import sklearn
from scipy.special import softmax
from sklearn.datasets import load_digits
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel

import greed_array as xp

HIDDEN, STEPS, RATE = 32, 60, 0.5

digits = load_digits()
rng = np.random.default_rng(0)
inputs = [
    digits.data / 16,
    np.eye(10)[digits.target],
    0.2 * rng.standard_normal((64, HIDDEN)),
    0.2 * rng.standard_normal((HIDDEN, 10)),
]


def analyse(xp, images, targets, first, second):
    """The same code runs on either namespace."""
    for _ in range(STEPS):
        hidden = xp.tanh(images @ first)
        error = (softmax(hidden @ second, axis=1) - targets) / images.shape[0]
        first = first - RATE * (images.T @ (error @ second.T * (1 - hidden**2)))
        second = second - RATE * (hidden.T @ error)
    probabilities = softmax(xp.tanh(images @ first) @ second, axis=1)
    return rbf_kernel(images, images[:200]), cosine_similarity(images, images[:200]), probabilities


# These arrays are small enough that placement="auto" would give some of the work to NumPy.
with sklearn.config_context(array_api_dispatch=True), xp.config(device="webgpu", placement="gpu"):
    before = xp.counters()
    ours = analyse(xp, *(xp.asarray(each, dtype=xp.float32) for each in inputs))
    accuracy = float(xp.mean(xp.argmax(ours[-1], axis=1) == digits.target))
    after = xp.counters()

host_ops = after.host_ops - before.host_ops
print(f"training accuracy {accuracy:.1%}, in {after.dispatches - before.dispatches} kernels and {host_ops} host_ops")

assert host_ops == 0 and accuracy > 0.9
for got, want in zip(ours, analyse(np, *inputs)):
    np.testing.assert_allclose(np.asarray(got), want, atol=1e-4)
