"""Prices a European call option by simulation. The random numbers fuse into the sums, so none is ever stored."""

import math
from statistics import NormalDist

import greed_array as xp

SPOT, STRIKE, RATE, VOLATILITY, YEARS = 100.0, 105.0, 0.03, 0.2, 1.0
BATCHES, PATHS = 8, 1_000_000

drift = (RATE - VOLATILITY**2 / 2) * YEARS
spread = VOLATILITY * math.sqrt(YEARS)
discount = math.exp(-RATE * YEARS)

rng = xp.random.default_rng(seed=7)
estimates = []
for _ in range(BATCHES):
    final_price = SPOT * xp.exp(rng.normal(drift, spread, PATHS))
    estimates.append(discount * xp.mean(xp.maximum(final_price - STRIKE, 0)))
prices = xp.stack(estimates)
price, error = float(xp.mean(prices)), float(xp.std(prices, correction=1)) / math.sqrt(BATCHES)

# Black and Scholes's formula.
moneyness = (math.log(SPOT / STRIKE) + drift) / spread
exact = SPOT * NormalDist().cdf(moneyness + spread) - STRIKE * discount * NormalDist().cdf(moneyness)

print(f"{BATCHES * PATHS:,} paths give {price:.4f} +- {error:.4f}; the formula gives {exact:.4f}")
assert abs(price - exact) < 0.025
