"""Layers of convolutional networks, in PyTorch's conventions. Images are (N, C, H, W), or (C, H, W) for one."""

# ruff: noqa: F403
from ._extensions.nn import functions as _functions
from ._extensions.nn.functions import *

__all__: list[str] = []
__all__ += _functions.__all__
