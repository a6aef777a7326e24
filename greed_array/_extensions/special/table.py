"""The special functions as elementwise operations: WGSL from shaders/lib/special, and SciPy's own on the host."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..._core.ops import FLOATING, REAL_FLOATING, Op
from ..._core.values import HostArray

_COSTS = {
    "betainc": 1500,
    "betaincc": 1500,
    "betaln": 400,
    "chdtrc": 1000,
    "digamma": 120,
    "entr": 40,
    "erf": 80,
    "erfc": 80,
    "erfinv": 80,
    "expit": 50,
    "gamma": 200,
    "gammainc": 1000,
    "gammaincc": 1000,
    "gammaln": 130,
    "i0": 80,
    "i0e": 80,
    "i1": 80,
    "i1e": 80,
    "log_ndtr": 130,
    "logit": 70,
    "ndtr": 80,
    "ndtri": 80,
    "rel_entr": 80,
    "stdtr": 1500,
    "xlog1py": 55,
    "xlogy": 40,
}
_TAKE_COMPLEX = frozenset({"xlog1py", "xlogy"})


def _in_scipy(name: str, *arrays: HostArray) -> Any:
    try:
        special = import_module("scipy.special")
    except ImportError as error:
        raise ImportError(
            f"special.{name} needs SciPy on the cpu device: pip install 'greed_array[special]'"
        ) from error
    # Some of SciPy's single-precision loops, such as betainc's, lose half of their digits.
    dtype = np.result_type(*arrays)
    function = partial(_stdtr, special.stdtr) if name == "stdtr" else getattr(special, name)
    return function(*(np.asarray(each, np.promote_types(dtype, float)) for each in arrays)).astype(dtype)


def _stdtr(scipys: Callable[..., Any], df: HostArray, t: HostArray) -> Any:
    """SciPy's overflows in t squared. Far out the tail falls as t^-df, so `t` is brought in by whole octaves."""
    octaves = np.maximum(np.frexp(t)[1] - np.frexp(df)[1] // 2 - 256, 0)
    if not octaves.any():
        return scipys(df, t)
    tail = scipys(df, -np.ldexp(abs(t), -octaves)) * np.exp2(np.where(octaves, -octaves * df, 0))
    return np.where(t < 0, tail, 1 - tail)


_HAS_SCIPY = find_spec("scipy") is not None
SPECIAL_OPS = {
    name: Op(
        name,
        FLOATING if name in _TAKE_COMPLEX else REAL_FLOATING,
        cost,
        host=partial(_in_scipy, name),
        small_on_host=_HAS_SCIPY,
    )
    for name, cost in _COSTS.items()
}
