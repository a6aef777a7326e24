# C types for the optional compiled build of the module beside this file.
cdef class Stream:
    cdef public object encode_ahead
    cdef public list _recorded
    cdef public Py_ssize_t batch, _finished
    cdef object _connection, _clock, _parameters
    cdef double _spin_seconds
    cdef long long _traffic
    cdef Py_ssize_t _max_in_flight
    cdef bint _holds_next

    cpdef dispatch(self, pipeline, group, bytes parameters, bint immediate, long long groups, long long traffic)
