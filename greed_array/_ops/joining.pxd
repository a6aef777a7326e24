# C types for the optional compiled build of the module beside this file.
from .._core cimport memory, placement
from .._core.deferred cimport defer
from .._core.elementwise cimport gpu_operand
from .._core.locking cimport Lock
from .._core.values cimport Node, Ramp, Scalar, Table, size_of

cdef Lock lock

cdef class _Displacement:
    cdef object _device, _shape, _address, _before, _within
    cdef dict _copies

    cpdef of(self, value)
    cpdef _copy(self, operand)
    cdef _displaced(self, operand)
    cdef _guarded(self, address)

cdef Ramp _positions(tuple shape, Py_ssize_t axis)
cdef bint _is_one_piece(device, tuple shape, dtype) except -1
