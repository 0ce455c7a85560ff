import signal
import subprocess
import sys
from functools import partial

import pytest

from fuzbai_app.play.live.headless import drive_table
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.steps import STEPS
from fuzbai_app.recording.reader import load_log
from tests.play.live.test_arming import is_hold
from tests.served import served
from tests.stand_in import StandIn
from tests.support import fuzbai, until


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.seats.steps._TICKS", 3)
    with StandIn() as made:
        yield made


def run(table, path, stopped=lambda: False, progress=lambda _: None):
    recorder = partial(RollingRecorder, path, print, to_file=True)
    return drive_table(table.url, Seat(STEPS), 0.4, recorder, stopped, lambda _: None, progress)


def test_the_steps_run_under_the_cap_record_themselves_and_end_holding(table, tmp_path):
    done = []
    ending = run(table, tmp_path / "steps.h5", progress=done.append)
    assert ending[:3] == ([tmp_path / "steps.h5"], "", True)
    assert done[0] < 0.1 and done[-1] == 1
    assert is_hold(table.posts[-1])
    assert load_log(ending.logs[0]).commands.turn_speed.max() == pytest.approx(0.4)


def test_a_stop_holds_the_rods_and_keeps_the_log(table, tmp_path):
    ending = run(table, tmp_path / "steps.h5", stopped=lambda: len(table.posts) > 3)
    assert not ending.finished
    assert is_hold(table.posts[-1])
    assert len(load_log(ending.logs[0]).commands.time) > 4


def test_motors_that_are_not_ready_get_no_command(table, tmp_path, monkeypatch):
    monkeypatch.setattr("fuzbai_app.play.live.headless._READY_WITHIN", 1.0)
    table.spoil = lambda state: state.update(motorsReady=False)
    assert run(table, tmp_path / "steps.h5")[:2] == ([], "Not armed. The table's motors are not ready.")
    assert not table.posts


def test_a_script_must_say_that_the_rods_may_move(table, tmp_path):
    done = fuzbai("steps", table.url, "-o", tmp_path / "steps.h5", input="y\n")
    assert done.returncode == 2 and "--arm" in done.stderr
    assert not table.posts


def test_an_agent_drives_nothing_unless_it_is_armed(table):
    done = fuzbai("drive", "champion", table.url, input="y\n")
    assert done.returncode == 2 and "--arm" in done.stderr
    assert not table.posts


def test_an_agent_drives_under_the_cap_and_ends_holding(table):
    done = fuzbai("drive", "champion", table.url, "--arm", "--cap", 30, "--seconds", 2)
    assert (done.returncode, done.stderr) == (0, "")
    assert is_hold(table.posts[-1])
    assert max(command["rotationVelocity"] for post in table.posts for command in post) == pytest.approx(0.3)


def test_the_champion_plays_a_whole_served_game(tmp_path):
    with served("--blue", "idle", "--goals", 1, "--seconds", 20) as game:
        arguments = ["drive", "champion", game.red.url, "--arm", "--cap", "100", "--record", tmp_path / "logs"]
        run = subprocess.Popen([sys.executable, "-m", "fuzbai_app", *arguments], stdout=subprocess.PIPE, text=True)
        try:
            until(lambda: game.red.encoders()[0][1] != 0)
            game.manage.post("/start")
            until(lambda: game.manage.get("/status")["status"] == "finished", 60)
        finally:
            run.send_signal(signal.SIGINT)
            said = run.communicate(timeout=30)[0]
    assert (run.returncode, "The rods hold still" in said) == (0, True)
    (log,) = map(load_log, (tmp_path / "logs").glob("*.h5"))
    assert log.header.red == "champion"
    assert (log.frames.ball_velocity[:, 0] > 2).any()  # only a kick makes the ball this fast
