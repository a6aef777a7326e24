"""The NumPy twins of the image kernels."""
