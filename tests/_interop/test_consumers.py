"""What SciPy's and scikit-learn's own suites found that their code needs."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_same, counting, sample


@pytest.mark.uses_host
def test_pythons_max_fetches_a_vector_in_few_pieces(rng):
    a = sample(rng, 5000, "float32")
    x = xp.asarray(a)
    with xp.config(placement="auto"), counting() as change:
        largest = max(x)
    assert_same(largest, a.max())
    assert change.dispatches == 0 and change.submits < 10


@pytest.mark.uses_host
@pytest.mark.parametrize("fusion", ["on", "off"])
def test_iteration_sees_writes_ahead_of_it_and_yields_copies(fusion):
    a = np.arange(200, dtype="int32")
    x = xp.asarray(a)

    def walk(vector):
        seen = []
        for index, element in enumerate(vector):
            if index % 30 == 0:
                vector[index + 1 :] += element
            element += 1
            seen.append(int(element))
        return seen

    with xp.config(placement="auto", fusion=fusion):
        assert walk(x[::-1]) == walk(a[::-1])
    assert_same(x, a)
