"""The helper process that holds an NVIDIA card's clock, with stand-ins for the card and for its driver."""

import dataclasses
import math

import pytest

import greed_array as xp
from greed_array._gpu.runtime import clock, clock_helper
from greed_array._gpu.runtime.adapters import find_adapters


@pytest.fixture
def hold(monkeypatch, tmp_path):
    """Starts a hold whose helper runs the given code."""
    card = dataclasses.replace(find_adapters()[0], vendor=0x10DE)
    monkeypatch.setattr(clock, "find_adapters", lambda: (card,))
    monkeypatch.setattr(clock, "_HELPER", tmp_path / "helper.py")
    made = []

    def start(code):
        clock._HELPER.write_text(code)
        made.append(clock.ClockHold(card))
        return made[-1]

    yield start
    for each in made:
        each.release()


def test_the_helper_leaves_when_idle_and_is_started_again(hold):
    held = hold(f"import runpy; runpy.run_path({clock_helper.__file__!r})['wait_for_silence'](0.1)")
    first = held._helper
    assert first.wait(60) == 0
    held.renew()
    assert held._helper is not first and held.due < math.inf


def test_a_helper_that_fails_is_not_tried_again(hold):
    held = hold("raise SystemExit(1)")
    held._helper.wait(60)
    held.renew()
    held.reconfigure()
    assert (held._helper, held.due) == (None, math.inf)


def test_the_setting_ends_it(hold):
    held = hold("import sys; sys.stdin.read()")
    helper = held._helper
    with xp.config(hold_clock="OFF"):
        held.reconfigure()
        assert helper.poll() is not None and hold("")._helper is None


class Driver:
    def __init__(self, names, mode=0):
        self.names, self.mode, self.opened = names, mode, None

    def cuInit(self, flags):
        return 0

    def cuDeviceGetCount(self, count):
        count._obj.value = len(self.names)

    def cuDeviceGetName(self, text, length, card):
        text.value = self.names[card].encode()

    def cuDeviceGetAttribute(self, value, attribute, card):
        value._obj.value = self.mode

    def cuCtxCreate_v2(self, context, flags, card):
        self.opened = card

    def cuCtxSetLimit(self, limit, value):
        return 0


@pytest.mark.parametrize(
    ("names", "place", "mode", "card"),
    [("ABB", 1, 0, 2), ("AB", 3, 0, 1), ("A", 0, 0, None), ("BB", 3, 0, None), ("B", 0, 3, None)],
)
def test_the_context_is_on_our_card_and_never_locks_others_out(names, place, mode, card):
    driver = Driver(names, mode)
    assert clock_helper.open_context(driver, "B", place) == (card is not None)
    assert driver.opened == card
