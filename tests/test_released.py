"""What release 0.1.0 promised: its names and calls work, and its pickles load. The samples were made by it."""

import inspect
import pickle
import pickletools
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import greed_array as xp
import greed_array.dask
from signatures import refused_calls

SAMPLES = Path(__file__).parent / "released"
PROTOCOLS = range(6)


def test_every_name_is_there_and_takes_every_call():
    refused = {}
    for line in (SAMPLES / "names.txt").read_text().splitlines():
        name, _, parameters = line.partition("(")
        member = attrgetter(name)(xp)
        if parameters:
            refused[name] = refused_calls(member, inspect.signature(eval(f"lambda {parameters[:-1]}: None")))
    assert len(refused) > 300
    assert {name: calls for name, calls in refused.items() if calls} == {}


def test_a_narrower_signature_is_noticed():
    promised = inspect.signature(lambda x, /, axis=0, keepdims=False: None)
    assert not refused_calls(lambda a, axis=0, keepdims=False, out=None: None, promised)
    assert refused_calls(lambda a, axis=0, *, keepdims=False: None, promised)
    assert refused_calls(lambda a, keepdims=False, axis=0: None, promised)
    assert refused_calls(lambda a, axes=0, keepdims=False: None, promised)


def loaded(protocol):
    return pickle.loads((SAMPLES / f"protocol_{protocol}.pickle").read_bytes())


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_pickles_load(protocol):
    old, matrix = loaded(protocol), np.float32([[2, 1], [1, 3]])
    assert (old["array"].tolist(), old["array"].device) == (matrix.tolist(), old["device"])
    assert old["generator"].random(2).tolist() == [0.015503108501434326, 0.30577707290649414]
    for name in ("unique_all", "unique_counts", "unique_inverse"):
        assert type(old[name]).__name__ == type(getattr(np, name)([3, 1, 3])).__name__
        assert [part.tolist() for part in old[name]] == [part.tolist() for part in getattr(np, name)([3, 1, 3])]
    for name in ("qr", "slogdet", "eig", "eigh", "svd"):
        want = getattr(np.linalg, name)(matrix)
        assert type(old[name]) is getattr(xp.linalg, type(want).__name__)
        for part, theirs in zip(old[name], want, strict=True):
            np.testing.assert_allclose(part.to_numpy(), theirs, rtol=1e-5)
    assert (old["finfo"], old["iinfo"]) == (xp.finfo(xp.float32), xp.iinfo(xp.int8))
    assert (type(old["counters"]), type(old["profile"])) == (xp.Counters, xp.Profile)
    assert old["info"].capabilities()["boolean indexing"]
    assert old["dlpack_device"] == (1, 0)
    functions = "add sum cumulative_sum nonzero nanmean config from_dlpack linalg.inv fft.fft special.erf "
    functions += "special.softmax nn.relu random.default_rng __array_namespace_info__"
    assert old["functions"] == list(attrgetter(*functions.split())(xp))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_new_pickles_name_only_public_paths(protocol):
    data = pickle.dumps(loaded(protocol), protocol)
    words = [argument for _, argument, _ in pickletools.genops(data) if isinstance(argument, str)]
    assert "greed_array.linalg" in " ".join(words)
    assert [word for word in words if "greed_array._" in word] == []
    assert pickle.loads(data).keys() == loaded(protocol).keys()
