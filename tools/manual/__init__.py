"""Builds the generated parts of the manual."""
