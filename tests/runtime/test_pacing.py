import math
import time

import pytest

from fuzbai_app.runtime import pacing
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.runtime.processes import SPAWN


class Clock:
    now = slept = 0.0

    def perf_counter(self):
        return self.now

    def time(self):
        return self.now + self.slept

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pacing, "time", Clock())
    return pacing.time


def test_the_pacer_catches_up_a_little_and_drops_a_lot(clock):
    pacer = Pacer(0.01)
    clock.now = 0.1
    assert pacer.ticked() == 0
    assert pacer.wait() == 0
    clock.now = 5.0
    assert pacer.ticked() == pytest.approx(4.99)
    pacer.speed, clock.now = 0.25, 5.01
    pacer.ticked()
    assert pacer.wait() == pytest.approx(0.04)


def test_sleep_is_dropped_though_only_the_calendar_shows_it(clock):
    pacer = Pacer(0.01)
    clock.slept = 600
    assert pacer.ticked() == pytest.approx(600)
    assert pacer.ticked() == 0


@pytest.mark.parametrize(("speed", "seconds"), [(1.0, 0.99), (0.5, 1.98), (math.inf, 0.0)])
def test_a_hundred_ticks_take_their_time(clock, speed, seconds):
    pacer, ticks = Pacer(0.01), []
    pacer.speed = speed
    for dropped in pacer.ticks(lambda: len(ticks) == 100):
        ticks.append(dropped)
    assert clock.now == pytest.approx(seconds)
    assert not any(ticks)


def test_every_waiting_order_comes_before_the_next_tick_and_hanging_up_ends_the_loop():
    ours, theirs = SPAWN.Pipe()
    parent, happened = ChildEnd(theirs), []
    ours.send("arm")
    ours.send("stop")
    for _ in Pacer(0.01).ticks_obeying(parent, happened.append):
        happened.append("tick")
        ours.close()
    parent.close()
    assert happened == ["arm", "stop", "tick"]


def test_a_paced_loop_sleeps_instead_of_waiting_on_its_pipe():
    class CoarsePipe:
        def poll(self, timeout):
            assert timeout == 0, "Windows would round it up to 15.6 ms"
            return False

        def close(self):
            pass

    parent, began = ChildEnd(CoarsePipe()), time.perf_counter()
    assert parent.receive(0.008) is None
    assert time.perf_counter() - began >= 0.008
    parent.close()
