import contextlib
import json
import socket
import statistics
import time

import h5py
import numpy as np
import pytest

from tests.served import Caller, command, playing, served
from tests.support import fuzbai, params, until

SEND = "/Motors/SendCommand"
BROWSER = {"User-Agent": "Mozilla/5.0 Firefox/140.0", "Accept-Language": "en"}


@pytest.fixture(scope="module")
def shared():
    with served() as table:
        yield table


@pytest.fixture
def table(shared):
    shared.manage.post("/curtain", {"blocked": False})
    for side in (shared.red, shared.blue):
        side.send(*map(command, (1, 2, 3, 4)))
    time.sleep(0.03)
    shared.manage.post("/reset")
    return shared


def settles(caller, drive, position, units=0.0, query=""):
    return until(lambda: caller.encoders(query)[drive - 1] == pytest.approx((position, units), abs=1e-6), 5)


def test_each_colour_sees_itself_as_red_in_the_wires_units(table):
    table.red.send(command(2, 0.2, 0.25), query="?t=17&BLUE=true")
    settles(table.blue, 2, 0.2, 16)
    own = table.blue.get("/camera/state/?blue=False")["camData"][0]
    other = table.red.get("/State?blue=False")["camData"][1]["rods"][6]
    assert (own["rod_position_calib"][1], other["Item1"]) == pytest.approx((0.2, 0.8), abs=0.006)
    assert (own["rod_angle"][1], other["Item2"]) == pytest.approx((16, -16), abs=0.2)
    assert (own["ball_x"], own["ball_y"], own["ball_size"]) == (-1, -1, 35)
    assert table.red.encoders() == [(0.5, 0.0)] * 4
    assert table.blue.get("/Motors/ResetRotations") == {"message": "Resetting rotations."}
    settles(table.blue, 2, 0.2)


def test_partial_lists_merge_and_ranges_clamp(table):
    for drive in (1, 2, 3):
        table.red.send(command(drive, 1e308, -7, 9))
    table.red.send(command(4, 1.0, 0.5, speed=0))
    assert table.red.call("POST", SEND + "/", '{"commands": []}', {"Content-Type": "text/plain"})[0] == 200
    for drive in (1, 2, 3):
        settles(table.red, drive, 1.0, -64)
    assert table.red.encoders()[3] == (0.5, 0.0)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"commands": [', 422, "Invalid JSON"),
        ("[" * 50_000, 422, "Invalid JSON"),
        (b"\xff\xfe", 422, "Invalid JSON"),
        ({"commands": [command(1, 0.9), command(2, float("nan"))]}, 422, "finite"),
        ({"commands": [command(1, 0.9), command(2, turns="Infinity")]}, 422, "rotationTargetPosition"),
        ({"commands": [command(1, 0.9), command(5)]}, 422, "unknown drive"),
        ({"commands": [command(1, 0.9), {"driveID": 2}]}, 422, "translationTargetPosition is missing"),
        ({"commands": [command(1, 0.9)] * 600}, 413, "64 KiB"),
        ([b" " * 40_000] * 2, 413, "64 KiB"),  # sent in chunks, with no length
    ],
    ids=range(9),
)
def test_a_bad_body_is_refused_by_cause_and_changes_nothing(table, body, status, cause):
    answer = Caller(table.red.port).call("POST", SEND, body)
    assert (answer[0], cause in answer[1]["detail"]) == (status, True)
    table.red.send(command(3, 0.51))
    settles(table.red, 3, 0.51)
    assert table.red.encoders()[0] == (0.5, 0.0)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://pages.example"},
        {"Origin": "null"},
        {"Referer": "http://127.0.0.1:1/page"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "pages.example", "Origin": "http://pages.example", "Sec-Fetch-Site": "same-origin"},
        BROWSER,
    ],
)
def test_a_foreign_page_moves_nothing(table, headers):
    assert table.red.call("POST", SEND, {"commands": [command(1, 0.9)]}, headers)[0] == 403
    assert table.red.call("GET", "/Motors/ResetRotations", None, headers)[0] == 403
    assert table.manage.call("POST", "/start", None, headers)[0] == 403
    assert table.manage.get("/status")["status"] == "waiting"
    assert table.red.call("GET", "/Motors/ResetRotations", None, BROWSER | {"Sec-Fetch-Site": "none"})[0] == 200


