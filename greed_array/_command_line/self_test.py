"""Runs the checks on a GPU and on the host, and compares."""

import re
import time
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from .._core.device import Device
from .._core.values import HostArray
from .._ops.devices import CPU
from .checks import CHECKS, Check

# Relative to the largest element, in units of the dtype's epsilon. It tells a wrong result from a rounded one.
_TOLERANCE = 1000


def chosen_checks(pattern: str, every_dtype: bool) -> Iterator[tuple[str, Check, str]]:
    """The title, check and dtype of each run whose title matches."""
    for check in CHECKS:
        for dtype in check.dtypes.split()[: None if every_dtype else 1]:
            if re.search(pattern, title := f"{check.family}: {check.name}, {dtype}", re.IGNORECASE):
                yield title, check, dtype


def _random(rng: np.random.Generator, shape: tuple[int, ...], dtype: np.dtype[Any]) -> HostArray:
    if dtype.kind in "iub":
        return rng.integers(0, 2 if dtype.kind == "b" else 100, shape).astype(dtype)
    parts = rng.uniform(-1, 1, (2, *shape))
    return np.asarray(parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0], dtype)


def results(xp: ModuleType, check: Check, dtype: str, device: Device) -> list[HostArray]:
    """What a check's program gives on a device."""
    rng = np.random.default_rng(0)
    program = check.on_host if device is CPU and check.on_host else check.program
    with xp.config(device=device, placement="gpu", float64=True, default_float="float32", implicit_transfers="allow"):
        result = program(xp, *(xp.asarray(_random(rng, shape, np.dtype(dtype))) for shape in check.shapes))
        return [np.asarray(each) for each in (result if isinstance(result, tuple) else (result,))]


def _difference(got: HostArray, want: HostArray, exact: bool) -> str | None:
    if (got.shape, got.dtype) != (want.shape, want.dtype):
        return f"{got.dtype} of shape {got.shape}, not {want.dtype} of shape {want.shape}"
    allowed = 0.0
    if want.dtype.kind in "fc" and not exact:
        allowed = _TOLERANCE * float(
            np.finfo(want.dtype).eps * np.max(np.abs(want), where=np.isfinite(want), initial=0)
        )
    wrong = ~np.isclose(got, want, rtol=0, atol=allowed, equal_nan=True) if want.dtype.kind in "fc" else got != want
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    return f"{wrong.sum():,} of {wrong.size:,} elements differ; at {list(first)}, {got[first]} for {want[first]}"


def fault_of(xp: ModuleType, check: Check, dtype: str, device: Device) -> str | None:
    """What is wrong with a check's results on the device, if anything."""
    with warnings.catch_warnings(action="ignore"):
        wanted = results(xp, check, dtype, CPU)
        before = xp.counters().host_ops
        try:
            found = results(xp, check, dtype, device)
        except Exception as error:
            return f"{type(error).__name__}: {' '.join(str(error).split()):.600}"
        if xp.counters().host_ops != before:
            return "part of it ran on the host"
        differences = (_difference(got, want, check.exact) for got, want in zip(found, wanted, strict=True))
        return next((f"result {place}: {each}" for place, each in enumerate(differences) if each), None)


def run(xp: ModuleType, device: Device, pattern: str, every_dtype: bool) -> int:
    """Prints a line for each check, and returns how many failed."""
    chosen = list(chosen_checks(pattern, every_dtype))
    if not chosen:
        raise ValueError(f"no check matches {pattern!r}")
    failures, began = 0, time.perf_counter()
    for title, check, dtype in chosen:
        # The title comes first, so that a report shows where a driver hung or crashed.
        print(f"  {title:<68}", end="", flush=True)
        start = time.perf_counter()
        fault = fault_of(xp, check, dtype, device)
        print(f"{time.perf_counter() - start:6.1f} s  {f'FAILED: {fault}' if fault else 'ok'}", flush=True)
        failures += fault is not None
    verdict = f"{failures} of {len(chosen)} checks FAILED" if failures else f"All {len(chosen)} checks agree with NumPy"
    print(f"{verdict} on {device.description}, in {time.perf_counter() - began:.0f} s.")
    return failures
