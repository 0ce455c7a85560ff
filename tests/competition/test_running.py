import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from fuzbai_app.competition import organiser
from fuzbai_app.competition import scheduler as scheduling
from fuzbai_app.competition.bracket import Bracket
from fuzbai_app.competition.listings import numbered_games
from fuzbai_app.competition.model import GameState, Reason
from fuzbai_app.competition.scheduler import Scheduler
from fuzbai_app.competition.store import Store
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.folders import RESOURCES
from tests.play.seats.test_files import agent_file
from tests.served import Caller, free_ports, playing
from tests.support import fuzbai, until


def new(folder, *teams, seconds=0.6):
    done = fuzbai("competition", "new", folder, "--seconds", seconds, *(f"--team={team}" for team in teams))
    assert done.returncode == 0, done.stderr
    return Store(folder)


def finished(kept):
    return {game.key: game for game in kept.read().qualification if game.counted}


def test_five_teams_from_registration_to_the_final_through_a_kill(tmp_path):
    one, two = free_ports(2)
    teams = f"<b>One</b>=remote:{one}", f"二=remote:{two}", "=A1=pro", "../x=club", "Still=idle"
    with new(tmp_path, *teams) as kept, playing(one) as statuses, playing(two, "/State", "?blue=True"):
        with subprocess.Popen(
            [sys.executable, "-m", "fuzbai_app", "competition", "run", tmp_path], stdout=subprocess.DEVNULL
        ) as run:
            until(lambda: len(finished(kept)) >= 7, 90)
            family = psutil.Process(run.pid).children(recursive=True)
            run.kill()
        before = finished(kept)
        assert len(before) < 20
        until(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in family))
        assert fuzbai("competition", "run", tmp_path).returncode == 0
        games = finished(kept)
        assert len(games) == 20 and before.items() <= games.items()
        assert {200, 503} == set(statuses)
        logs = {key: load_log(kept.logs / game.log) for key, game in games.items()}
        assert all(
            (log.score, log.header.names) == (games[k].score, kept.read().names(games[k])) for k, log in logs.items()
        )
        for team in (1, 2):  # each client drove its own rods, in either colour
            assert any(0 in log.commands.rod for (_, red, _), log in logs.items() if red == team and log.commands)
            assert any(7 in log.commands.rod for (_, _, blue), log in logs.items() if blue == team and log.commands)

        while waiting := [n for n, game in numbered_games(kept.read()).items() if not game.settled]:
            organiser.set_score(kept, numbered_games(kept.read())[waiting[0]], (1, 4))
        assert len(Bracket(kept.read()).final_order()) == 5
    assert "3 : 0" in fuzbai("competition", "score", tmp_path, 30, "3:0").stdout
    rows = json.loads(fuzbai("competition", "standings", tmp_path, "--json").stdout)
    assert [row["games"] for row in rows] == [8] * 5
    assert fuzbai("competition", "export", tmp_path, "-o", tmp_path / "r.html").returncode == 0
    page = (tmp_path / "r.html").read_text()
    assert (page.count("<img"), "<b>One" in page, "&lt;b&gt;One" in page) == (20, False, True)


@pytest.fixture
def scheduler_of():
    with contextlib.ExitStack() as stack:

        def opened(kept):
            scheduler = stack.enter_context(
                contextlib.closing(Scheduler(stack.enter_context(kept), "127.0.0.1", print))
            )
            scheduler.gateway.open(kept.read().teams.values())
            scheduler.going = True
            return scheduler, lambda condition: until(lambda: (scheduler.update(), condition())[1], 60)

        yield opened


def test_a_crashed_agent_or_table_costs_only_its_game(tmp_path, scheduler_of):
    agent = agent_file(tmp_path, "if not os.path.exists('ran'): open('ran', 'w'); 1 / 0")
    kept = new(tmp_path, f"File={agent}", "B=idle", seconds=5)
    scheduler, run = scheduler_of(kept)
    run(lambda: kept.read().qualification[0].state is GameState.FORFEIT and scheduler.running)
    psutil.Process(scheduler._workers[0].pid).kill()
    run(lambda: not scheduler.running)
    first, second = kept.read().qualification
    assert "ZeroDivisionError" in first.error
    assert (second.state, second.reason) == (GameState.FAILED, Reason.TABLE_STOPPED)
    assert fuzbai("competition", "run", tmp_path).returncode == 1
    for game in (first, second):
        organiser.replay(kept, game)
    assert run(lambda: len(finished(kept)) == 2)


@pytest.mark.parametrize("fault", ["def process_data(self, camera): 1 / 0", "1 / 0"], ids=["in play", "on loading"])
def test_a_crashing_agent_forfeits_until_the_organiser_undoes_it(tmp_path, fault):
    broken, sound = tmp_path / "broken.py", agent_file(tmp_path, "pass")
    broken.write_text(f"class PlayerAgent:\n    {fault}\n")
    with new(tmp_path / "cup", f"Broken={broken}", f"Sound={sound}") as kept:
        done = fuzbai("competition", "run", kept.folder)
        assert "ZeroDivisionError" in done.stdout
        assert "Broken forfeited 2" in done.stderr
        assert [game.counted for game in kept.read().qualification] == [(0, 5), (5, 0)]
        rows = json.loads(fuzbai("competition", "standings", kept.folder, "--json").stdout)
        assert [(row["team"], row["points"], row["forfeits"]) for row in rows] == [("Sound", 3, 0), ("Broken", 0, 2)]

        shutil.copy(sound, broken)
        assert fuzbai("competition", "undo-forfeits", kept.folder, "broken").returncode == 0
        assert fuzbai("competition", "run", kept.folder).stderr == ""
        assert [game.counted for game in kept.read().qualification] == [(0, 0), (0, 0)]


