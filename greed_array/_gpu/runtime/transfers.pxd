# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.locking cimport Lock
from .stream cimport Stream

cdef Lock lock

cdef Py_ssize_t _words(Py_ssize_t nbytes)

@cython.final
cdef class Request:
    cdef public object staging, target, rider
    cdef public Py_ssize_t skip, nbytes

cdef class Transfers:
    cdef object _connection, _idle
    cdef Stream _stream

    cpdef land(self, Request request)
    cdef _mapped(self, staging, nbytes)
    cdef _take(self, nbytes, bint writing)
    cdef _put_back(self, staging, bint writing)
