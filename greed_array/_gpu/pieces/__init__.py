"""Splits a primitive on arrays past one buffer into calls that kernels can take, and combines their results."""
