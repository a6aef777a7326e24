"""Times the same programs on greed_array and its peers. Run `python -m benchmarks --help`."""
