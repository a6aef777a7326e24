"""Times one row on one library, and checks the answers against each other."""

import statistics
from time import perf_counter

import numpy as np

SAMPLE_SIZE = 100_000
# Repeats stop at either limit. A call that takes longer than the first is timed once.
SECONDS_PER_FIGURE = 0.08
MAX_REPEATS = 25


def sample(library, result):
    """Evenly spaced elements of a result, on the host."""
    if not hasattr(result, "shape") or not result.shape:
        return np.atleast_1d(library.to_numpy(result))
    flat = library.xp.reshape(result, (-1,)) if not isinstance(result, np.ndarray) else result.reshape(-1)
    return np.array(library.to_numpy(flat[:: (flat.shape[0] // SAMPLE_SIZE) | 1]))


def measure(library, row, inputs):
    """The row's figures in seconds and bytes, and a sample of the first call's answer."""
    # Inputs cut from a larger pooled block would pin the rest of it, and results placed there would go uncounted.
    library.release()
    arrays = inputs if row.name == "upload" else [library.array(data) for data in inputs]

    def call():
        result = row.program(library if row.transfers else library.xp, *arrays)
        library.launch(result if isinstance(result, tuple) else (result,))
        return result

    def timed(calls=1):
        start = perf_counter()
        for _ in range(calls):
            result = None
            result = call()
        library.wait()
        return (perf_counter() - start) / calls, result

    library.wait()
    baseline = library.release()
    first, result = timed()
    peak = library.held() - baseline
    answer = sample(library, row.essence(result))
    del result
    if library.name == "NumPy" and first > SECONDS_PER_FIGURE:
        return {"first": first, "single": first, "throughput": first, "peak": peak}, answer
    times = [timed()[0]]
    repeats = max(3, min(MAX_REPEATS, int(SECONDS_PER_FIGURE / times[0]))) if times[0] < 4 * SECONDS_PER_FIGURE else 1
    times += [timed()[0] for _ in range(repeats - 1)]
    single = statistics.median(times)
    throughput = timed(repeats)[0] if repeats > 3 else single
    return {"first": first, "single": single, "throughput": throughput, "peak": peak}, answer


def error(answer, reference):
    """The largest difference, relative to the reference's largest element."""
    if answer.shape != reference.shape:
        return float("inf")
    return float(np.max(np.abs(answer.astype(complex) - reference)) / (np.max(np.abs(reference)) or 1))
