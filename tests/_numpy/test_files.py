import io

import numpy as np
import pytest

import greed_array as xp
from support import assert_same, counting, sample

pytestmark = pytest.mark.uses_host


def test_binary_files_keep_dtypes_and_bits(rng, tmp_path):
    data = sample(rng, (3, 4), "complex128")
    x = xp.asarray(data)
    with counting() as change:
        xp.save(tmp_path / "one", x.T)
    assert change.host_ops == 1
    assert_same(xp.load(tmp_path / "one.npy", mmap_mode="r"), data.T)
    for write in (xp.savez, xp.savez_compressed):
        write(tmp_path / "many", x, flags=x.real > 0, label="run")
        with xp.load(tmp_path / "many.npz", device="cpu") as archive:
            assert sorted(archive) == sorted(archive.files) == ["arr_0", "flags", "label"]
            assert str(archive["flags"].device) == "cpu"
            assert_same(archive["arr_0"], data)
            assert archive["label"] == "run"


def test_raw_bytes_are_float64_by_default(tmp_path):
    data = np.array([0.1, 2, -3])
    data.tofile(tmp_path / "raw")
    assert_same(xp.fromfile(tmp_path / "raw", offset=8), data[1:])
    assert_same(xp.frombuffer(data.tobytes(), count=2), data[:2])
    assert_same(xp.frombuffer(b"\x01\x02", ">u2"), np.array([258], "uint16"))


def test_text_takes_the_default_float():
    text = io.StringIO()
    xp.savetxt(text, xp.asarray([[0.5, 2], [3, 4]]), "%.1f", delimiter=",")
    assert text.getvalue() == "0.5,2.0\n3.0,4.0\n"
    assert_same(xp.loadtxt(io.StringIO(text.getvalue()), delimiter=",", usecols=1), np.array([2, 4], "float32"))
    assert_same(xp.genfromtxt(["0.1,", "2,3"], xp.float64, delimiter=","), [[0.1, np.nan], [2, 3]])
    assert_same(xp.genfromtxt(["1 2"], dtype=None), [1, 2])
    assert_same(xp.fromstring("1 2.5", sep=" "), np.array([1, 2.5], "float32"))
    assert_same(xp.fromiter(xp.arange(3), "int8"), np.arange(3, dtype="int8"))
    with pytest.raises(xp.UnsupportedError, match="U"):
        xp.loadtxt("no such file", dtype="U3")


def test_numbers_and_arrays_are_spelled_as_numpy_spells_them():
    data = np.array([[0.1, 2e-9], [3, 4]], "float32")
    x = xp.asarray(data)
    assert xp.array2string(x, 20, separator=";") == np.array2string(data, 20, separator=";")
    assert xp.array_repr(x, precision=2) == np.array_repr(data, precision=2)
    assert xp.array_str(x, suppress_small=True) == np.array_str(data, suppress_small=True)
    assert (xp.format_float_positional(x[0, 0]), xp.format_float_scientific(x[0, 0])) == ("0.1", "1.e-01")
    assert (xp.binary_repr(xp.asarray(-3), 4), xp.base_repr(xp.asarray(35), 36)) == ("1101", "Z")
    with xp.printoptions(precision=1):
        assert str(x[1] / 3) == "[1.  1.3]"


def test_roots_are_found_on_the_host():
    with counting() as change:
        found = xp.roots(xp.asarray([0, 1, -3, 2, 0]))
    assert change.host_ops == 1
    assert_same(found, np.array([2, 1, 0], "float32"))
    assert_same(xp.roots([1.0, 0, 4]), np.roots([1, 0, 4]).astype("complex64"))
    assert xp.poly(xp.asarray([[0.0, 2], [-2, 0]])).tolist() == pytest.approx([1, 0, 4])
