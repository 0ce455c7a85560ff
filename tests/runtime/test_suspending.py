"""Time in which a process didn't run counts against nobody."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.hosting.hosted_game import HostedGame
from fuzbai_app.play.hosting.messages import NewGame, Snapshot
from fuzbai_app.play.hosting.table_process import run_table
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.runtime.deadlines import wait_for
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.runtime.processes import SPAWN
from tests.support import until

posix = pytest.mark.skipif(sys.platform == "win32", reason="stops processes with a signal")
LIMIT = 2.0  # s
# It says when it is at work, and goes on working until the test has resumed it.
AGENT = """
import os, pathlib, threading

def work(stage):
    if stage == os.environ["STAGE"] and not os.path.exists("resumed"):
        pathlib.Path("working").touch()
        while not os.path.exists("resumed"):
            threading.Event().wait(0.01)

work("LOAD_LIMIT")

class PlayerAgent:
    def process_data(self, camera):
        work("STEP_LIMIT")
"""
GAME = f"""
import os, sys
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.hosting.hosted_game import HostedGame, m
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats import file_agent

setattr(file_agent, os.environ["STAGE"], {LIMIT} * (4 if os.environ["STAGE"] == "LOAD_LIMIT" else 1))
setup = Setup((Seat("agent.py"), Seat("idle")), Rules(seconds=0.3), unpaced=sys.argv[1] == "unpaced")
game = HostedGame(m.NewGame(0, setup, start=True), lambda _: None)
for dropped in game.pacer.ticks(lambda: game.failed_team is not None or game.match.players[0].ready):
    game.tick(dropped)
assert game.failed_team is None
game.close()
"""


@posix
@pytest.mark.parametrize(
    ("stage", "pace", "send"),
    [
        ("STEP_LIMIT", "unpaced", "killpg"),
        ("STEP_LIMIT", "unpaced", "kill"),
        ("STEP_LIMIT", "real time", "killpg"),
        ("LOAD_LIMIT", "unpaced", "killpg"),
    ],
)
def test_an_agent_file_is_not_blamed_for_a_suspension(tmp_path, stage, pace, send):
    (tmp_path / "agent.py").write_text(AGENT)
    command, environment = [sys.executable, "-c", GAME, pace], os.environ | {"STAGE": stage}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True) as game:
        until((tmp_path / "working").exists, 60)
        getattr(os, send)(game.pid, signal.SIGSTOP)
        time.sleep(LIMIT * (4 if stage == "LOAD_LIMIT" else 1) + 0.2)
        getattr(os, send)(game.pid, signal.SIGCONT)
        time.sleep(0.2)
        (tmp_path / "resumed").touch()
    assert game.returncode == 0


def test_a_wait_still_ends_and_never_blocks_for_long():
    timeouts, began = [], time.perf_counter()
    assert wait_for(lambda timeout: timeouts.append(timeout) or time.sleep(timeout), 0.5) is None
    assert time.perf_counter() - began >= 0.5
    assert max(timeouts) <= 0.1


def test_a_game_waits_while_nobody_serves_a_remote_teams_port():
    gateway, relay = SPAWN.Pipe()
    setup = Setup((Seat("remote"), Seat("pro")))
    with closing(HostedGame(NewGame(0, setup, start=True, relays={Team.RED: relay}), lambda _: None)) as game, gateway:

        def advances():
            before = game.match.frame.time
            time.sleep(0.002)
            game.tick()
            return game.match.frame.time > before

        until(lambda: not any(advances() for _ in range(50)))
        assert game.match.referee.running
        while gateway.poll(0.1):
            gateway.recv()
        until(advances)


def test_a_persons_game_pauses_while_its_window_is_suspended():
    with closing(ParentEnd(run_table, "It died.")) as table:
        table.send(NewGame(1, Setup((Seat("pro"), Seat("human"))), start=True))
        until(table.receive)
        time.sleep(5)
        table.receive()
        time.sleep(0.2)
        latest = until(lambda: [report for report in table.receive() if isinstance(report, Snapshot)])[-1]
    assert latest.board.mode is PlayMode.PAUSED
    assert latest.frame.time < 4
