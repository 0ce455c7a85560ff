import contextlib
import json
import subprocess
import sys

import psutil
import pytest

from fuzbai_app.competition import organiser
from fuzbai_app.competition.bracket import Bracket
from fuzbai_app.competition.hall import Hall
from fuzbai_app.competition.model import State
from fuzbai_app.competition.store import Store
from fuzbai_app.competition.tables import numbered_games
from fuzbai_app.recording.reader import load_log
from tests.agents.test_files import agent_file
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
def hall_of():
    with contextlib.ExitStack() as stack:

        def opened(kept):
            hall = stack.enter_context(contextlib.closing(Hall(stack.enter_context(kept), "127.0.0.1", print)))
            hall.gateway.open(kept.read().teams.values())
            hall.going = True
            return hall, lambda condition: until(lambda: (hall.update(), condition())[1], 60)

        yield opened


def test_a_crashed_agent_or_table_costs_only_its_game(tmp_path, hall_of):
    agent = agent_file(tmp_path, "if not os.path.exists('ran'): open('ran', 'w'); 1 / 0")
    kept = new(tmp_path, f"File={agent}", "B=idle", seconds=5)
    hall, run = hall_of(kept)
    run(lambda: kept.read().qualification[0].state is State.FAILED and hall.running)
    psutil.Process(hall._links[0].pid).kill()
    run(lambda: not hall.running)
    first, second = kept.read().qualification
    assert "ZeroDivisionError" in first.note and "stopped unexpectedly" in second.note
    for game in (first, second):
        organiser.replay(kept, game)
    assert run(lambda: len(finished(kept)) == 2)


def test_a_game_waits_for_a_missing_team_and_obeys_the_organiser(tmp_path, hall_of):
    (port,) = free_ports(1)
    kept = new(tmp_path, f"Away=remote:{port}", "B=idle", seconds=60)
    hall, run = hall_of(kept)
    assert run(lambda: len(hall.missing) == 2) and not hall.running
    game = kept.read().qualification[0]
    organiser.start_now(kept, game)
    run(lambda: hall.running and hall.running[0].snapshot)
    hall.pause(True)
    run(lambda: hall.running[0].snapshot.board.mode == "paused")
    caller = Caller(port)
    assert caller.get("/Competition")["playerName"] == "B"
    organiser.void(kept, game)
    assert run(lambda: not hall.running and caller.call("GET", "/State")[0] == 503)
    with kept.sole_runner():
        assert "already being run" in fuzbai("competition", "run", tmp_path).stderr
