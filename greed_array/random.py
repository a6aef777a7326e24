"""Random arrays. They fuse like other elementwise work, and a seed gives the same random bits on every device."""

from ._extensions.random.generator import Generator, default_rng

__all__ = ["Generator", "default_rng"]
