"""Finds a chirp in noise with SciPy on greed_array's arrays, and plots it.

python scipy_signal.py [plot.png]
"""

import os
import sys

# SciPy reads this when it is first imported.
os.environ["SCIPY_ARRAY_API"] = "1"

from matplotlib.figure import Figure
from scipy import signal, stats

import greed_array as xp

SAMPLES, PULSE, DELAY = 100_000, 2048, 61_234

# A pulse of rising pitch, buried in noise of twice its amplitude.
time = xp.linspace(0, 1, PULSE)
pulse = xp.sin(2 * xp.pi * (50 + 200 * time) * time)
recording = xp.random.default_rng(seed=3).normal(0, 2, SAMPLES)
recording[DELAY : DELAY + PULSE] += pulse

# A matched filter, in units of its own standard deviation.
score = stats.zscore(signal.fftconvolve(recording, xp.flip(pulse), mode="valid"))
found = int(xp.argmax(score))
summary = stats.describe(recording)
print(f"the recording looks like plain noise: variance {summary.variance:.2f}, kurtosis {summary.kurtosis:.2f}")
print(f"on {score.device}, the filter finds the pulse at sample {found}, {score[found]:.1f} deviations high")

figure = Figure(figsize=(8, 4), layout="constrained")
above, below = figure.subplots(2, sharex=True)
above.plot(recording, linewidth=0.2)
above.set(ylabel="recording")
below.plot(score, linewidth=0.5)
below.set(xlabel="sample", ylabel="matched filter")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "scipy_signal.png")

assert found == DELAY and score[found] > 10
assert abs(summary.variance - 4) < 0.1 and abs(summary.kurtosis) < 0.1
