import json
from dataclasses import replace

import pytest

from fuzbai_app import FuzbaiError, load_table
from fuzbai_app.controllers.live import LiveSession
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.network.wire.geometry import geometry, read_geometry
from fuzbai_app.play.live.monitor import TableMonitor
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.recording.reader import load_log
from tests.play.live.test_watching import follow, frames_more
from tests.served import served
from tests.stand_in import StandIn
from tests.support import fuzbai, until

COMPACT = load_table("compact")


def lab_keys(table):
    return {key: value for key, value in geometry(table).items() if key not in ("name", "ramps", "table_file")}


def read(reply):
    return read_geometry(json.dumps(reply).encode())


@pytest.mark.parametrize("table", [FUZBAI, replace(FUZBAI, ramps=False), COMPACT, load_table("three-keeper")])
def test_our_server_tells_its_whole_table(table):
    assert read(geometry(table)) == table


def test_the_labs_keys_with_its_numbers_mean_its_table():
    assert read(lab_keys(FUZBAI)) is FUZBAI


def test_the_labs_keys_describe_another_table_to_the_millimetre():
    table = read(lab_keys(COMPACT))
    assert table.has_size(COMPACT.length, COMPACT.width)
    assert not table.ramps
    for rod, original in zip(table.rods, COMPACT.rods, strict=True):
        assert rod.x == pytest.approx(original.x, abs=1e-3)
        assert rod.figures == original.figures
        assert rod.figure_y(1.0, 0) == pytest.approx(original.figure_y(1.0, 0), abs=2e-3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rods": []}, "eight rods"),
        ({"goal_width": 900}, "goal_width"),
        ({"goal_width": float("nan")}, "goal_width"),
        ({"field": {"dimension_x": 1210}}, "dimension_y"),
        ({"table_file": "rods = false"}, "without rods"),
        ({"table_file": "format_version = 99"}, "version 99"),
    ],
)
def test_a_senseless_geometry_is_refused_by_name(change, cause):
    with pytest.raises(FuzbaiError, match=cause):
        read(lab_keys(FUZBAI) | change)


@pytest.mark.parametrize(("reply", "warnings"), [(404, 0), (500, 1), (b"<html>", 1)])
def test_without_a_usable_geometry_the_table_is_fuzbais(reply, warnings):
    told = []
    with StandIn() as table:
        table.geometry = reply
        with TableMonitor(table.url, told.append) as monitor:
            frames_more(monitor)
    assert monitor.table is FUZBAI
    assert len(told) == warnings


def test_another_table_at_the_same_address_gets_a_file_of_its_own(tmp_path):
    with StandIn() as table, TableMonitor(table.url) as monitor:
        monitor.record(recorder := RollingRecorder(tmp_path / "live.h5", pytest.fail, to_file=True))
        frames_more(monitor)
        table.stop()
        follow(monitor, lambda: monitor.health().stale)
        table.geometry = geometry(COMPACT)
        table.start()
        follow(monitor, lambda: monitor.table == COMPACT)
    assert [load_log(path).table for path in recorder.paths] == [FUZBAI, COMPACT]


def test_a_served_table_is_recorded_drawn_and_played(tmp_path):
    session = LiveSession(tmp_path, print)

    def slid():
        session.poll()
        if session.status and not session.status.health.stale and not session.armed:
            session.arm(Seat("pro"), 1.0)  # again, if a loaded machine has disarmed it
        return any(abs(position - 0.5) > 0.1 for position, _ in table.red.encoders())

    with served("--table", "compact", "--blue", "idle", "--start") as table:
        result = fuzbai("record", table.red.url, "-o", tmp_path / "live.h5", "--seconds", 0.3)
        session.connect(table.red.url)
        try:
            until(slid)
            assert session.scene().table == COMPACT
        finally:
            session.disconnect()
    assert result.returncode == 0, result.stderr
    assert load_log(tmp_path / "live.h5").table == COMPACT
