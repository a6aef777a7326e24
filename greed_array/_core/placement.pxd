# C types for the optional compiled build of the module beside this file.
cimport cython
from .values cimport Scalar, Storage, View

cpdef runs_on_host(device, work)
cpdef saving_of(View view)
@cython.locals(work=double, round_trip=double)
cpdef elementwise_saving(device, signature, shape, double saving)
