# C types for the optional compiled build of the module beside this file.
cimport cython
from .settings cimport Settings
from .signature cimport Signature
from .values cimport Scalar, Storage, View, size_of

cdef Settings settings
cdef object _waits
cdef double _DISPATCHES_PER_ROUND_TRIP, _DEFERRALS_PER_ROUND_TRIP, _TRIPS_TO_MOVE

cpdef bint runs_on_host(device, work) except -1
cpdef executor_for_reduction(work, value)
@cython.locals(saving=double)
cpdef double saving_of(View view) except? -1
cpdef keep_saving(Storage storage, double saving)
@cython.locals(view=View)
cpdef credit_operands(tuple operands, double work)
@cython.locals(work=double, round_trip=double)
cpdef elementwise_saving(device, Signature signature, tuple shape, double saving)
@cython.locals(view=View)
cpdef bint is_on_host(value) except -1
@cython.locals(on_host=bint)
cpdef executor_among(work, first, tuple others)
