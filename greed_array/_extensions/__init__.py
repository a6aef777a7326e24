"""What the public modules export, a package each."""
