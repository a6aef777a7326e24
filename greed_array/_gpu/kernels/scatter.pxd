# C types for the optional compiled build of the module beside this file.
from ..._core.elementwise cimport gpu_operand
from ..._core.values cimport Scalar, View, size_of
from .addresses cimport check_known, expression_apart, fault_word, pattern_of, pointer_of
