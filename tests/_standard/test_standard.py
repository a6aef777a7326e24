"""What array-api-tests found or cannot check. CI does not have that suite."""

import enum
import inspect

import array_api_strict as strict
import numpy as np
import pytest

import greed_array as xp
from support import DTYPES

# Names of array-api-strict's own, which are not in the standard.
NOT_STANDARD = {"get_array_api_strict_flags", "set_array_api_strict_flags", "reset_array_api_strict_flags"}


def standard_functions(namespace):
    names = [name for name in namespace.__all__ if inspect.isfunction(getattr(namespace, name))]
    return sorted(set(names) - NOT_STANDARD)


def parameters(function):
    """array-api-strict marks some of the standard's defaults of None with an enumeration of its own."""
    return [
        (each.name, each.kind, None if isinstance(each.default, enum.Enum) else each.default)
        for each in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize(("ours", "theirs"), [(xp, strict), (xp.linalg, strict.linalg), (xp.fft, strict.fft)])
def test_functions_have_the_standards_signatures_and_a_docstring(ours, theirs):
    names = standard_functions(theirs)
    differing = [name for name in names if parameters(getattr(ours, name)) != parameters(getattr(theirs, name))]
    # These take NumPy's arguments too.
    assert differing == ["argsort", "isin", "searchsorted", "sort", "squeeze"] * (ours is xp)
    assert [name for name in names if not getattr(ours, name).__doc__] == []


def test_can_cast_follows_the_promotion_rules():
    for source in DTYPES:
        for target in DTYPES:
            can_cast = xp.can_cast(getattr(xp, source), getattr(xp, target))
            try:
                promoted = strict.result_type(getattr(strict, source), getattr(strict, target))
            except TypeError:
                # The standard leaves casts between kinds open.
                assert can_cast == np.can_cast(source, target)
            else:
                assert can_cast == (promoted == getattr(strict, target))


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_form_of_dlpack_export(dtype):
    x = xp.asarray(np.ones((2, 1), dtype))
    for max_version in (None, (0, 0), (1, 0), (2, 0)):
        for dl_device in (None, (1, 0)):
            for copy in (None, True):
                capsule = x.__dlpack__(max_version=max_version, dl_device=dl_device, copy=copy)
                assert ("versioned" in repr(capsule)) == (max_version in [(1, 0), (2, 0)])
            with pytest.raises(BufferError, match="without a copy"):
                x.__dlpack__(max_version=max_version, dl_device=dl_device, copy=False)
