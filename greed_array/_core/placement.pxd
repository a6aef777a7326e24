# C types for the optional compiled build of the module beside this file.
from .values cimport Scalar, Storage, View

cpdef runs_on_host(device, work)
cpdef saving_of(View view)
