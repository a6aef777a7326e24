"""Tests other platforms from a Linux machine with no GPU. Run `python3 run.py platforms --help`."""
