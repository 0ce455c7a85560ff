"""The page's port and process, without a browser."""

import asyncio
import contextlib
import json
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

from fuzbai_app.competition import store
from fuzbai_app.competition.model import Entrant, Format
from fuzbai_app.competition.scheduler import Scheduler
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.runtime.processes import SPAWN
from fuzbai_app.spectators import server, viewers
from fuzbai_app.spectators.broadcast import Broadcast
from fuzbai_app.spectators.event_stream import EventStream
from fuzbai_app.spectators.messages import MAX_VIEWERS, CompetitionChanged, ShownCompetition, ShownTable, ShownTables
from fuzbai_app.spectators.sources import competition_views
from tests.served import served
from tests.support import frame, fuzbai, until
from tests.viewers import events, first_news, page_address, request, stalled_viewer, status_of


def shown(seconds=0.0, ball=None, calls=(), names=("Red", "Blue")):
    return ShownTable("Table", names, FUZBAI, time.perf_counter(), frame(seconds, ball), Scoreboard(), tuple(calls))


def test_the_port_only_shows_and_has_a_limit_and_its_end_costs_the_table_nothing():
    warnings = []
    with contextlib.closing(Broadcast("127.0.0.1", 0, warnings.append)) as page:
        (address,) = page.addresses
        for path in ("/", "/scoreboard", "/page.js", "/events", "/replays/1"):
            assert {status_of(address, path, method) for method in ("POST", "PUT", "DELETE", "PATCH")} == {405}
        assert {status_of(address, path) for path in ("/start", "/../icons/tick.svg", "/replays/1")} == {404}

        with contextlib.ExitStack() as room:
            for _ in range(MAX_VIEWERS):
                last = room.enter_context(stalled_viewer(address))
            until(lambda: page.show([shown()]) or page.viewers == MAX_VIEWERS)
            with request(address, "/events") as refused:
                assert refused.status == 503
                assert str(MAX_VIEWERS) in refused.read().decode()
            last.close()
            until(lambda: status_of(address, "/events") == 200)

        child = psutil.Process(page.process.pid)
        child.suspend()
        for number in range(100):  # far more than a pipe holds; a send that waited would never return
            page.show([shown(names=(f"{number}" * 50_000, ""))])
            time.sleep(0.005)
        child.kill()
        until(lambda: page.show([shown()]) or warnings)
        assert warnings == ["The spectators' page stopped unexpectedly. Play goes on."]


def test_a_stalled_viewer_holds_little_and_is_dropped_while_another_watches_on(monkeypatch):
    monkeypatch.setattr(viewers, "STALLED", 0.7)
    held, pause = [], viewers.ViewerConnection.pause_writing

    def note_pause(connection):
        held.append(connection.transport)
        pause(connection)

    monkeypatch.setattr(viewers.ViewerConnection, "pause_writing", note_pause)
    ours, theirs = map(ChildEnd, SPAWN.Pipe())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        serving = threading.Thread(target=asyncio.run, args=(server._serve(listener, theirs, theirs),))
        serving.start()
        try:
            with stalled_viewer(address), request(address, "/events") as response:
                counts, most = [], 0
                for number, _ in enumerate(events(response)):
                    ours.send(ShownTables((shown(names=(f"{number:05}" * 1000, "")),)))  # 5 kB of new facts each time
                    most = max([most, *(transport.get_write_buffer_size() for transport in held)])
                    if report := ours.receive(0.0):
                        counts.append(report.count)
                    if counts[-2:] == [2, 1]:
                        break
        finally:
            ours.close()
            serving.join()
            theirs.close()
    assert 0 < most < 30_000


@pytest.mark.parametrize("called_after", [0.4, 5.0])
def test_a_replay_shows_the_shot_even_if_the_goal_is_called_after_the_next_serve(called_after):
    programme, goal = EventStream(), Event(3 + called_after, Call.GOAL, team=Team.RED)
    for step in range(round(goal.time * 50) + 1):
        seconds = step / 50
        x = FUZBAI.length + 0.3 * (seconds - 3)
        ball = (x, 0.35) if seconds < 3.1 else None if seconds < 4 else (0.6, 0.1)
        programme.take(ShownTables((shown(seconds, ball),)))
    programme.take(ShownTables((shown(goal.time, None, [Event(1, Call.NOTE, "private"), goal]),)))
    (call,) = json.loads(programme.facts())["tables"][0]["calls"]
    xs = [row[1] for row in json.loads(programme.replays[call["id"]]) if row[1] is not None]
    assert call["title"] == "Goal for Red"
    assert xs == sorted(xs)
    assert xs[0] < 900
    assert xs[-1] > 1210


def test_an_ended_game_of_a_competition_stays_for_its_last_calls(tmp_path):
    store.create(tmp_path / "Cup", Format(seconds=0.2), [Entrant(1, "A", "idle"), Entrant(2, "B", "idle")])
    programme = EventStream()
    with store.Store(tmp_path / "Cup") as kept, contextlib.closing(Scheduler(kept, "127.0.0.1", print)) as scheduler:
        scheduler.going = scheduler.real_time = True
        until(scheduler.update)
        programme.take(CompetitionChanged(ShownCompetition("Cup", kept.read())))
        programme.take(ShownTables(tuple(competition_views(kept.read(), scheduler.shown))))
    facts = json.loads(programme.facts())
    (table,) = facts["tables"]
    assert [call["title"] for call in table["calls"]] == ["A draw"]
    assert not table["unpaced"]
    assert json.loads(programme.motion())["tables"][0]["mode"] == "finished"
    assert [game["names"] for game in facts["competition"]["next"]] == [["B", "A"]]


def test_a_recorded_table_is_shown_and_no_page_outlives_its_command(tmp_path):
    with served("--red", "club", "--blue", "club", "--table", "three-keeper", "--start") as table:
        taken = fuzbai("record", table.red.url, "-o", tmp_path / "a.h5", "--watch", table.blue.port)
        assert taken.returncode == 2
        assert taken.stderr == f"Error: Port {table.blue.port} is taken. Close what is using it, or choose another.\n"

        command = [sys.executable, "-m", "fuzbai_app", "record", table.red.url, "-o", tmp_path / "a.h5", "--watch", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                address = page_address(process)
                assert address.startswith("http://127.0.0.1:")
                facts, _ = first_news(address, lambda _, now: any(t["frames"][-1][1] for t in now["tables"]))
                assert facts["tables"][0]["geometry"]["rods"][0]["figures"] == 3
                table.process.terminate()
                first_news(address, lambda _, now: now["tables"][0]["stale"])
                children = psutil.Process(process.pid).children()
            finally:
                process.kill()
    until(lambda: not any(map(is_running, children)), 10)


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
