"""Arrays can die without running Python code, in which a KeyboardInterrupt would be swallowed."""

import sys

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.values import Storage
from greed_array._core.weak_map import WeakMap


def test_an_entry_goes_with_its_key():
    entries, kept, dropped = WeakMap(), Storage(), Storage()
    entries[kept], entries[dropped], entries[kept], entries[dropped] = 1, 2, 3, 4
    del dropped
    assert (entries.alive(), entries.get(kept), entries.get(Storage())) == ([kept], 3, None)


@pytest.mark.uses_host
def test_a_mirrored_array_and_a_counted_mask_die_silently():
    x = xp.asarray(np.arange(9.0))
    with xp.config(placement="auto"):
        arrays = [xp.asarray(np.ones(9)), x > 3]
    assert np.asarray((x + arrays[0])[arrays[1]]).tolist() == [5, 6, 7, 8, 9]
    calls = []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    del arrays
    sys.setprofile(None)
    assert calls == []
