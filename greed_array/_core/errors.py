"""Exceptions of our own. Everything else raises the type that NumPy would."""


class DeviceLostError(RuntimeError):
    """The GPU was reset or removed, and the arrays on it are gone. New arrays get a fresh device."""

    __module__ = "greed_array"


class KernelCompileError(RuntimeError):
    """The shader compiler or the driver refused a kernel."""

    __module__ = "greed_array"


class PastOneBufferError(MemoryError):
    """A kernel was asked for more than one buffer holds. It has written nothing, so the job can be split."""


class UnsupportedError(TypeError):
    """NumPy has this dtype or option, and greed_array does not. A call through NumPy's functions then runs there."""

    __module__ = "greed_array"
