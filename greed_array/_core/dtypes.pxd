# C types for the optional compiled build of the module beside this file.
cimport cython

cdef double _FLOAT32_MAX

@cython.locals(real=double)
cpdef coerce(number, dtype)
