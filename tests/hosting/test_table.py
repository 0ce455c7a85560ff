import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from fuzbai_app.hosting.hosted_game import HostedGame
from fuzbai_app.hosting.messages import Called, NewGame, Snapshot
from fuzbai_app.hosting.table_process import run_table
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.referee.rules import PlayMode
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd, ParentEnd
from fuzbai_app.table.events import Call
from tests.support import until


def test_the_pacer_catches_up_a_little_and_drops_a_lot():
    pacer = Pacer(0.0)
    assert pacer.ticked(0.1) == 0
    assert pacer.wait(0.1) == 0
    assert pacer.ticked(5.0) == pytest.approx(4.99)
    pacer.speed = 0.25
    pacer.ticked(5.01)
    assert pacer.wait(5.01) == pytest.approx(0.04)


def test_a_paced_loop_sleeps_instead_of_waiting_on_its_pipe():
    class CoarsePipe:
        def poll(self, timeout):
            assert timeout == 0, "Windows would round it up to 15.6 ms"
            return False

        def close(self):
            pass

    post, began = ChildEnd(CoarsePipe()), time.perf_counter()
    assert post.receive(0.008) is None
    assert time.perf_counter() - began >= 0.008
    post.close()


@pytest.mark.skipif(sys.platform == "win32", reason="stops the process with a signal")
@pytest.mark.parametrize(("blue", "paused"), [("human", True), ("club", False)])
def test_a_stall_is_noted_and_pauses_only_a_persons_game(blue, paused):
    link, reports = ParentEnd(run_table), []
    try:
        link.send(NewGame(1, Setup((Seat("idle"), Seat(blue))), start=True))
        until(link.receive)
        os.kill(link.pid, signal.SIGSTOP)
        time.sleep(0.6)
        os.kill(link.pid, signal.SIGCONT)
        until(
            lambda: (
                reports.extend(link.receive())
                or any(isinstance(r, Called) and r.event.call is Call.NOTE for r in reports)
            )
        )
        last = until(lambda: [r for r in link.receive() if isinstance(r, Snapshot)])[-1]
        assert (last.board.mode is PlayMode.PAUSED) == paused
    finally:
        link.close()


def test_sleep_shows_in_the_calendar_clock_and_pauses(monkeypatch):
    table = HostedGame(NewGame(1, Setup((Seat("idle"), Seat("human"))), start=True), lambda _: None)
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    table.tick()
    assert table.match.referee.mode is PlayMode.PAUSED


def test_the_table_ends_with_a_killed_parent():
    script = (
        "from fuzbai_app.runtime.pipes import ParentEnd; from fuzbai_app.hosting.table_process import run_table;"
        "link = ParentEnd(run_table); print(link.pid, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    assert until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
