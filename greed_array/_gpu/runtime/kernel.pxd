# C types for the optional compiled build of the module beside this file.
from ..._core.values cimport View
from .pool cimport Pool
from .stream cimport Stream

cdef class Kernel:
    cdef public object shader
    cdef object _runtime, _refusal
    cdef Pool _pool
    cdef Stream _stream
    cdef dict _pipelines
