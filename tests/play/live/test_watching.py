import json
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzbai_app import FuzbaiError
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.network.rest.client import TableClient
from fuzbai_app.network.wire.commands import read_commands
from fuzbai_app.network.wire.replies import read_score, read_state
from fuzbai_app.play.live.monitor import TableMonitor
from fuzbai_app.play.live.referee import LiveReferee
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.recorder import Recorder
from tests.served import command, served
from tests.stand_in import StandIn
from tests.support import frame, fuzbai, until


def follow(monitor, condition):
    return until(lambda: (monitor.update(), condition())[1], 10)


def frames_more(monitor, count=3):
    wanted = monitor.frames + count
    follow(monitor, lambda: monitor.frames >= wanted)


def first_camera(**fields):
    return lambda state: state["camData"][0].update({"ball_x": 50} | fields)


@pytest.mark.parametrize(
    ("route", "spoil"),
    [
        ("/Camera/State", lambda state: (first_camera()(state), state.update(camDataOK=[False, True]))),
        ("/State", first_camera(dataValid=False)),
        ("/State", first_camera(ball_x="NaN", rods=[{"Item1": None, "Item2": "NaN"}])),
        ("/Camera/State", first_camera(ball_y=None, rod_angle=None)),
        ("/State", first_camera(ball_size=-3, extra={})),
        ("/Camera/State", first_camera(ball_x=-1, ball_y=-1)),
    ],
)
def test_the_sound_camera_stands_in_for_a_faulty_one(route, spoil):
    with StandIn(route) as table:
        table.spoil, table.angle = spoil, -16
        with TableMonitor(f"127.0.0.1:{table.port}{route}/") as monitor:
            frames_more(monitor)
            assert monitor.frame.ball_position[:2] == pytest.approx((0.6, 0.3), abs=1e-3)
            assert monitor.frame.rod_angle == pytest.approx([-np.pi / 2] * 8)
    assert not table.posts


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda state: 503, "503"),
        (lambda state: 502, "502"),
        (lambda state: b"", "empty"),
        (lambda state: b"<html>", "not JSON"),
        (lambda state: b" " * 300_000, "256 KiB"),
        (lambda state: [camera.update(ball_x=1) for camera in state["camData"]], ""),  # the same frame again
        (lambda state: state.update(camDataOK=[False, False]), ""),
    ],
)
def test_a_fault_shows_as_stale_and_passes(spoil, fault):
    with StandIn("/Camera/State") as table, TableMonitor(table.url) as monitor:
        frames_more(monitor)
        table.spoil = spoil
        follow(monitor, lambda: monitor.health().stale and fault in monitor.health().fault)
        table.spoil = lambda state: None
        assert follow(monitor, lambda: not monitor.health().stale)


def test_slow_replies_and_a_restart_leave_gaps_and_hours_have_files(tmp_path, monkeypatch):
    with StandIn() as table, TableMonitor(table.url) as monitor:
        monitor.record(recorder := RollingRecorder(tmp_path / "day.h5", pytest.fail, to_file=True))
        frames_more(monitor)
        table.delay = 0.3
        follow(monitor, lambda: monitor.health().stale)
        table.delay = 0
        table.stop()
        follow(monitor, lambda: "connect" in monitor.health().fault)
        time.sleep(0.9)
        table.start()
        frames_more(monitor, 5)
        monkeypatch.setattr("fuzbai_app.play.live.monitor.FILE_SECONDS", 0.8)
        frames_more(monitor, 5)
    first, second = map(load_log, recorder.paths[:2])
    assert np.diff(first.frames.time).max() > 0.8 and any("No data" in event.reason for event in first.events)
    assert (second.path.name, second.start, second.header.source) == ("day-2.h5", 0, "live")
    assert sum(len(load_log(path).frames) for path in recorder.paths) == monitor.frames


