"""Libraries that work on the host take our arrays, and draw or hold what they would for NumPy's."""

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import greed_array as xp
from support import assert_same, sample


def test_pandas_takes_our_arrays(rng):
    def frames(x):
        frame = pd.DataFrame(x, columns=list("abc"))
        frame["d"] = x[:, 0]
        frame["e"] = frame["a"] * x[:, 1]
        return frame, frame.iloc[x[0].argsort()], pd.DataFrame({"a": x[:, 0]}), pd.Series(x[0], index=x[1]).to_frame()

    data = sample(rng, (6, 3), "float32")
    for got, want in zip(frames(xp.asarray(data)), frames(data), strict=True):
        pd.testing.assert_frame_equal(got, want)


def test_a_pandas_object_is_data_to_our_arrays():
    x, series = xp.asarray([1, 2]), pd.Series([10, 20], index=[5, 3])
    assert_same(x + series, [11, 22])
    assert_same(xp.asarray(pd.DataFrame({"a": series, "b": series > 10})), [[10, 0], [20, 1]])


def test_matplotlib_draws_the_same_picture(rng):
    def picture(x):
        figure = Figure((2, 2), dpi=50)
        line, points, image, bars = figure.subplots(2, 2).flat
        line.plot(x[0], x[1])
        line.axhline(x[0, 0])
        points.scatter(x[0], x[1], c=x[2])
        image.imshow(x)
        bars.hist(x[0])
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())

    data = sample(rng, (3, 20), "float32")
    np.testing.assert_array_equal(picture(xp.asarray(data)), picture(data))


def test_matplotlib_takes_columns_as_datasets():
    assert len(Figure().subplots().boxplot(xp.ones((30, 4)))["boxes"]) == 4
