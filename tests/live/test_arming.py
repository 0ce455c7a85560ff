import time

import pytest

from fuzbai_app.hosting.messages import Trouble
from fuzbai_app.live import messages as m
from fuzbai_app.live.cockpit import Cockpit
from fuzbai_app.match.setup import Seat
from tests.stand_in import StandIn
from tests.support import until


class Rig:
    def __init__(self, table):
        self.table, self.told, self.beating = table, [], True
        self.cockpit = Cockpit(table.url, self.told.append)

    def run(self, condition):
        def step():
            if self.beating:
                self.cockpit.obey(m.Heartbeat())
            self.cockpit.tick()
            return condition()

        return until(step, 10)

    def arm(self):
        self.run(lambda: not self.told[-1].health.stale)
        assert not self.table.posts
        self.cockpit.obey(m.Arm(Seat("pro")))
        self.run(lambda: len(self.table.posts) > 3)

    def ending(self):
        return self.run(lambda: next((report for report in self.told if isinstance(report, m.Disarmed)), None))


@pytest.fixture
def rig():
    with StandIn() as table:
        made = Rig(table)
        yield made
        made.cockpit.close()


def is_hold(commands):
    return [(c["driveID"], c["translationTargetPosition"]) for c in commands] == [(d, 0.3) for d in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("cause", "reason"),
    [
        (lambda rig: rig.cockpit.obey(m.Disarm("Stop was pressed.")), "Stop"),
        (lambda rig: setattr(rig.table, "delay", 0.6), "stale"),
        (lambda rig: setattr(rig.table, "spoil", lambda state: state.update(motorsReady=False)), "motors"),
        (lambda rig: setattr(rig.table, "spoil", lambda state: 503), "connection is lost"),
        (lambda rig: setattr(rig, "beating", False), "window"),
    ],
)
def test_each_cause_disarms_holds_and_never_rearms(rig, cause, reason):
    rig.arm()
    cause(rig)
    ending, posts = rig.ending(), rig.table.posts
    assert reason in ending.reason and not ending.unanswered and is_hold(posts[-1])
    count, later = len(posts), time.monotonic() + 0.2
    rig.table.delay, rig.table.spoil, rig.beating = 0, lambda state: None, True
    rig.run(lambda: time.monotonic() > later and not rig.told[-1].health.stale)
    assert len(posts) == count and not rig.told[-1].armed
    assert all(
        0 < c[axis] <= 0.2 for post in posts for c in post for axis in ("translationVelocity", "rotationVelocity")
    )


def test_an_unanswered_hold_is_said(rig):
    rig.arm()
    rig.table.deaf = True
    assert "may still move" in rig.ending().text


def test_a_hold_counts_the_turns_of_a_wrapped_angle(rig):
    rig.arm()
    for rig.table.angle in (20, -28, -16):  # on through half a turn, to three quarters
        rig.run(lambda: rig.told[-1].frame.rod_angle[0] == pytest.approx(rig.table.angle * 6.283185 / 64))
    rig.cockpit.obey(m.Disarm("Stop"))
    rig.ending()
    assert [c["rotationTargetPosition"] for c in rig.table.posts[-1]] == pytest.approx([0.75] * 4)


def test_it_will_not_arm_without_data(rig):
    rig.cockpit.obey(m.Arm(Seat("pro")))
    assert rig.told == [Trouble("Not armed. The data is stale.")]


def test_frames_that_wait_to_be_taken_in_are_not_stale(rig, monkeypatch):
    monkeypatch.setattr("fuzbai_app.live.cockpit.FROZEN", 60)
    rig.arm()
    time.sleep(0.3)  # as when an agent is slow to load
    rig.cockpit.obey(m.Heartbeat())
    rig.cockpit.tick()
    assert rig.told[-1].armed
