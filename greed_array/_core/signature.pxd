# C types for the optional compiled build of the module beside this file.
cimport cython

@cython.final
cdef class Signature:
    cdef readonly object op, output, function, definition
    cdef readonly tuple inputs
    cdef readonly Py_ssize_t cost, weight, host_work
    cdef public object on_host
