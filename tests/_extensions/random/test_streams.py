"""A seed goes on giving the numbers that it gave in version 0.1, and a generator's state can be kept."""

import copy
import pickle
import pickletools

import numpy as np
import pytest

import greed_array as xp
from greed_array.random import RandomState, default_rng
from support import assert_close, assert_same, host

# What version 0.1 gave for these calls, made in this order on `default_rng(2025)`.
RELEASED = [
    (lambda rng: rng.random(3), [0.5959907174110413, 0.6482062339782715, 0.6301479339599609]),
    (lambda rng: rng.random(2, "float64"), [0.28273055681639037, 0.8940791785077247]),
    (lambda rng: rng.uniform(-2, 5, 3), [4.978661060333252, 0.2973184585571289, -1.431236982345581]),
    (lambda rng: rng.standard_normal(3), [1.7749449014663696, 0.036163706332445145, 0.9672605991363525]),
    (lambda rng: rng.normal(1, 2, 2, dtype="float64"), [0.3576891644517861, 0.19188439953612357]),
    (lambda rng: rng.standard_exponential(3), [0.466842919588089, 0.47280535101890564, 1.8417749404907227]),
    (lambda rng: rng.exponential(3, 2), [2.809396743774414, 1.3321644067764282]),
    (lambda rng: rng.integers(-5, 10**12, 3), [261099688082, 375520409026, 784542595556]),
    (lambda rng: rng.integers(200, size=4, dtype="uint8"), [125, 62, 135, 180]),
    (lambda rng: rng.permutation(6), [0, 5, 1, 4, 3, 2]),
    (lambda rng: rng.permuted([[1, 2, 3], [4, 5, 6]], axis=1), [[2, 1, 3], [5, 4, 6]]),
    (lambda rng: rng.choice(100, 3), [61, 3, 24]),
    (lambda rng: rng.choice(100, 3, replace=False), [8, 45, 87]),
    (lambda rng: rng.choice(3, 6, p=[0.2, 0.3, 0.5]), [2, 2, 1, 2, 2, 2]),
    (lambda rng: rng.choice(4, 3, replace=False, p=[0.1, 0.2, 0.3, 0.4]), [1, 2, 0]),
    (lambda rng: rng.spawn(2)[1].random(2), [0.2904086112976074, 0.9090908169746399]),
]


def test_released_streams_keep_their_values(each_executor):
    rng = default_rng(2025)
    for call, want in RELEASED:
        got = call(rng)
        assert_close(got, want, rtol=4 * np.finfo(got.dtype).eps if got.dtype.kind == "f" else 0)


@pytest.mark.parametrize("kind", [default_rng, RandomState])
def test_pickles_go_on_with_the_stream_and_name_only_public_paths(kind):
    rng = kind(3)
    rng.random(2)
    data = pickle.dumps(rng)
    words = [word for _, word, _ in pickletools.genops(data) if isinstance(word, str) and "." in word]
    assert words == ["greed_array.random"]
    assert_same(pickle.loads(data).random(3), host(rng.random(3)))


def test_a_pickled_generator_spawns_the_same_children():
    rng = default_rng([1, 2]).spawn(3)[2]
    rng.spawn(1)
    twin = pickle.loads(pickle.dumps(rng))
    assert_same(twin.spawn(1)[0].random(3), host(rng.spawn(1)[0].random(3)))


def test_a_shallow_copy_shares_the_stream():
    rng = default_rng(0)
    assert (host(copy.copy(rng).random(3)) != host(rng.random(3))).all()


def test_the_modules_functions_share_one_state(each_executor):
    xp.random.seed(4)
    first, state, second = xp.random.rand(2, 3), xp.random.get_state(), xp.random.randint(10**9, size=4)
    twin = RandomState(4)
    assert_same(first, host(twin.random_sample((2, 3))))
    assert_same(second, host(twin.randint(0, 10**9, 4)))
    xp.random.set_state(state)
    assert_same(xp.random.randint(10**9, size=4), host(second))
    xp.random.seed()
    assert (host(xp.random.ranf((2, 3))) != host(first)).any()
    with pytest.raises(ValueError, match="get_state"):
        xp.random.set_state(np.random.get_state())


def test_seeds_of_every_kind():
    for seed in (xp.asarray(7), np.int8(7), np.array([7]), xp.random.SeedSequence(7)):
        assert_same(RandomState(seed).rand(3), host(default_rng(7).random(3)))
    for source in (np.random.PCG64, np.random.RandomState, RandomState):
        assert_same(default_rng(source(1)).random(3), host(default_rng(source(1)).random(3)))
    with pytest.raises(ValueError):
        RandomState(-1)
    with pytest.raises(TypeError):
        RandomState(1.5)


def test_the_older_interface(each_executor):
    state = RandomState(0)
    assert (state.randn().shape, state.randn(2, 3, dtype="float64").dtype) == ((), xp.float64)
    assert set(state.random_integers(3, size=200).tolist()) == {1, 2, 3}
    assert host(state.tomaxint(200)).min() >= 0
    descending = host(state.uniform(3, 1, 200))
    assert 1 <= descending.min() < 1.1 < 2.9 < descending.max() <= 3
    assert len(set(state.bytes(4001))) == 256
    assert [len(state.bytes(length)) for length in (0, 5)] == [0, 5]


def test_shuffling_lists_and_numpy_arrays(each_executor):
    order = default_rng(0).permutation(20).tolist()
    words, table = [str(each) for each in range(20)], np.arange(40).reshape(2, 20)
    default_rng(0).shuffle(words)
    default_rng(0).shuffle(table, axis=1)
    assert [int(word) for word in words] == table[0].tolist() == (table[1] - 20).tolist() == order
    with pytest.raises(TypeError, match="tuple"):
        xp.random.shuffle((1, 2))
