"""Our arrays as the data of xarray's."""

import array_api_strict
import numpy as np
import pytest
import xarray as xr
from xarray.core.indexing import as_indexable

import greed_array as xp
from support import assert_close, sample

EVERYDAY = {
    "anomaly": lambda a: a - a.mean("time"),
    "selection": lambda a: np.exp(a.sel(place=["c", "a"]).isel(time=slice(None, None, -2))).T,
    "points": lambda a: a.isel(time=xr.DataArray([0, 2], dims="point"), place=xr.DataArray([3, 1], dims="point")),
    "outer assignment": lambda a: assigned(a, ([0, 2], [0, 2])),
    "pointwise assignment": lambda a: assigned(a, (xr.DataArray([0, 2], dims="point"),) * 2),
    "mask": lambda a: a.where(a > 0).fillna(-1),
}
MORE = {
    "statistics": lambda a: a.std("place") + a.max() + a.median("place") + a.count() + a.argmax("place"),
    "quantile": lambda a: a.quantile([0.25, 0.5], "time"),
    "groups": lambda a: a.groupby("season") - a.groupby("season").mean(),
    "rolling": lambda a: a.rolling(time=3, min_periods=1).mean(),
    "coarsen": lambda a: a.coarsen(time=3).sum(),
    "weights": lambda a: a.weighted(a.fillna(0) ** 2).mean("time"),
    "alignment": lambda a: xr.concat([a[2:] + a, a.shift(time=1).cumsum("time")], "time"),
    "dataset": lambda a: xr.Dataset({"a": a, "b": -a}).sum("time").to_dataarray(),
    "chunks": lambda a: a.chunk(time=4).mean("time").compute(),
}


def assigned(array, key):
    array[key] = 1
    return array


def labelled(data):
    coordinates = {"time": np.arange(12), "place": list("abcd"), "season": ("time", np.arange(12) % 3)}
    return xr.DataArray(data, coordinates, ("time", "place"))


def check(rng, program):
    data = sample(rng, (12, 4), "float64")
    data[5, 2] = np.nan
    with xp.config(implicit_transfers="error"):
        got = program(labelled(xp.asarray(data)))
    want = program(labelled(data))
    assert (type(got.data), got.dims) == (xp.Array, want.dims)
    assert_close(got.data, want.data, atol=1e-12)


@pytest.mark.parametrize("name", EVERYDAY)
def test_the_data_stays_on_the_gpu(rng, name):
    check(rng, EVERYDAY[name])


@pytest.mark.uses_host
@pytest.mark.parametrize("name", MORE)
def test_xarrays_methods_reach_our_functions(rng, name):
    with xp.config(device="cpu"):
        check(rng, MORE[name])


def test_the_label_of_an_extreme(rng):
    data = sample(rng, (12, 4), "float64")
    assert labelled(xp.asarray(data)).idxmax("time").values.tolist() == data.argmax(0).tolist()


def test_other_libraries_keep_their_adapter():
    labelled(xp.ones((12, 4)))[0]
    assert type(as_indexable(array_api_strict.ones(2))).__name__ == "ArrayApiIndexingAdapter"


def test_printing_and_conversion(rng):
    data = sample(rng, (12, 4), "float64")
    array = labelled(xp.asarray(data))
    assert "Array([[" in repr(array)
    assert array.to_pandas().equals(labelled(data).to_pandas())
    assert array.as_numpy().identical(labelled(data))
