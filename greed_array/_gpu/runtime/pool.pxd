# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.locking cimport Lock
from ..._core.settings cimport Settings
from ..._core.values cimport Storage
from .stream cimport Stream

cdef Lock lock
cdef Settings settings
cdef long long _GRANULE

@cython.final
cdef class Buffer:
    cdef public object handle, pool
    cdef public long long nbytes, used_bytes, freed_in, rank

@cython.final
cdef class Pool:
    cdef public long long max_bytes, watermark
    cdef public object _connection
    cdef object _on_return, _allowance, _always_kept
    cdef Stream _stream
    cdef dict _free, _leases, _bindings
    cdef list _returned
    cdef long long _in_use, _pooled, _peak

    @cython.locals(size=cython.longlong, free=list)
    cpdef bint reuse(self, Storage storage, long long nbytes, bint past_watermark=*) except -1
    @cython.locals(step=cython.longlong)
    cdef long long _rounded(self, long long nbytes)
    cdef _hand_out(self, Buffer buffer, Storage storage, long long nbytes)
    cdef _lease(self, Buffer buffer, Storage storage)
    @cython.locals(buffer=Buffer, returned=list, free=list)
    cdef _reclaim(self)
    cpdef tuple bind(self, tuple key)
    cpdef check_owned(self, Buffer buffer)
