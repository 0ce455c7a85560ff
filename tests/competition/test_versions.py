"""`competition-v1-mixed.sqlite` was written by the first release, and has each of its states, standings and notes.

The folder `competition-v2` was written by 61717fd, which also wrote `standings.json` and `games.txt` from it.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.competition import listings, organiser, store
from fuzbai_app.competition.model import CompetitionGame, GameEnd, GameState, Reason, TeamStatus
from fuzbai_app.competition.store import Store
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, copy_of, fuzbai

MIXED = FIXTURES / "competition-v1-mixed.sqlite"


def query(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


def test_every_word_of_version_1_keeps_its_meaning(tmp_path):
    with Store(copy_of(MIXED, tmp_path, store.FILE)) as kept:
        competition = kept.read()
    assert [team.standing for team in competition.teams.values()][-3:] == [
        TeamStatus.IN,
        TeamStatus.STRUCK,
        TeamStatus.RETIRED,
    ]
    games = {(game.red, game.blue): game for game in competition.games.values() if not game.tie}
    assert {pair: (game.state, game.counted, listings.state_text(game)) for pair, game in games.items()} == {
        (1, 2): (GameState.FINISHED, (5, 2), ""),
        (2, 1): (GameState.FINISHED, (1, 1), "finished: entered by hand"),
        (1, 3): (GameState.VOID, None, "void"),
        (3, 1): (GameState.FORCED, None, "to play, without waiting"),
        (2, 3): (GameState.PENDING, None, "to play"),
        (3, 2): (GameState.FAILED, None, "failed: The table's process stopped unexpectedly."),
        (1, 5): (GameState.FAILED, None, "failed: The agent a.py stopped."),
    }
    assert games[1, 2].log == "game.h5"
    assert games[1, 5].error.endswith("\nKeyError: 'x'")


@pytest.mark.parametrize("name", [MIXED.name, "competition-v1.sqlite"])
def test_version_1_is_rewritten_whole_by_its_first_change_and_by_nothing_else(tmp_path, name):
    path = copy_of(FIXTURES / name, tmp_path, store.FILE)
    with Store(path) as kept, Store(path) as onlooker:
        before = kept.read()
        with pytest.raises(FuzbaiError, match="no team named"):
            organiser.withdraw(kept, "nobody")
        assert path.read_bytes() == (FIXTURES / name).read_bytes()
        organiser.withdraw(kept, "A", undo=True)  # it is in already
        assert kept.read() == before
        assert onlooker.read() == before
    assert query(path, "PRAGMA user_version") == [(3,)]
    for (code,) in query(path, "SELECT tie || state || reason FROM games UNION SELECT standing FROM teams"):
        assert code.isidentifier()
        assert code.islower()


def test_a_read_only_version_1_opens_whole_and_refuses_changes(tmp_path, monkeypatch):
    path, connect = copy_of(MIXED, tmp_path, store.FILE), sqlite3.connect
    with Store(path) as kept:
        whole = kept.read()

    def read_only(name, **options):
        """A file's mode doesn't bind root, who may be running the tests."""
        return connect(f"{path.as_uri()}?mode=ro", uri=True, **options) if name == path else connect(name, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    with Store(path) as kept:
        with pytest.raises(FuzbaiError, match="readonly"):
            organiser.withdraw(kept, "A")
        assert kept.read() == whole
    assert path.read_bytes() == MIXED.read_bytes()


def test_a_version_2_folder_opens_with_its_results_logs_and_parameters(tmp_path):
    folder = shutil.copytree(FIXTURES / "competition-v2", tmp_path / "cup")
    standings = json.loads(fuzbai("competition", "standings", folder, "--json").stdout)
    assert standings == json.loads((folder / "standings.json").read_text(encoding="utf-8"))
    games = fuzbai("competition", "games", folder).stdout
    assert games.split() == (folder / "games.txt").read_text(encoding="utf-8").split()
    with Store(folder) as kept:
        competition = kept.read()
    assert Params.from_toml(competition.format.params).cameras.delay == 0.05
    assert [(team.name, team.agent, team.port) for team in competition.teams.values()] == [
        ("Žoga", "pro", None),
        ("B", "idle", None),
        ("Broken", "broken.py", None),
        ("Net", "remote", 23999),
    ]
    played = [game for game in competition.games.values() if game.log]
    assert len(played) == 2
    for game in played:
        log = load_log(kept.logs / game.log)
        assert (log.header.names, log.score) == (competition.names(game), game.score)
        assert len(log.frames.time) > 0


@pytest.mark.parametrize(("score", "counted"), [((4, 0), (0, 5)), ((1, 9), (0, 9))])
def test_a_forfeit_is_kept_and_never_better_than_the_score_was(tmp_path, score, counted):
    with Store(copy_of(MIXED, tmp_path, store.FILE)) as kept:
        organiser.enter_result(kept, CompetitionGame(5, 1), GameEnd(score, None, Reason.ERROR, "\x1b[2J", Team.RED))
    with Store(tmp_path) as kept:
        (game,) = kept.read().forfeits(5)
    assert game.counted == counted
    assert listings.state_text(game).isprintable()
