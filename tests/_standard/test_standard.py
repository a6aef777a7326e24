"""What array-api-tests found or cannot check. CI does not have that suite."""

import inspect

import array_api_strict as strict
import numpy as np
import pytest

import greed_array as xp
from signatures import refused_calls
from support import DTYPES

# Names of array-api-strict's own, which are not in the standard.
NOT_STANDARD = {"get_array_api_strict_flags", "set_array_api_strict_flags", "reset_array_api_strict_flags"}


def standard_functions(namespace):
    names = [name for name in namespace.__all__ if inspect.isfunction(getattr(namespace, name))]
    return sorted(set(names) - NOT_STANDARD)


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


@pytest.mark.parametrize(("ours", "theirs"), [(xp, strict), (xp.linalg, strict.linalg), (xp.fft, strict.fft)])
def test_functions_take_the_standards_calls_and_have_a_docstring(ours, theirs):
    names = standard_functions(theirs)
    refused = {name: refused_calls(getattr(ours, name), inspect.signature(getattr(theirs, name))) for name in names}
    assert {name: calls for name, calls in refused.items() if calls} == {}
    assert [name for name in names if not getattr(ours, name).__doc__] == []
