# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.locking cimport Lock
from ..._core.values cimport View
from .pool cimport Pool
from .stream cimport Stream

cdef Lock lock
cdef long long _GROUP_TRAFFIC
cdef object trace

cdef class Kernel:
    cdef public object shader
    cdef object _runtime, _refusal, _faults, _pack
    cdef tuple _writable
    cdef bint _uses_immediates
    cdef Pool _pool
    cdef Stream _stream
    cdef public dict _pipelines

    @cython.locals(view=View, key=list, nbytes=cython.longlong, traffic=cython.longlong)
    cpdef launch_with(self, long long groups, views, list fields)
