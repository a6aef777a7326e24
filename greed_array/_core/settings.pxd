# C types for the optional compiled build of the module beside this file.
cdef class Settings:
    cdef public object device, default_float, implicit_transfers, memory_limit, largest_piece, disable_features, limits
    cdef public str placement
    cdef public bint float64, fusion, hold_clock
