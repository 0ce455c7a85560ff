import pytest

from fuzbai_app.play.live.rod_steps import run_rod_steps
from fuzbai_app.recording.reader import load_log
from tests.play.live.test_arming import is_hold
from tests.stand_in import StandIn
from tests.support import fuzbai


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.seats.steps._TICKS", 3)
    with StandIn() as made:
        yield made


def run(table, path, stopped=lambda: False, progress=lambda _: None):
    return run_rod_steps(table.url, path, 0.4, stopped, progress, lambda _: None)


def test_the_steps_run_under_the_cap_record_themselves_and_end_holding(table, tmp_path):
    done = []
    ending = run(table, tmp_path / "steps.h5", progress=done.append)
    assert ending == (tmp_path / "steps.h5", "")
    assert done[0] < 0.1 and done[-1] == 1
    assert is_hold(table.posts[-1])
    assert load_log(ending.log).commands.turn_speed.max() == pytest.approx(0.4)


def test_a_stop_holds_the_rods_and_keeps_the_log(table, tmp_path):
    ending = run(table, tmp_path / "steps.h5", stopped=lambda: len(table.posts) > 3)
    assert ending.fault == "Disarmed. It was stopped."
    assert is_hold(table.posts[-1])
    assert len(load_log(ending.log).commands.time) > 4


def test_motors_that_are_not_ready_get_no_command(table, tmp_path, monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.live.rod_steps._READY_WITHIN", 1.0)
    table.spoil = lambda state: state.update(motorsReady=False)
    assert run(table, tmp_path / "steps.h5") == (None, "Not armed. The table's motors are not ready.")
    assert not table.posts


def test_a_script_must_say_that_the_rods_may_move(table, tmp_path):
    done = fuzbai("steps", table.url, "-o", tmp_path / "steps.h5", input="y\n")
    assert done.returncode == 2 and "--arm" in done.stderr
    assert not table.posts
