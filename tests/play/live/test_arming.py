import gc
import math
import time

import pytest

from fuzbai_app import Command, load_table
from fuzbai_app.network.rest.client import TableClient
from fuzbai_app.network.wire.geometry import geometry
from fuzbai_app.play.live import messages as m
from fuzbai_app.play.live.controller import LiveController
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.runtime.errors import Problem
from tests.play.seats.test_files import agent_file
from tests.served import command
from tests.stand_in import StandIn
from tests.support import until


class Rig:
    def __init__(self, table):
        self.table, self.told, self.beating = table, [], True
        self.controller = LiveController(table.url, self.told.append)

    def run(self, condition):
        def step():
            if self.beating:
                self.controller.obey(m.Heartbeat())
            self.controller.tick()
            return condition()

        return until(step, 10)

    def run_for(self, seconds):
        end = time.monotonic() + seconds
        self.run(lambda: time.monotonic() > end)

    def problems(self):
        return " ".join(report.text for report in self.told if isinstance(report, Problem))

    def press_arm(self, player="pro"):
        self.run(lambda: not self.told[-1].health.stale)
        assert not self.table.posts
        self.controller.obey(m.Arm(Seat(player)))

    def arm(self, player="pro"):
        self.press_arm(player)
        self.run(lambda: len(self.table.posts) > 3)

    def assert_stays_disarmed(self, reason):
        ending, posts = self.ending(), self.table.posts
        assert reason in ending.reason
        assert not ending.unanswered
        assert is_hold(posts[-1])
        count = len(posts)
        self.run_for(0.5)
        assert len(posts) == count
        assert not self.told[-1].armed

    def ending(self):
        return self.run(lambda: next((report for report in self.told if isinstance(report, m.Disarmed)), None))


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(
        "fuzbai_app.play.live.controller.START_WITHIN", 60, raising=False
    )  # a loaded machine is slow to spawn
    with StandIn() as table:
        made = Rig(table)
        yield made
        made.controller.close()


