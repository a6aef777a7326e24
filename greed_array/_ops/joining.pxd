# C types for the optional compiled build of the module beside this file.
from .._core cimport memory
from .._core.deferred cimport defer
from .._core.elementwise cimport gpu_operand
from .._core.locking cimport Lock
from .._core.values cimport Node, Scalar, size_of

cdef Lock lock

cdef class _Displacement:
    cdef object _device, _shape, _address, _before, _within
    cdef dict _copies

    cpdef of(self, value)
    cpdef _copy(self, operand)
    cdef _displaced(self, operand)
    cdef _guarded(self, address)
