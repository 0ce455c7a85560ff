"""`fuzbai camera` on a drawn clip, read by a client that knows only the protocol."""

import http.client
import re
import socket
import subprocess
import sys
from contextlib import closing, suppress

import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.cli.camera import camera
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.network.rest.camera_routes import CameraMailbox, camera_port
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.network.rest.ports import LOOPBACK, listen
from fuzbai_app.network.rest.server import Server
from fuzbai_app.play.live.monitor import TableMonitor
from fuzbai_app.recording.reader import load_log
from tests.importing.camera.clips import SLOW_GOAL, slow_goal
from tests.importing.test_video import CORNERS, FIELD, SIZE, marks, pixel, write
from tests.served import Caller, command
from tests.support import frame, until


def test_a_file_is_played_once_served_scored_and_recorded(tmp_path):
    clip = slow_goal(tmp_path)
    options = "--port", "0", "--field", "1200x680", "--record", tmp_path / "games", *marks(SLOW_GOAL[0]).arguments()
    states = []
    with subprocess.Popen(
        [sys.executable, "-m", "fuzbai_app", "camera", clip, *options], stdout=subprocess.PIPE
    ) as run:
        assert run.stdout.readline().decode().startswith("goal.mp4: 480")
        client = Caller(int(re.fullmatch(rb"Serving http://127.0.0.1:(\d+)\s+", run.stdout.readline())[1]))
        assert client.get("/geometry.json")["field"] == {"dimension_x": 1200, "dimension_y": 680}
        with suppress(OSError, http.client.HTTPException):
            until(lambda: states.append(client.call("GET", "/Camera/State")), seconds=200)
        output = run.stdout.read().decode()
    assert run.returncode == 0 and "Goal (red)" in output and "The score is 1 : 0." in output
    states = [state for status, state in states if status == 200]
    seen = [(state["timestamp"], state["camData"][0]) for state in states if state["camData"][0]["ball_size"] > 0]
    # The drawn ball is flat. A real one at those pixels would have its middle above the floor, and so further in.
    drawn = pixel([SLOW_GOAL[round(30 * time)] for time, _ in seen])
    true = 1000 * Camera.from_corners(CORNERS, FIELD, SIZE).to_table(drawn, FIELD.ball_radius)
    assert np.median(np.hypot(*(true - [(ball["ball_x"], ball["ball_y"]) for _, ball in seen]).T)) < 3
    assert states[-1]["score"] == [1, 0] and states[-1]["camData"][0]["ball_x"] == -1
    log = load_log(next((tmp_path / "games").glob("*.h5")))
    assert log.score == (1, 0) and log.video.find(log.path).parent == tmp_path / "games"


def test_a_missing_file_a_taken_port_and_a_video_without_a_table_are_named(tmp_path):
    with pytest.raises(FuzbaiError, match="Cannot read"):
        camera(str(tmp_path / "gone.mp4"), port=0)
    blank = write(tmp_path / "blank.mp4", [np.full((90, 160, 3), 120, np.uint8)] * 10)
    with pytest.raises(FuzbaiError, match="--corners"):
        camera(str(blank), port=0)
    with socket.create_server((LOOPBACK, 0)) as taken, pytest.raises(FuzbaiError, match="is taken"):
        camera(str(blank), port=taken.getsockname()[1])


@pytest.fixture
def served(monkeypatch):
    monkeypatch.setattr("fuzbai_app.network.rest.camera_routes.LONGEST_FRAME", 100)  # the machine may be busy
    mailbox = CameraMailbox(FUZBAI, ("Ana", "Bo"))
    with listen(LOOPBACK, 0) as listener, closing(Server({listener: camera_port(mailbox)}, HostGuard())):
        yield mailbox, Caller(listener.getsockname()[1])


def test_the_state_has_the_real_tables_units_in_either_view_and_motors_are_refused(served):
    mailbox, client = served
    assert client.call("GET", "/State")[0] == 503
    mailbox.post(frame(1.0, positions={0: 0.25}, angles={0: np.pi / 2}), True, Scoreboard())
    mailbox.post(frame(1.5, (0.3, 0.2), (2, 0), {0: np.nan}, {0: np.nan}), True, Scoreboard(score=(3, 1)))
    red, blue = client.get("/Camera/State"), client.get("/State/?blue=True")
    for seen in red["camData"]:
        assert [seen[f"ball_{key}"] for key in ("x", "y", "vx", "size")] == pytest.approx([300, 200, 2, 60])
        assert (seen["rod_position_calib"][0], seen["rod_angle"][0]) == (0.25, 16) and seen["ball_vy"] != 0
    assert (red["timestamp"], red["score"], red["measured"]["rod_angle"][:2]) == (1.5, [3, 1], [False, True])
    assert blue["camData"][0]["ball_x"] == pytest.approx(1000 * FUZBAI.length - 300) and blue["motorsReady"]
    assert blue["camData"][0]["rods"][7] == {"Item1": 0.75, "Item2": -16}
    assert [client.get("/Competition?blue=1")[key] for key in ("scoreFuzbAI", "playerName")] == [1, "Ana"]
    for request in ("POST", "/Motors/SendCommand", {"commands": [command(1, 0.9)]}), ("GET", "/Motors/ResetRotations"):
        status, answer = client.call(*request)
        assert status == 403 and "takes no motor commands" in answer["detail"]


def test_the_live_table_takes_each_frames_own_time_and_only_what_was_measured(served, monkeypatch):
    monkeypatch.setattr("fuzbai_app.runtime.foreign_clock._TOLERANCE", 100)
    mailbox, client = served
    with TableMonitor(client.url) as monitor:
        for count, time in enumerate((7.0, 7.0167), 1):
            mailbox.post(frame(time, (0.3, 0.2), (np.nan, np.nan), angles={2: np.nan}), True, Scoreboard())
            until(lambda count=count: monitor.update() is None or monitor.frames == count)
        assert monitor.frame.time == pytest.approx(0.0167) and np.isnan(monitor.frame.ball_velocity[0])
        assert np.flatnonzero(np.isnan(monitor.frame.rod_angle)).tolist() == [2]
