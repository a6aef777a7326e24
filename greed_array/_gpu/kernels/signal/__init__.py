"""Recursive filters and resampling."""
