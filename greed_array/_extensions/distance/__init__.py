"""What stands behind `greed_array.distance`."""
