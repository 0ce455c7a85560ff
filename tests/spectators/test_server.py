"""The page's port and process, without a browser."""

import asyncio
import contextlib
import json
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import ifaddr
import psutil
import pytest

from fuzbai_app.competition import listings, organiser, store
from fuzbai_app.competition.model import Entrant, Format
from fuzbai_app.competition.scheduler import Scheduler, SchedulerStatus
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.runtime.processes import SPAWN
from fuzbai_app.spectators import addresses, server, viewers
from fuzbai_app.spectators.broadcast import Broadcast
from fuzbai_app.spectators.event_stream import EventStream
from fuzbai_app.spectators.messages import MAX_VIEWERS, CompetitionChanged
from fuzbai_app.spectators.sources import competition_view, table_views
from tests.served import free_ports, served
from tests.spectators.staged import cup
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
                    ours.send([shown(names=(f"{number:05}" * 1000, ""))])  # 5 kB of new facts each time
                    most = max([most, *(transport.get_write_buffer_size() for transport in held)])
                    if report := ours.receive(0.0):
                        counts.append(report)
                    if counts[-2:] == [2, 1]:
                        break
        finally:
            ours.close()
            serving.join()
            theirs.close()
    assert 0 < most < 30_000


@pytest.mark.parametrize("called_after", [0.4, 5.0])
def test_a_replay_shows_the_shot_even_if_the_goal_is_called_after_the_next_serve(called_after):
    stream, goal = EventStream(), Event(3 + called_after, Call.GOAL, team=Team.RED)
    for step in range(round(goal.time * 50) + 1):
        seconds = step / 50
        x = FUZBAI.length + 0.3 * (seconds - 3)
        ball = (x, 0.35) if seconds < 3.1 else None if seconds < 4 else (0.6, 0.1)
        stream.take([shown(seconds, ball)])
    stream.take([shown(goal.time, None, [Event(1, Call.NOTE, "private"), goal])])
    (call,) = json.loads(stream.facts())["tables"][0]["calls"]
    xs = [row[1] for row in json.loads(stream.replays[call["id"]]) if row[1] is not None]
    assert call["title"] == "Goal for Red"
    assert xs == sorted(xs)
    assert xs[0] < 900
    assert xs[-1] > 1210


def stream_of(competition, status):
    stream = EventStream()
    stream.take(CompetitionChanged(competition_view("Cup", competition, status)))
    stream.take(table_views(competition, status))
    return stream


@contextlib.contextmanager
def real_time_cup(folder, teams, seconds=0.2):
    store.create(folder, Format(seconds=seconds, goals=3), [Entrant(n, *team) for n, team in enumerate(teams, 1)])
    with store.Store(folder) as kept, contextlib.closing(Scheduler(kept, "127.0.0.1", print)) as scheduler:
        scheduler.going = scheduler.real_time = True
        yield kept, scheduler


def test_an_ended_game_of_a_competition_stays_for_its_last_calls(tmp_path):
    with real_time_cup(tmp_path, [("A", "idle"), ("B", "idle")]) as (kept, scheduler):
        until(scheduler.update)
        stream = stream_of(kept.read(), scheduler.status)
    facts = json.loads(stream.facts())
    (table,) = facts["tables"]
    assert [call["title"] for call in table["calls"]] == ["A draw"]
    assert not table["unpaced"]
    assert json.loads(stream.motion())["tables"][0]["mode"] == "finished"
    assert [game["names"] for game in facts["competition"]["next"]] == [["B", "A"]]


@pytest.mark.parametrize("file", ["broken.py", "gone.npz"])
def test_a_forfeit_is_shown_as_it_counts_until_it_is_undone(tmp_path, file):
    (tmp_path / "broken.py").write_text("1 / 0")
    with real_time_cup(tmp_path, [("A", "idle"), ("B", str(tmp_path / file))], 60) as (kept, scheduler):
        until(scheduler.update)
        stream = stream_of(kept.read(), scheduler.status)
        scheduler.pause(True)
        organiser.undo_forfeits(kept, "B")
        scheduler.update()
        assert scheduler.status.shown == {}
    facts, (board,) = json.loads(stream.facts()), json.loads(stream.motion())["tables"]
    assert (facts["tables"][0]["early_end"], board["score"], board["mode"]) == ("B forfeited", [3, 0], "finished")
    assert [row["note"] for row in facts["competition"]["standings"]] == ["", "1 forfeit"]
    assert file.encode() not in stream.facts()


def test_next_has_the_games_that_will_start_and_who_is_awaited(tmp_path):
    teams = [("Away", "remote", *free_ports(1)), *((name, "idle") for name in "BCDEF")]
    with real_time_cup(tmp_path, teams) as (kept, scheduler):
        scheduler.going = False
        scheduler.update()
        boards = json.loads(stream_of(kept.read(), scheduler.status).facts())["competition"]
        scheduler.going = True
        scheduler.update()
        started = [list(kept.read().names(at.game)) for at in scheduler.running.values()]
    coming = [game["names"] for game in boards["next"]]
    assert boards["awaited"] == ["Away"]
    assert (len(coming), len(started)) == (4, 2)
    assert coming[:2] == started
    assert not any("Away" in names for names in coming)


def test_a_tie_that_has_not_begun_shows_an_advantage_and_no_result():
    competition = cup(["A", "B"], played=2)
    boards = json.loads(stream_of(competition, SchedulerStatus()).facts())["competition"]
    assert [team["score"] for team in boards["rounds"][0][0]["teams"]] == ["+1", ""]
    assert "advantage" in boards["legend"]
    header, (row,) = listings.ties_table(competition)
    assert (row[header.index("Advantage")], row[header.index("Total")]) == ("1 : 0", "")


def test_every_goal_of_a_game_keeps_its_replay_and_the_next_game_starts_with_none():
    stream, calls = EventStream(), []
    for second in range(1, 41):
        calls.append(Event(second, Call.DEAD_BALL if second % 4 else Call.GOAL, team=Team.RED))
        stream.take([shown(second - 0.8, (0.6, 0.3), calls[-20:-1])])
        stream.take([shown(second - 0.5, (0.7, 0.3), calls[-20:])])
    assert sum(call["replay"] for call in json.loads(stream.facts())["tables"][0]["calls"]) == 10
    stream.take([shown(9.0, None, [Event(9.0, Call.DEAD_BALL)])])
    assert [call["call"] for call in json.loads(stream.facts())["tables"][0]["calls"]] == ["dead ball"]


@pytest.mark.parametrize(
    ("default", "order"),
    [
        ("172.20.10.2", ["172.20.10.2", "192.168.1.5", "172.17.0.1"]),
        (None, ["192.168.1.5", "172.20.10.2", "172.17.0.1"]),
    ],
)
def test_the_default_routes_address_comes_first(monkeypatch, default, order):
    """With stand-ins for the adapters and the sockets, since tests use only loopback."""
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.168.1.5", "wlan0": "172.20.10.2"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in cards.items()]

    def connect(_):
        if default is None:
            raise OSError("Network is unreachable")

    probe = contextlib.nullcontext(SimpleNamespace(connect=connect, getsockname=lambda: (default, 50000)))
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "socket", SimpleNamespace(socket=lambda *_: probe, AF_INET=0, SOCK_DGRAM=0))
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 80))
    assert addresses.page_addresses(listener) == [f"http://{ip}:80/" for ip in order]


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
