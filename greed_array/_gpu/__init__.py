"""The WGSL executor."""
