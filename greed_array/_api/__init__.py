"""The array object and one module per chapter of the standard."""
