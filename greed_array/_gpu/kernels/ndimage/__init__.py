"""Planners for filtering, resampling and labelling images."""
