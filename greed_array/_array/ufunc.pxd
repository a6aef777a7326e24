# C types for the optional compiled build of the module beside this file.
from .._core.values cimport Node, Scalar
from .array cimport wrap
