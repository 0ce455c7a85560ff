import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call
from fuzbai_app.play.hosting.hosted_game import LONGEST_STALL, HostedGame
from fuzbai_app.play.hosting.messages import Called, NewGame, Snapshot
from fuzbai_app.play.hosting.table_process import run_table
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.runtime.pipes import ParentEnd
from tests.support import until


@pytest.mark.skipif(sys.platform == "win32", reason="stops the process with a signal")
@pytest.mark.parametrize(("blue", "paused"), [("human", True), ("club", False)])
def test_a_long_stall_is_noted_and_pauses_only_a_persons_game(blue, paused):
    process, reports = ParentEnd(run_table, "It died."), []
    try:
        process.send(NewGame(1, Setup((Seat("idle"), Seat(blue))), start=True))
        until(process.receive)
        os.kill(process.pid, signal.SIGSTOP)
        time.sleep(LONGEST_STALL + 0.2)
        os.kill(process.pid, signal.SIGCONT)
        until(
            lambda: (
                reports.extend(process.receive())
                or any(isinstance(r, Called) and r.event.call is Call.NOTE for r in reports)
            )
        )
        last = until(lambda: [r for r in process.receive() if isinstance(r, Snapshot)])[-1]
        assert (last.board.mode is PlayMode.PAUSED) == paused
    finally:
        process.close()


def test_a_short_stall_is_noted_and_play_goes_on_where_it_was():
    table = HostedGame(NewGame(1, Setup((Seat("idle"), Seat("human"))), start=True), lambda _: None)
    table.tick(dropped=1.0)
    referee = table.match.referee
    assert referee.running and referee.events[-1].call is Call.NOTE
    assert table.match.frame.time == pytest.approx(0.01)


def test_sleep_shows_in_the_calendar_clock_and_pauses(monkeypatch):
    table = HostedGame(NewGame(1, Setup((Seat("idle"), Seat("human"))), start=True), lambda _: None)
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    table.tick(table.pacer.ticked())
    assert table.match.referee.mode is PlayMode.PAUSED


def test_the_table_ends_with_a_killed_parent():
    script = (
        "from fuzbai_app.runtime.pipes import ParentEnd; from fuzbai_app.play.hosting.table_process import run_table;"
        "process = ParentEnd(run_table, ''); print(process.pid, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    assert until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
