"""What stands behind `greed_array.random`."""
