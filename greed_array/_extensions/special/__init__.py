"""The functions of `greed_array.special`."""
