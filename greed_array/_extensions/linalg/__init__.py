"""The functions behind `greed_array.linalg`."""
