"""How much one dispatch may do. Windows and macOS reset a GPU that spends two seconds on one."""

from functools import lru_cache

from ..._core.dtypes import float64, real_of
from ..._core.signature import Signature
from .expression import Form, signatures

# The float32 multiply-adds in one launch. A GPU a hundred times slower than the largest takes about a second.
WORK_AT_ONCE = 1 << 37
# Functions that cost this much iterate until they converge, which takes float64 many more rounds.
_ITERATIVE_COST = 1000


def _work(signature: Signature, native_float64: bool) -> int:
    """Of one element. The factors were fitted to timings."""
    if not any(real_of(dtype) is float64 for dtype in (*signature.inputs, signature.output)):
        return signature.cost
    if signature.cost >= _ITERATIVE_COST:
        return signature.cost * (8 if native_float64 else 96)
    return signature.cost * (2 if native_float64 else 64)


@lru_cache(maxsize=1024)
def elements_at_once(form: Form, native_float64: bool) -> int:
    """The most elements of an expression that one dispatch may compute."""
    return WORK_AT_ONCE // max(sum(_work(each, native_float64) for each in signatures(form.steps)), 1)
