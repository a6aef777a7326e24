"""`xp.nn` against loops over the windows."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_close, assert_same, counting, sample


def both(spec):
    return np.broadcast_to(spec, 2).tolist()


def reference_conv2d(x, weight, bias=None, stride=1, padding=0, dilation=1, groups=1):
    (down, across), (tall, wide) = both(stride), both(dilation)
    spans = [(size - 1) * gap for size, gap in zip(weight.shape[2:], (tall, wide))]
    sides = [(s // 2, s - s // 2) for s in spans] if padding == "same" else [(p, p) for p in both(padding)]
    x = np.pad(x.astype(np.result_type(x, np.int64)), [(0, 0), (0, 0), *sides])
    rows, columns = range(0, x.shape[2] - spans[0], down), range(0, x.shape[3] - spans[1], across)
    out = np.zeros((len(x), len(weight), len(rows), len(columns)), x.dtype)
    for index, i, j in np.ndindex(out.shape[1:]):
        first = index // (len(weight) // groups) * weight.shape[1]
        window = x[:, first : first + weight.shape[1], rows[i] :: tall, columns[j] :: wide]
        out[:, index, i, j] = (window[..., : weight.shape[2], : weight.shape[3]] * weight[index]).sum((1, 2, 3))
    return out if bias is None else out + bias[:, None, None]


def window_positions(extent, size, stride, padding, dilation, ceil_mode):
    """For each window, its positions within the padded axis."""
    overhang = stride - 1 if ceil_mode else 0
    starts = range(-padding, min(extent + padding - (size - 1) * dilation + overhang, extent), stride)
    return [range(start, min(start + size * dilation, extent + padding), dilation) for start in starts]


def reference_pool(combine, x, kernel_size, stride=None, padding=0, dilation=1, ceil_mode=False):
    """`combine(elements, size of the window with its padding)` for each window."""
    specs = zip(x.shape[-2:], *map(both, (kernel_size, stride or kernel_size, padding, dilation)))
    rows, columns = (window_positions(*spec, ceil_mode) for spec in specs)

    def inside(positions, axis):
        return [at for at in positions if 0 <= at < x.shape[axis]]

    cells = [[combine(x[..., inside(i, -2), :][..., inside(j, -1)], len(i) * len(j)) for j in columns] for i in rows]
    return np.moveaxis(np.array(cells), (0, 1), (-2, -1))


def greatest(elements, _):
    return elements.max((-2, -1))


def test_relu(each_executor):
    x = np.array([-np.inf, -1, 0, 2, np.inf, np.nan], "float32")
    assert_same(xp.nn.relu(xp.asarray(x)), np.array([0, 0, 0, 2, np.inf, np.nan], "float32"))
    assert_same(xp.nn.relu(np.array([-128, 127], "int8")), np.array([0, 127], "int8"))


@pytest.mark.parametrize(
    ("weight_shape", "options"),
    [
        ((5, 4, 3, 3), {}),
        ((5, 4, 1, 1), {}),
        ((6, 4, 3, 2), {"stride": (2, 3), "padding": (1, 4)}),
        ((6, 2, 2, 3), {"dilation": (3, 2), "padding": 2, "groups": 2}),
        ((5, 4, 4, 2), {"padding": "same", "dilation": (1, 3)}),
        ((5, 4, 9, 8), {}),
        ((4, 1, 2, 2), {"groups": 4, "stride": 2, "padding": 1}),
        ((2, 2, 4, 4), {"groups": 2}),
    ],
)
def test_conv2d(each_executor, rng, weight_shape, options):
    x, weight, bias = (sample(rng, shape, "float32") for shape in ((2, 4, 9, 8), weight_shape, weight_shape[:1]))
    got = xp.nn.conv2d(*map(xp.asarray, (x, weight, bias)), **options)
    assert got.dtype == xp.float32
    assert_close(got, reference_conv2d(x, weight, bias, **options), atol=3e-5)


def test_conv2d_takes_one_image_in_any_layout_and_promotes(each_executor, rng):
    pixels, weight = sample(rng, (7, 6, 3), "uint8"), sample(rng, (2, 3, 2, 2), "float64")
    got = xp.nn.conv2d(xp.permute_dims(xp.asarray(pixels), (2, 0, 1))[:, ::-1], weight, padding="valid")
    want = reference_conv2d(pixels.transpose(2, 0, 1)[None, :, ::-1].astype(float), weight)[0]
    assert_close(got, want, atol=1e-11)


def test_conv2d_of_integers_is_exact(each_executor, rng):
    x, weight = rng.integers(-999, 999, (1, 2, 5, 5), "int32"), rng.integers(-999, 999, (3, 2, 2, 2), "int32")
    assert_same(xp.nn.conv2d(xp.asarray(x), weight), reference_conv2d(x, weight).astype("int32"))


@pytest.mark.parametrize("columns", [5, 20, 130])
def test_conv2d_in_pieces(rng, monkeypatch, columns):
    x, weight = sample(rng, (3, 4, 9, 8), "float32"), sample(rng, (5, 4, 3, 3), "float32")
    monkeypatch.setattr("greed_array._extensions.nn.functions._PIECE_BYTES", columns * weight[0].nbytes)
    assert_close(xp.nn.conv2d(xp.asarray(x), weight), reference_conv2d(x, weight), atol=3e-5)


def test_conv2d_never_holds_all_its_windows():
    x, weight = xp.ones((1, 2, 140, 140)), xp.ones((2, 2, 13, 13))
    # The windows would take 22 MB.
    with xp.config(memory_limit=xp.counters().bytes_in_use + 4_000_000):
        assert_same(xp.nn.conv2d(x, weight), np.full((1, 2, 128, 128), 2 * 13 * 13, "float32"))


POOLS = [
    {"kernel_size": 2},
    {"kernel_size": 3, "stride": 2, "padding": 1},
    {"kernel_size": (2, 3), "stride": (3, 1), "padding": (1, 0)},
    {"kernel_size": 3, "stride": 2, "padding": (0, 1), "ceil_mode": True},
    {"kernel_size": 2, "stride": 3, "padding": 1, "ceil_mode": True},
    {"kernel_size": (7, 6), "stride": 1, "padding": 3},
    {"kernel_size": (10, 11)},
]


@pytest.mark.parametrize("options", [*POOLS, {"kernel_size": 3, "stride": 1, "dilation": (2, 3), "padding": 1}])
def test_max_pool2d(each_executor, rng, options):
    x = sample(rng, (2, 3, 10, 11), "float32") - 9
    x[0, 0, 4, 5] = np.nan
    assert_same(xp.nn.max_pool2d(xp.asarray(x), **options), reference_pool(greatest, x, **options))


@pytest.mark.parametrize("dtype", ["bool", "int8"])
def test_padding_never_wins_a_max_pool(each_executor, rng, dtype):
    x = sample(rng, (2, 4, 4), dtype)
    assert_same(xp.nn.max_pool2d(xp.asarray(x), 2, padding=1), reference_pool(greatest, x, 2, padding=1))


@pytest.mark.parametrize("options", POOLS)
@pytest.mark.parametrize("with_padding", [True, False])
def test_avg_pool2d(each_executor, rng, options, with_padding):
    def mean(elements, size):
        return elements.sum((-2, -1)) / size if with_padding else elements.mean((-2, -1))

    x = sample(rng, (2, 3, 10, 11), "float32")
    got = xp.nn.avg_pool2d(xp.asarray(x), count_include_pad=with_padding, **options)
    assert got.dtype == xp.float32
    assert_close(got, reference_pool(mean, x, **options), atol=1e-6)


def test_avg_pool2d_of_integers_with_a_divisor(each_executor):
    assert_same(xp.nn.avg_pool2d([[[1, 2], [3, 4]]], 2, divisor_override=8), np.array([[[1.25]]], "float32"))


def test_empty_batches_and_channels(each_executor):
    none = xp.ones((0, 2, 4, 4))
    assert xp.nn.conv2d(none, xp.ones((3, 2, 3, 3)), padding=1).shape == (0, 3, 4, 4)
    assert xp.nn.conv2d(none, xp.ones((2, 1, 3, 3)), groups=2).shape == (0, 2, 2, 2)
    assert xp.nn.max_pool2d(none, 2).shape == xp.nn.avg_pool2d(none, 2).shape == (0, 2, 2, 2)
    assert_same(xp.nn.conv2d(xp.ones((1, 0, 2, 2)), xp.ones((1, 0, 2, 2))), np.zeros((1, 1, 1, 1), "float32"))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x, w: xp.nn.conv2d(x[0, 0], w), ValueError, r"\(5, 5\)"),
        (lambda x, w: xp.nn.conv2d(x, w[0]), ValueError, r"\(2, 3, 3\)"),
        (lambda x, w: xp.nn.conv2d(x, w, groups=2), ValueError, "2 groups"),
        (lambda x, w: xp.nn.conv2d(x, w, w[0, 0, 0]), ValueError, r"\(4,\)"),
        (lambda x, w: xp.nn.conv2d(x, w, dilation=3), ValueError, "does not fit"),
        (lambda x, w: xp.nn.conv2d(x, w, stride=0), ValueError, "stride"),
        (lambda x, w: xp.nn.conv2d(x, w, stride=1.5), TypeError, "integer"),
        (lambda x, w: xp.nn.conv2d(x, w, padding=-1), ValueError, "padding"),
        (lambda x, w: xp.nn.conv2d(x, w, stride=2, padding="same"), ValueError, "same"),
        (lambda x, w: xp.nn.max_pool2d(x, (1, 2, 3)), ValueError, "kernel_size"),
        (lambda x, w: xp.nn.max_pool2d(x, 3, padding=2), ValueError, "half"),
        (lambda x, w: xp.nn.avg_pool2d(x, 2, divisor_override=0), ValueError, "divisor"),
        (lambda x, w: xp.nn.relu(x * 1j), TypeError, "complex64"),
    ],
)
def test_bad_input_is_refused_before_any_work(call, error, message):
    x, w = xp.asarray(np.ones((1, 2, 5, 5), "float32")), xp.asarray(np.ones((4, 2, 3, 3), "float32"))
    with counting() as change, pytest.raises(error, match=message):
        call(x, w)
    assert change.dispatches == 0
