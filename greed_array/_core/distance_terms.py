"""How the executors are told which distance to compute."""

from typing import Literal, TypeAlias

# What one coordinate adds to a distance. "greatest" is the absolute difference, of which only the greatest counts.
Term: TypeAlias = Literal["square", "absolute", "greatest", "power", "product", "differs", "canberra", "divergence"]
# A block of points is a multiple of this many.
BLOCK_UNIT = 128
