"""Random operations, shapes, axes, layouts and dtypes. Run `python -m benchmarks.sweep --help`."""
