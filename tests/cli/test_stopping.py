"""How long a stop takes is measured in benchmarks/commands.py. Here the work would run on for minutes."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from fuzbai_app.recording.library import describe
from fuzbai_app.recording.reader import load_log
from tests.support import SAMPLE, fuzbai, games_like, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
HANGING_AGENT = """
import pathlib

class PlayerAgent:
    def process_data(self, camera):
        pathlib.Path(__file__).with_name("begun").touch()
        while True:
            pass
"""


@contextmanager
def running(*arguments):
    command = [sys.executable, "-m", "fuzbai_app", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def stop(process, number):
    """As a terminal signals all its processes, or as `kill` sends SIGTERM to one. Returns standard output."""
    children = psutil.Process(process.pid).children(recursive=True)
    (os.kill if number == signal.SIGTERM else os.killpg)(process.pid, number)
    out, err = process.communicate(timeout=15)
    assert err.startswith("Stopped."), err
    assert len(err.splitlines()) == 1, err
    assert process.returncode == 128 + number
    until(lambda: all(map(has_ended, children)), 10)
    return out


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("name", "jobs"), [("SIGINT", 2), ("SIGTERM", 2), ("SIGTERM", 1), ("SIGHUP", 2)])
def test_long_games_stop_and_their_logs_are_kept(tmp_path, name, jobs):
    number = getattr(signal, name)
    games = ("--games", 8, "--seconds", 36000, "--goals", 0, "--jobs", jobs, "--record", tmp_path)
    with running("simulate", "--red", "pro", "--blue", "club", *games) as process:
        until(lambda: sum(log.stat().st_size > 200_000 for log in tmp_path.glob("*.h5")) == jobs, 60)
        stop(process, number)
    logs = [load_log(path) for path in tmp_path.iterdir()]
    assert len(logs) == jobs
    assert all(log.end > 0.4 for log in logs)
    assert all(describe(log.path).finished for log in logs)


@pytest.mark.parametrize("jobs", [1, 2])
def test_finished_games_are_reported(tmp_path, jobs):
    games = ("--games", 5000, "--seconds", 2, "--jobs", jobs, "--record", tmp_path, "--json")
    with running("simulate", "--red", "pro", "--blue", "club", *games) as process:
        until(lambda: len(list(tmp_path.glob("*.h5"))) > 2 * jobs + 1, 60)
        games = json.loads(stop(process, signal.SIGTERM))["games"]
    assert len(games) >= 2
    assert all(load_log(game["log"]).score == tuple(game["score"]) for game in games)


def test_a_drill_stops_though_its_agent_hangs(tmp_path):
    (tmp_path / "agent.py").write_text(HANGING_AGENT)
    with running("drill", tmp_path / "agent.py") as process:
        until((tmp_path / "begun").exists, 60)
        stop(process, signal.SIGTERM)


@pytest.fixture(scope="module")
def many_games(tmp_path_factory):
    return games_like(SAMPLE, tmp_path_factory.mktemp("games"), 100)[0].parent


@pytest.mark.parametrize("name", ["export", "report"])
def test_an_output_is_one_commands_alone_and_a_stop_leaves_the_old_file(tmp_path, many_games, name):
    arguments = (name, SAMPLE, "--speed", 0.1) if name == "export" else (name, many_games)
    target = tmp_path / ("old.mp4" if name == "export" else "old.json")
    target.write_text("old")
    command = (*arguments, "-o", target, "--force")
    with running(*command) as process:
        until(lambda: list(tmp_path.glob(".*.part")), 60)
        with running(*command) as second:
            assert "already writing" in second.communicate(timeout=30)[1]
        stop(process, signal.SIGTERM)
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_a_killed_export_leaves_nothing_behind_after_the_next_run(tmp_path):
    with running("export", SAMPLE, "--speed", 0.1, "-o", tmp_path / "a.mp4"):
        until(lambda: list(tmp_path.glob(".*.part")), 60)
    assert fuzbai("export", SAMPLE, "--end", 0.1, "-o", tmp_path / "a.mp4").returncode == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "a.mp4"]


def test_a_stopped_report_totals_the_logs_that_it_read(many_games):
    with running("report", many_games) as process:
        games = (line for line in process.stdout if line.startswith("Playing time"))
        next(games), next(games)  # one game alone has no totals
        assert "Against" in stop(process, signal.SIGINT)
