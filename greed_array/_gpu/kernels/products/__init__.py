"""The kernels behind matrix products, and how their launches are planned."""
