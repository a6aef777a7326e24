"""Finds and measures the cells in a generated, noisy and unevenly lit image, and saves a picture of each step."""

import sys

import numpy as np
from matplotlib.figure import Figure

import greed_array as xp
from greed_array import ndimage

SIDE, SPACING = 512, 64

# One round cell near each point of a grid, on a background that brightens toward a corner.
rng = np.random.default_rng(0)
grid = np.mgrid[SPACING // 2 : SIDE : SPACING, SPACING // 2 : SIDE : SPACING].reshape(2, -1).T
centres, radii = grid + rng.uniform(-9, 9, grid.shape), rng.uniform(8, 18, len(grid))
y, x = np.mgrid[:SIDE, :SIDE]
cells = sum(np.hypot(y - row, x - column) < radius for (row, column), radius in zip(centres, radii))
image = xp.asarray(0.5 * cells + (x + y) / SIDE + rng.normal(0, 0.25, cells.shape), dtype=xp.float32)

smooth = ndimage.gaussian_filter(ndimage.median_filter(image, 3), 2)
# An opening wider than any cell leaves only the lighting.
flat = ndimage.white_tophat(smooth, 45)
mask = ndimage.binary_opening(ndimage.binary_fill_holes(flat > 0.33), iterations=3)
labels, count = ndimage.label(mask)

index = range(1, count + 1)
areas = ndimage.sum_labels(mask, labels, index)
found = np.array(ndimage.center_of_mass(mask, labels, index))
misses = np.linalg.norm(found[:, None] - centres, axis=2).min(axis=1)
print(f"{count} cells of mean area {float(xp.mean(areas)):.0f}, each within {misses.max():.1f} pixels of a true one")
assert count == len(centres) and misses.max() < 3

figure = Figure(figsize=(12, 4.5), layout="constrained")
left, middle, right = figure.subplots(1, 3, subplot_kw={"xticks": [], "yticks": []})
left.imshow(xp.asnumpy(image), cmap="gray")
middle.imshow(xp.asnumpy(flat), cmap="gray")
right.imshow(np.ma.masked_equal(xp.asnumpy(labels), 0) % 10, cmap="tab10", interpolation="nearest")
right.plot(found[:, 1], found[:, 0], "k+")
for axes, title in zip(figure.axes, ["The image", "Smoothed, less the lighting", f"{count} cells and their centres"]):
    axes.set_title(title)
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "segment_image.png", dpi=70)
