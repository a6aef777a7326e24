# C types for the optional compiled build of the module beside this file.
from .values cimport Scalar, Storage, View

