"""Release 0.1.0 wrote both fixtures. Its settings have no field left at its default."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from fuzbai_app.controllers.old_settings import migrate
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.play.profiles.store import Profiles
from tests.support import FIXTURES

SETTINGS, PROFILES = FIXTURES / "settings-v1-whole.json", FIXTURES / "profiles-v1.sqlite"


@pytest.fixture(autouse=True)
def stored_settings(home):
    home.mkdir()
    shutil.copy(SETTINGS, Settings.path())


def migrated():
    settings, damage = Settings.load()
    assert damage == ""
    migrate(settings, Profiles())
    return settings


def test_settings_keep_every_value_and_their_drill_results_move_to_the_profiles_once():
    stored = json.loads(SETTINGS.read_text(encoding="utf-8"))
    assert stored.pop("drill_bests") == {"Žan": {"shooting": 7}}
    migrated()  # by a window that was killed before it saved
    assert migrated().model_dump(mode="json").items() >= stored.items()
    assert not migrated().model_extra
    assert [(each.drill, each.score) for each in Profiles().rounds("Žan")] == [("shooting", 7)]


def test_drill_results_stay_in_the_settings_while_the_profiles_cannot_be_written():
    Profiles().path.write_text("Something else " * 20)
    migrated().save()
    Profiles().path.unlink()
    migrated()
    assert Profiles().best("Žan", "shooting") == 7


def test_profiles_open_with_every_value():
    profiles = Profiles()
    shutil.copy(PROFILES, profiles.path)
    with closing(sqlite3.connect(profiles.path)) as database:
        games, rounds = (database.execute(f"SELECT * FROM {table}").fetchall() for table in ("games", "rounds"))
    assert (len(games), len(rounds), sorted(profiles.names())) == (3, 2, ["Ana", "Žan"])
    read = [(name, game.when, *game.result, *game.rating) for name in ("Ana", "Žan") for game in profiles.games(name)]
    assert read == [row[1:] for row in games]
    assert profiles.rounds("Ana") == [row[2:] for row in rounds]