@pytest.mark.parametrize(("suffix", "left"), [(".py", None), (".npz", None), (".npz", b"damaged")])
def test_an_agent_file_that_is_gone_forfeits_until_one_command_undoes_it(tmp_path, suffix, left):
    sound = agent_file(tmp_path, "pass") if suffix == ".py" else RESOURCES / "agents" / "champion.npz"
    entered = tmp_path / f"entered{suffix}"
    shutil.copy(sound, entered)
    with new(tmp_path / "cup", f"Moved={entered}", "B=idle") as kept:
        entered.unlink()
        if left:
            entered.write_bytes(left)
        done = fuzbai("competition", "run", kept.folder)
        assert done.returncode == 0
        assert entered.name in done.stdout
        assert "Moved forfeited 2" in done.stderr
        assert [game.counted for game in kept.read().qualification] == [(0, 5), (5, 0)]

        shutil.copy(sound, entered)
        assert fuzbai("competition", "undo-forfeits", kept.folder, "Moved").returncode == 0
        assert fuzbai("competition", "run", kept.folder).stderr == ""
        assert [game.state for game in kept.read().qualification] == [GameState.FINISHED] * 2


def test_five_teams_in_real_time_keep_to_the_two_lowest_tables_and_neither_goes_blank(
    tmp_path, scheduler_of, monkeypatch
):
    monkeypatch.setattr(scheduling, "_BREAK", 0.3)
    kept = new(tmp_path, *(f"{name}=idle" for name in "ABCDE"), seconds=0.1)
    scheduler, run = scheduler_of(kept)
    scheduler.real_time, layouts = True, set()
    run(lambda: layouts.add(tuple(sorted(scheduler.status.shown))) or len(finished(kept)) >= 6)
    assert layouts == {(0, 1)}


def test_an_agent_that_dies_in_real_time_forfeits_to_a_remote_team_behind_a_proxy(tmp_path):
    (port,) = free_ports(1)
    with new(tmp_path, f"Net=remote:{port}", f"Dies={agent_file(tmp_path, 'os._exit(3)')}", seconds=60) as kept:
        with running(tmp_path, "--allow-host", "lab.example") as run:
            assert "Waiting for Net" in run.stdout.readline()
            caller = Caller(port)
            assert caller.call("GET", "/Motors/ResetRotations", None, {"Host": "lab.example:24001"})[0] == 503
            assert caller.call("GET", "/Motors/ResetRotations", None, {"Host": "other.example"})[0] == 403
            with playing(port):
                assert "--allow-host other.example" in run.communicate(timeout=90)[1]
        assert [game.forfeited_by for game in kept.read().qualification] == [2, 2]


@pytest.mark.parametrize("last", ["e=nobody", "D=club", "no agent"])
def test_teams_are_added_all_or_not_at_all(tmp_path, last):
    with new(tmp_path, "a=idle", "b=idle") as kept:
        assert fuzbai("competition", "add", tmp_path, "--team", "d=pro", "--team", last).returncode == 2
        assert [team.name for team in kept.read().teams.values()] == ["a", "b"]
        organiser.register_all(kept, [("d", "remote", None), ("e", "remote", None)])
        assert len({team.port for team in kept.read().teams.values() if team.port}) == 2


@contextlib.contextmanager
def running(folder, *arguments):
    command = [sys.executable, "-m", "fuzbai_app", "competition", "run", folder, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as run:
        try:
            yield run
        finally:
            run.kill()


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize(
    ("number", "whole_group"), [(signal.SIGINT, True), (signal.SIGTERM, False), (signal.SIGTERM, True)]
)
def test_a_run_stops_when_told_even_with_hung_agents_and_blames_nobody(tmp_path, number, whole_group):
    agent = agent_file(tmp_path, "open(f'{os.getpid()}.hung', 'w').close(); __import__('threading').Event().wait()")
    with new(tmp_path, f"A={agent}", f"B={agent}", "C=idle", "D=idle") as kept, running(tmp_path) as run:
        until(lambda: len(list(tmp_path.glob("*.hung"))) == 2, 60)
        (os.killpg if whole_group else os.kill)(run.pid, number)
        told = time.monotonic()
        warnings = run.communicate(timeout=30)[1]
        assert time.monotonic() - told < 3.9  # waiting 2 s for each table in turn would take longer
        assert warnings.splitlines() == ["Warning: Stopped with 12 of 12 games to play. Run it again to go on."]
        assert kept.read().games == {}


def test_a_game_waits_for_a_missing_team_and_obeys_the_organiser(tmp_path, scheduler_of):
    (port,) = free_ports(1)
    kept = new(tmp_path, f"Away=remote:{port}", "B=idle", seconds=60)
    scheduler, run = scheduler_of(kept)
    assert run(lambda: len(scheduler.status.missing) == 2) and not scheduler.running
    game = kept.read().qualification[0]
    organiser.start_now(kept, game)
    run(lambda: scheduler.running and scheduler.running[0].board.mode != "waiting")
    scheduler.pause(True)
    run(lambda: scheduler.running[0].board.mode == "paused")
    caller = Caller(port)
    assert caller.get("/Competition")["playerName"] == "B"
    organiser.void(kept, game)
    assert run(lambda: not scheduler.running and caller.call("GET", "/State")[0] == 503)
    with kept.sole_runner():
        assert "already being run" in fuzbai("competition", "run", tmp_path).stderr