def test_an_exception_in_the_recorder_is_shown_and_logged_and_the_log_is_kept(tmp_path, monkeypatch, home):
    told = []
    with StandIn() as table, TableMonitor(table.url) as monitor:
        monitor.record(recorder := RollingRecorder(tmp_path / "day.h5", told.append, to_file=True))
        frames_more(monitor)
        follow(monitor, lambda: recorder.paths and describe(recorder.paths[0]).seconds)
        monkeypatch.setattr(Recorder, "frame", lambda *_, **__: 1 / 0)
        follow(monitor, lambda: recorder.failed)
        frames_more(monitor)
    assert len(told) == 1
    assert "ZeroDivisionError" in told[0]
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    assert len(load_log(tmp_path / "day.h5").frames) >= 3


def test_a_host_whose_first_address_is_slow_to_refuse_is_waited_for_once(monkeypatch):
    connect, asked = socket.create_connection, []

    def slow_by_name(address, *arguments, **options):
        asked.append(address[0])
        if address[0] == "localhost":
            time.sleep(1.1)
        return connect(("127.0.0.1", address[1]), *arguments, **options)

    monkeypatch.setattr(socket, "create_connection", slow_by_name)
    with StandIn() as table:
        reader, sender = (TableClient(f"localhost:{table.port}", 1.0) for _ in range(2))
        assert reader.state()
        sender.send([])
        assert asked.count("localhost") == 1
    for _ in range(2):  # once it has gone, the name may lead elsewhere
        with pytest.raises(FuzbaiError, match="Cannot connect to localhost"):
            reader.state()
    assert asked.count("localhost") == 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_record_stops_when_told_though_the_table_hangs_and_keeps_its_frames(tmp_path, number):
    path = tmp_path / "live.h5"
    with StandIn() as table:
        arguments = [sys.executable, "-m", "fuzbai_app", "record", table.url, "-o", path]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
            until(lambda: path.exists() and describe(path).seconds)
            table.delay = 60
            process.send_signal(number)
            said = process.communicate(timeout=30)[0]
    assert process.returncode == 0
    assert describe(path).finished
    assert f"\n{len(load_log(path).frames)} frames" in said
    assert not list(tmp_path.glob(".*"))


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_record_that_is_stopped_before_any_frame_says_so(tmp_path):
    asked = []
    with StandIn() as table:
        table.spoil = lambda state: asked.append(state) or 503
        arguments = [sys.executable, "-m", "fuzbai_app", "record", table.url, "-o", tmp_path / "live.h5"]
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
            until(lambda: len(asked) > 1)
            process.terminate()
            said = process.communicate(timeout=30)[1]
    assert process.returncode == 2
    assert "Nothing was recorded" in said


def roll(referee, start, seconds, **state):
    for tick in range(round(seconds * 100)):
        referee.watch(frame(start + tick / 100, **state))


def shoot(referee, start):
    roll(referee, start, 0.1, ball=(1.2, 0.35), velocity=(3, 0))
    roll(referee, start + 0.1, 0.6)


def test_goals_come_from_the_path_until_the_score_moves_and_are_counted_once():
    referee = LiveReferee(FUZBAI)
    referee.hear(0, (3, 3))
    shoot(referee, 0)
    assert referee.score == (1, 0)
    referee.hear(1, (4, 3))
    shoot(referee, 20)
    assert referee.score == (1, 0)  # now only the table counts
    referee.hear(21, (5, 4))
    referee.hear(22, (0, 0))
    assert referee.score == (2, 1)


def test_a_goal_just_before_a_new_file_is_not_counted_in_it():
    before = LiveReferee(FUZBAI)
    before.hear(100, (0, 0))
    shoot(before, 100)
    referee = LiveReferee(FUZBAI, before)
    referee.hear(0.2, (1, 0))
    assert referee.score == (0, 0)
    referee.hear(5, (2, 0))
    assert referee.score == (1, 0)


