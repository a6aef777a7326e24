"""Overlap, composition and complements of layouts, against their addresses written out."""

import random

import numpy as np
import pytest

from greed_array._core import layout


def some_view(choose, array):
    view = array.transpose(choose.sample(range(array.ndim), array.ndim))
    ends = [sorted(choose.sample(range(extent + 1), 2)) for extent in view.shape]
    view = view[tuple(slice(*each, choose.choice([1, 1, 2, 3])) for each in ends)]
    return view[::-1] if choose.random() < 0.2 else view


def layout_of(addresses):
    return addresses.shape, tuple(step // addresses.itemsize for step in addresses.strides), int(addresses.flat[0])


def addresses_of(shape, strides, offset):
    return offset + np.tensordot(strides, np.indices(shape), 1)


@pytest.fixture
def choose():
    return random.Random(3)


WHOLE = np.arange(6 * 7 * 8).reshape(6, 7, 8)


def test_layouts_that_share_an_element_may_meet_and_most_others_do_not(choose):
    apart = told_apart = 0
    for _ in range(3000):
        one, other = some_view(choose, WHOLE), some_view(choose, WHOLE)
        (*first, start), (*second, other_start) = layout_of(one), layout_of(other)
        meets = layout.may_meet(*first, *second, other_start - start)
        if np.intersect1d(one, other).size:
            assert meets
        else:
            apart, told_apart = apart + 1, told_apart + (not meets)
    assert told_apart > 0.8 * apart


def test_a_composed_layout_addresses_the_same_elements(choose):
    found = 0
    for _ in range(1000):
        inner = tuple(choose.choice(each) for each in ([56, 0, -1], [8, 0, 6], [1, 0, 42]))
        window = some_view(choose, WHOLE.reshape(choose.choice([(6, 7, 8), (42, 8), (336,), (2, 3, 7, 8), (8, 42)])))
        if composed := layout.composed(WHOLE.shape, inner, *layout_of(window)):
            found += 1
            want = addresses_of(WHOLE.shape, inner, 0).ravel()[window]
            np.testing.assert_array_equal(addresses_of(window.shape, *composed), want)
    assert found > 400


def test_a_block_and_its_gaps_cover_everything_once(choose):
    found = 0
    for _ in range(1000):
        block = some_view(choose, WHOLE)
        if gaps := layout.gaps(*layout_of(block), WHOLE.size):
            found += 1
            parts = [block.ravel(), *(addresses_of(*gap).ravel() for gap in gaps)]
            np.testing.assert_array_equal(np.sort(np.concatenate(parts)), WHOLE.ravel())
    assert found > 100