def is_hold(commands):
    return [(c["driveID"], c["translationTargetPosition"]) for c in commands] == [(d, 0.3) for d in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("cause", "reason"),
    [
        (lambda rig: rig.controller.obey(m.Disarm("Stop was pressed.")), "Stop"),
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
    rig.controller.obey(m.Disarm("Stop"))
    rig.ending()
    assert [c["rotationTargetPosition"] for c in rig.table.posts[-1]] == pytest.approx([0.75] * 4)


def test_it_will_not_arm_without_data(rig):
    rig.controller.obey(m.Arm(Seat("pro")))
    assert rig.told == [Problem("Not armed. The data is stale.")]


def test_frames_that_wait_to_be_taken_in_are_not_stale(rig, monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.live.controller.FROZEN", 60)
    rig.arm()
    time.sleep(0.3)  # as when an agent is slow to load
    rig.controller.obey(m.Heartbeat())
    rig.controller.tick()
    assert rig.told[-1].armed


def driver(folder, upset="pass", top=""):
    """An agent file that commands on every frame, and runs `upset` once when a file of that name appears."""
    step = f"if os.path.exists('upset'): os.remove('upset'); {upset}\n        return [{command(1, 0.9)}]"
    return agent_file(folder, step, top)


def test_an_agent_file_commands_on_through_new_recordings(rig, tmp_path):
    rig.run_for(1.5)  # so that a clock which starts again is well behind
    rig.arm(driver(tmp_path))
    for _ in range(5):
        rig.controller.obey(m.SetRecording(tmp_path / "logs"))
        rig.run_for(0.1)
        rig.table.posts.clear()
        rig.run(lambda: len(rig.table.posts) > 1)
        assert rig.told[-1].frame.time < 1.5
        assert rig.told[-1].armed


def test_a_driver_has_one_clock_and_no_false_serve_through_new_files(rig, tmp_path, monkeypatch):
    times, serves = [], []
    monkeypatch.setattr("fuzbai_app.play.seats.player.Player.act", lambda _, seen: times.append(seen.time) or ())
    monkeypatch.setattr("fuzbai_app.play.seats.player.Player.served", serves.append)
    monkeypatch.setattr("fuzbai_app.play.live.monitor.FILE_SECONDS", 0.2)
    rig.press_arm("idle")
    rig.run_for(0.1)
    rig.controller.obey(m.SetRecording(tmp_path))
    rig.run(lambda: len(rig.controller.monitor.recorder.paths) > 2)
    assert times == sorted(times)
    assert times[-1] - times[0] > 0.3
    assert not serves


@pytest.mark.parametrize(
    ("upset", "reason"),
    [
        ("time.sleep(0.9)", "no answer within 0.5 s"),
        ("1 / 0", "ZeroDivisionError"),
        ("return [{'driveID': 9}]", "unknown drive"),
        ("os._exit(7)", "code 7"),
    ],
)
def test_an_agent_file_that_falters_once_is_disarmed_for_good(rig, tmp_path, upset, reason):
    rig.arm(driver(tmp_path, upset))
    (tmp_path / "upset").touch()
    rig.assert_stays_disarmed(reason)


def test_a_file_that_is_slow_to_get_ready_waits_for_another_press(rig, tmp_path, monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.live.controller.START_WITHIN", 0.7, raising=False)
    (tmp_path / "upset").touch()
    path = driver(tmp_path, "time.sleep(0.8)")
    rig.press_arm(path)
    rig.run_for(0.05)
    assert not rig.told[-1].armed
    assert rig.told[-1].loading
    rig.run(lambda: "Press Arm again" in rig.problems())
    rig.run_for(0.2)
    rig.arm(path)


def test_stop_calls_off_a_file_that_is_loading(rig, tmp_path):
    rig.press_arm(driver(tmp_path))
    rig.controller.obey(m.Disarm("Stop was pressed."))
    rig.run_for(0.1)
    assert rig.problems() == "Not armed. Stop was pressed."
    assert not rig.told[-1].loading
    assert not rig.table.posts


def test_a_press_that_was_held_up_does_not_arm(rig):
    rig.run(lambda: not rig.told[-1].health.stale)
    rig.controller.obey(m.Arm(Seat("pro"), pressed=time.perf_counter() - 100))
    rig.run_for(0.2)
    assert "Press Arm again" in rig.problems()
    assert not rig.table.posts


@pytest.mark.parametrize("jump", [600, -600])
def test_sleep_or_a_set_clock_disarms(rig, monkeypatch, jump):
    rig.arm()
    calendar = time.time
    monkeypatch.setattr(time, "time", lambda: calendar() + jump)
    rig.assert_stays_disarmed("slept, or its clock was set")


def test_a_stall_of_its_own_process_disarms_and_is_named(rig):
    rig.arm()
    time.sleep(0.6)
    rig.assert_stays_disarmed("busy")


def test_a_stuck_command_disarms_and_the_hold_goes_past_it(rig):
    rig.arm()
    rig.table.drips = 1
    rig.assert_stays_disarmed("not answered within")


def test_a_stuck_hold_is_said(rig, monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.live.controller._HOLD_WITHIN", 1, raising=False)
    rig.arm()
    rig.table.drips = 2
    assert "may still move" in rig.ending().text


def test_an_exception_in_the_sender_disarms(rig, monkeypatch):
    rig.arm()
    send, errors = TableClient.send, [RuntimeError("once")]

    def fail_once(client, commands):
        if errors:
            raise errors.pop()
        send(client, commands)

    monkeypatch.setattr(TableClient, "send", fail_once)
    rig.assert_stays_disarmed("RuntimeError")


@pytest.mark.parametrize(
    ("act", "reason"),
    [(lambda *_: 1 / 0, "ZeroDivisionError"), (lambda *_: [Command(1, 0.5, math.nan)], "not a number")],
)
def test_a_fault_in_a_built_in_agent_disarms(rig, monkeypatch, act, reason):
    rig.arm()
    monkeypatch.setattr("fuzbai_app.play.seats.skilled.Pro.act", act)
    rig.assert_stays_disarmed(reason)


def test_an_armed_agent_is_given_the_table_that_answers(monkeypatch):
    compact, given = load_table("compact"), []
    monkeypatch.setattr("fuzbai_app.play.seats.player.Player.begin", lambda _, seed, table: given.append(table))
    with StandIn() as table:
        table.geometry = geometry(compact)
        rig = Rig(table)
        rig.press_arm("idle")
        rig.controller.close()
    assert given == [compact]


def test_a_full_collection_passes_over_what_was_loaded_before():
    loaded = [[]]
    with StandIn() as table:
        controller = LiveController(table.url, print)
        swept = any(thing is loaded for thing in gc.get_objects())
        controller.close()
    assert not swept
    assert any(thing is loaded for thing in gc.get_objects())
