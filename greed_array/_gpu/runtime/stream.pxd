# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.counters cimport Tally
from ..._core.locking cimport Lock

cdef Lock lock
cdef Tally tally
cdef long long _MAX_GRID_WIDTH, _BATCH_DISPATCHES, _BATCH_BYTES, _MAX_DOUBLINGS, _MOST_POSTED
cdef long long _POSTED_OPERATIONS, _QUICK_DISPATCH_BYTES

@cython.final
cdef class Stream:
    cdef public object encode_ahead, _courier
    cdef public list _recorded
    cdef public Py_ssize_t batch, _submitted, _finished
    cdef object _connection, _clock
    cdef bytearray _parameters
    cdef double _spin_seconds
    cdef long long _traffic
    cdef Py_ssize_t _max_in_flight, _operations, _steps_left
    cdef bint _holds_next

    @cython.locals(
        height=cython.longlong, count=Py_ssize_t, in_flight=Py_ssize_t, is_due=bint, is_several=bint, is_quick=bint,
    )
    cpdef dispatch(self, pipeline, group, bytes parameters, bint immediate, long long groups, long long traffic)
    @cython.locals(count=Py_ssize_t)
    cdef bint _leaves_to_courier(self, bint is_due) except -1
    cdef _drain(self)
    cdef _make_way(self)
    cdef _send_parameters(self)
    cdef _close_batch(self)
    cpdef bint is_clear_of(self, Py_ssize_t last_batch) except -1
    cpdef flush(self, copies=*, timing=*)
