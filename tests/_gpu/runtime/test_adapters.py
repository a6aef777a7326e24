"""Which shader compiler DirectX 12 is opened with."""

import pytest

from greed_array._gpu.runtime import adapters


@pytest.fixture
def extra(monkeypatch, tmp_path):
    """The compiler of the `dxc` extra, in a package that must not be imported."""
    (tmp_path / "slangpy").mkdir()
    (tmp_path / "slangpy/__init__.py").write_text("raise AssertionError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("GREED_DXC", raising=False)
    return str(tmp_path / "slangpy/dxcompiler.dll")


def compilers_tried(monkeypatch, usable):
    """An empty name stands for FXC."""
    tried = []
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        patch.setattr(adapters, "_enumerate", lambda _, dxc="": tried.append(dxc) or [dxc] * (dxc in usable))
        adapters._direct3d_adapters()
    return tried


def test_the_extra_brings_dxc_and_fxc_stands_in_if_that_fails(monkeypatch, extra):
    assert compilers_tried(monkeypatch, [extra, ""]) == [extra]
    assert compilers_tried(monkeypatch, [""]) == [extra, ""]


@pytest.mark.parametrize(("setting", "wanted"), [(" OFF", ""), ("mine.dll", "mine.dll")])
def test_the_setting_outranks_the_extra(monkeypatch, extra, setting, wanted):
    monkeypatch.setenv("GREED_DXC", setting)
    assert compilers_tried(monkeypatch, [extra, wanted]) == [wanted]
