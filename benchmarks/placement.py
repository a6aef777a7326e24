"""Times small programs from 10 to 10^8 elements: in NumPy, on each of our executors, and under placement="auto"."""

import argparse
import statistics
from pathlib import Path
from time import perf_counter

import numpy as np
from matplotlib.figure import Figure

import greed_array

from .harness.inputs import noise
from .harness.libraries import Greed, NumPy

SIZES = sorted([10**power for power in range(1, 9)] + [3 * 10**power for power in range(3, 7)])
PROGRAMS = {
    "x + y": lambda xp, x, y: x + y,
    "sum(x)": lambda xp, x, y: xp.sum(x),
    "mean(exp(x - y) * y)": lambda xp, x, y: xp.mean(xp.exp(x - y) * y),
}
CONTENDERS = {
    "NumPy": (NumPy(), {}),
    "host": (Greed(), {"device": "cpu"}),
    "GPU": (Greed(), {"device": "webgpu", "placement": "gpu"}),
    "auto": (Greed(), {"device": "webgpu", "placement": "auto"}),
}
SECONDS_PER_FIGURE = 0.05


def seconds(library, program, size):
    """The median time of one call, with the wait for any kernel that it launches."""
    xp, (x, y) = library.xp, (library.array(noise(size, skip)) for skip in (0, 1))
    before = greed_array.counters().dispatches
    library.launch([program(xp, x, y)])
    uses_gpu = greed_array.counters().dispatches > before
    library.wait()
    times = []
    while len(times) < 3 or sum(times[-1:]) * len(times) < SECONDS_PER_FIGURE:
        start = perf_counter()
        result = program(xp, x, y)
        if uses_gpu:
            greed_array.synchronize(result)
        times.append(perf_counter() - start)
        del result
    return statistics.median(times)


def measure(program, sizes):
    curves = {}
    for name, (library, settings) in CONTENDERS.items():
        with greed_array.config(**settings):
            curves[name] = np.array([seconds(library, program, size) for size in sizes])
    return curves


def plot(results, sizes, path):
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, len(results), sharey=True)
    for axes, (title, curves) in zip(panels, results.items()):
        for (name, times), style in zip(curves.items(), ("k:", "C0--", "C1--", "C2.-")):
            axes.loglog(sizes, 1e6 * times, style, label=name)
        axes.set(title=title, xlabel="float32 elements")
    panels[0].set_ylabel("µs for one call")
    panels[0].legend()
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.placement", description=__doc__)
    parser.add_argument("--largest", type=float, default=SIZES[-1], help="the most elements to try")
    parser.add_argument("--plot", type=Path, help="a PNG file to write")
    options = parser.parse_args()
    sizes = [size for size in SIZES if size <= options.largest]
    results = {title: measure(program, sizes) for title, program in PROGRAMS.items()}
    print("| Program | µs over NumPy, at 10 elements | Worst time over the better executor's | At |\n|---|--:|--:|--:|")
    for title, curves in results.items():
        lag = curves["auto"] / np.minimum(curves["host"], curves["GPU"])
        extra = 1e6 * (curves["auto"][0] - curves["NumPy"][0])
        print(f"| `{title}` | {extra:.1f} | {lag.max():.2f}x | {sizes[lag.argmax()]:,} |")
    if options.plot:
        plot(results, sizes, options.plot)


if __name__ == "__main__":
    main()