def test_management_starts_pauses_names_and_resets(table):
    manage = table.manage
    assert manage.post("/teams", {"red": "Žoga", "blue": "<b>"}) == {"status": "ok"}
    manage.post("/start")
    assert table.blue.get("/Competition") == {
        "state": 1, "time": 120, "playerName": "Žoga", "scoreFuzbAI": 0, "scorePlayer": 0, "level": 100, "results": []
    }  # fmt: skip
    until(lambda: manage.get("/status")["gametime"] > 0.1)
    manage.post("/pause")
    paused = manage.get("/status")
    time.sleep(0.1)
    assert manage.get("/status") == paused | {"status": "paused"}
    manage.post("/start")
    assert (manage.get("/status"), table.red.get("/Competition")["state"]) == (paused | {"status": "running"}, 1)
    manage.post("/reset")
    assert manage.get("/status") == {"status": "waiting", "score": [0, 0], "gametime": 0}


def test_the_light_curtain_stops_the_motors(table):
    table.red.send(command(2, 1.0, speed=0.05))
    until(lambda: table.red.encoders()[1][0] > 0.51)
    table.manage.post("/curtain", {"blocked": True})
    table.red.send(command(1, 1.0))
    time.sleep(0.3)
    stood = table.red.encoders()
    time.sleep(0.1)
    assert (table.red.get("/State")["motorsReady"], table.red.encoders(), stood[0][0]) == (False, stood, 0.5)
    table.manage.post("/curtain", {"blocked": False})
    table.red.send(command(1, 1.0))
    assert settles(table.red, 1, 1.0) and table.red.get("/State")["motorsReady"]


def test_geometry_and_docs_need_no_internet(table):
    geometry = table.blue.get("/geometry.json")
    assert geometry["rods"][2] == {
        "id": 3, "team": "blue", "position": 380, "travel": 180, "players": 3, "first_offset": 55, "spacing": 208
    }  # fmt: skip
    for caller, route in ((table.red, SEND), (table.manage, "/teams")):
        page = caller.get("/docs")
        assert route in page and "://" not in page
        assert "#/$defs" not in json.dumps(caller.get("/openapi.json")["paths"][route])


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = fuzbai("serve", "--red-port", 0, "--blue-port", port)
    assert (result.returncode, f"Port {port} is taken" in result.stderr) == (2, True)


def test_delay_and_noise_as_measured_from_outside(tmp_path):
    params(cameras__delay=0.3, cameras__rod_position_noise=0.02).save(tmp_path / "p.toml")
    with served("--params", tmp_path / "p.toml", "--blue", "idle") as table:
        seen, delays = set(), []
        while len(seen) < 600:
            seen.update(table.red.get("/Camera/State")["camData"][0]["rod_position_calib"])
        for turns in (0.25, 0, 0.25, 0, 0.25):
            before, sent = 16 - 64 * turns, time.perf_counter()
            table.red.send(command(1, turns=turns))
            while abs(table.red.get("/Camera/State")["camData"][0]["rod_angle"][0] - before) < 0.5:
                pass
            delays.append(time.perf_counter() - sent)
            time.sleep(0.1)
        # A seat that isn't remote can be watched, but not driven.
        assert table.red.call("POST", SEND + "?blue=True", {"commands": []})[0] == 503
        assert table.blue.call("POST", SEND, {"commands": []})[0] == 503
        assert table.blue.get("/State")["motorsReady"]
    assert (max(seen) - 0.5, statistics.stdev(seen)) == pytest.approx((0.02, 0.02 / 3**0.5), rel=0.1)
    assert 0.29 < min(delays) < 0.36


def test_clients_play_whole_games_on_each_colour_and_route(tmp_path):
    with contextlib.ExitStack() as stack:
        tables = [stack.enter_context(served("--seconds", 7, "--record", tmp_path, "--seed", n)) for n in (1, 2)]
        stack.enter_context(playing(tables[0].red.port, "/Camera/State", "?blue=False"))
        stack.enter_context(playing(tables[0].blue.port, "/State"))
        stack.enter_context(playing(tables[1].red.port, "/State"))
        stack.enter_context(playing(tables[1].red.port, "/Camera/State", "?blue=True"))
        for table in tables:
            table.manage.post("/start")
        for table in tables:
            status = until(lambda t=table: (s := t.manage.get("/status"))["status"] == "finished" and s, 60)
            assert table.red.get("/Camera/State")["score"] == status["score"]
            assert table.blue.get("/Camera/State")["score"] == status["score"][::-1]
    logs = list(tmp_path.glob("*.h5"))
    assert len(logs) == 2
    for path in logs:
        with h5py.File(path) as log:
            assert set(log["commands/rod"][:]) == set(range(8))
            assert np.nanmax(np.abs(log["frames/ball_velocity"][:, 0])) > 1  # a serve is slower
