"""Runs a million mixed operations, and fails if the process or its GPU memory keeps growing."""

import argparse
import sys

import numpy as np
import psutil

import greed_array as xp

OPERATIONS_PER_ROUND = 20
REPORTS = 10
# The caches of plans and bind groups fill during the first half. The second may add this much.
ALLOWED_GROWTH = 16 << 20


def one_round(rng, state):
    """Twenty operations on arrays of a new size, on either side of the host's limit under placement="auto"."""
    rows = int(rng.integers(16, 200 if rng.random() < 0.99 else 20_000))
    x = xp.asarray(rng.random((rows, 16), np.float32))
    scores = xp.tanh(x @ state - 0.5)
    scores[scores < 0] = 0.25
    scores[1:] += x[:-1]
    best = xp.argsort(xp.sum(scores, axis=1))[-16:]
    state *= 0.5
    state += xp.cumulative_sum(scores[best], axis=0) / 1000
    return float(xp.max(state)) if rows % 50 == 0 else 0.0


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--operations", type=float, default=1e6)
    rounds = int(parser.parse_args().operations) // OPERATIONS_PER_ROUND // REPORTS
    rng, state = np.random.default_rng(0), xp.eye(16)
    print(f"{state.device.description}\noperations  process MB  GPU MB")
    totals = []
    for report in range(1, REPORTS + 1):
        assert np.isfinite(sum(one_round(rng, state) for _ in range(rounds)))
        counters = xp.counters()
        process, gpu = psutil.Process().memory_info().rss, counters.bytes_in_use + counters.bytes_pooled
        totals.append(process + gpu)
        print(f"{report * rounds * OPERATIONS_PER_ROUND:>10,}  {process / 1e6:10.1f}  {gpu / 1e6:6.1f}", flush=True)
    return totals[-1] - totals[REPORTS // 2 - 1] > ALLOWED_GROWTH


if __name__ == "__main__":
    sys.exit(main())
