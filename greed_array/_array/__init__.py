"""The array object."""