@pytest.mark.parametrize("last_seen", [1.2, 1.24])
@pytest.mark.parametrize("serve_y", [0.077, 0.623])
def test_a_ball_in_the_goal_that_reappears_at_the_serve_is_a_goal(last_seen, serve_y):
    referee = LiveReferee(FUZBAI)
    roll(referee, 0, 0.1, ball=(1.1, 0.35), velocity=(3, 0))
    roll(referee, 0.1, 0.02, ball=(last_seen, 0.35), velocity=(3, 0))
    roll(referee, 0.12, 0.14)
    roll(referee, 0.26, 0.1, ball=(0.61, serve_y), velocity=(0.3, 0.2))
    assert [event.call for event in referee.events] == [Call.START, Call.SERVE, Call.GOAL, Call.SERVE]
    assert referee.score == (1, 0)


def test_a_ball_that_rolls_back_out_of_a_live_goal_is_none():
    referee = LiveReferee(FUZBAI)
    for start, x in enumerate((1.1, 1.24, 1.19)):
        roll(referee, start / 10, 0.1, ball=(x, 0.35))
    roll(referee, 0.3, 0.1, ball=(0.61, 0.077))
    assert referee.events[-1].call is Call.NO_GOAL
    assert referee.score == (0, 0)


def test_live_fouls_and_dead_balls_are_called_but_score_nothing():
    referee = LiveReferee(FUZBAI)
    for start in (0, 20, 40):
        roll(referee, start, 10.2, ball=(0.53, 0.3))
        roll(referee, start + 11, 0.1)
    roll(referee, 60, 3.2, ball=(0.605, 0.3))
    assert (referee.fouls, referee.score, referee.events[-1].call) == ((3, 0), (0, 0), Call.DEAD_BALL)


def test_a_recording_agrees_with_the_servers_own_log(tmp_path):
    with served("--red", "pro", "--blue", "idle", "--goals", 0, "--record", tmp_path / "own", "--start") as table:
        result = fuzbai("record", table.red.url, "-o", tmp_path / "live.h5", "--seconds", 8)
    assert result.returncode == 0, result.stderr
    live, own = load_log(tmp_path / "live.h5"), load_log(next((tmp_path / "own").iterdir()))
    # The noise on the rods is a fingerprint of each camera frame.
    index = {row.tobytes(): n for n, row in enumerate(own.cameras.rod_position)}
    rows = np.array([index[row.tobytes()] for row in live.cameras.rod_position])
    miss = np.abs(live.frames.ball_position - own.frames.ball_position[rows - 4])[:, :2].max(axis=1)
    assert np.nanmedian(miss) < 0.002 and np.nanpercentile(miss, 95) < 0.006
    assert (np.diff(rows) > 0).all() and np.isfinite(miss).sum() > 50
    settled, late = (own.frames.time[rows[-1]] + lag for lag in (-1, 1))
    goals = [event.time for event in own.events if event.call is Call.GOAL and event.time > own.frames.time[rows[0]]]
    assert sum(t < settled for t in goals) <= sum(live.score) <= sum(t < late for t in goals)
    assert Analysis(live).touches


def test_a_bad_address_is_named(tmp_path):
    result = fuzbai("record", "ftp://table", "-o", tmp_path / "x.h5")
    assert (result.returncode, "not a table's address" in result.stderr) == (2, True)


KEYS = [*command(1), "commands", "camData", "camDataOK", "rods", "Item1", "ball_x", "ball_size", "score", "scorePlayer"]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.just(10**400) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6),
)


@given(st.binary() | st.builds(lambda v: json.dumps({"camData": [v], "commands": [v], "score": v}).encode(), JSON))
def test_any_body_gives_a_result_or_our_own_error(body):
    for read, sound in (
        (read_state, lambda reading: reading.rows.shape == (2, 21) and not np.isinf(reading.rows).any()),
        (read_score, lambda score: score is None or min(score) >= 0),
        (read_commands, lambda commands: np.isfinite(commands).all()),
    ):
        try:
            assert sound(read(body))
        except FuzbaiError as error:
            assert str(error)
