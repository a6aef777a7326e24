# C types for the optional compiled build.
cpdef weak_reference(target)
cpdef tuple slice_steps(slice item, Py_ssize_t extent)
