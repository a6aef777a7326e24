import pytest

import greed_array as xp


@pytest.fixture(autouse=True)
def _tiny_pieces():
    with xp.config(largest_piece=512):
        yield


@pytest.fixture
def small_buffers(monkeypatch):
    """Lowers the adapter's own limit, which binds the kernels' temporaries too."""
    monkeypatch.setattr(xp.empty(0).device._gpu, "max_bytes", 1 << 16)
    with xp.config(largest_piece=None):
        yield 1 << 16
        monkeypatch.undo()
