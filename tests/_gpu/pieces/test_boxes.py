import random

import numpy as np

from greed_array._gpu.pieces.boxes import Track, counted_boxes


def test_boxes_cover_each_position_once_and_stay_within_pieces():
    choose = random.Random(1)
    for _ in range(300):
        shape = tuple(choose.randint(1, 7) for _ in range(choose.randint(0, 3)))
        axes = tuple(axis for axis in range(len(shape)) if choose.random() < 0.5)
        tracks = [Track(tuple(choose.randint(-9, 9) for _ in shape), 200, choose.randint(1, 40)) for _ in range(2)]
        most, covered = choose.randint(1, 60), np.zeros(shape, int)
        for box, before in counted_boxes(shape, tracks, most, axes):
            kept = tuple(slice(None) if axis in axes else each for axis, each in enumerate(box))
            assert np.all(covered[kept].sum(axes) == before)
            covered[box] += 1
            assert 0 < covered[box].size <= most
            for strides, offset, period in tracks:
                addresses = offset + np.asarray(sum(map(np.multiply, np.indices(shape), strides)))
                assert np.unique(addresses[box] // period).size == 1
        assert np.all(covered == 1)
