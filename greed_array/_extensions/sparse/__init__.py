"""What stands behind `greed_array.sparse`."""
