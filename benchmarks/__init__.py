"""Times the same programs on greed_array, NumPy, CuPy and PyTorch. Run `python -m benchmarks --help`."""
