# C types for the optional compiled build of the module beside this file.
cdef class Tally:
    cdef public long long dispatches, submits, pipelines_compiled, host_ops, bytes_uploaded, bytes_downloaded
