import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.profiles.rating import FIRST_RATING, Conditions, Rating, even_level, rated, weight_of
from fuzbai_app.play.profiles.store import Profiles, RatedGame
from fuzbai_app.play.seats.ladder import LADDER
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.runtime.errors import FuzbaiError

WIN, DRAW, LOSS = (RatedGame("level1", 600.0, goals, 2) for goals in (5, 2, 0))
WRITER = """
import sys, pathlib
from fuzbai_app.play.profiles.store import Profiles, RatedGame
profiles = Profiles(pathlib.Path(sys.argv[1]))
for _ in range(int(sys.argv[2])):
    profiles.add_game("Ana", RatedGame("level1", 600.0, 5, 2))
    print(flush=True)
"""


@pytest.fixture
def profiles(tmp_path):
    return Profiles(tmp_path / "profiles.sqlite")


def writer(profiles, games):
    """Prints a line for each game that it has stored."""
    return subprocess.Popen([sys.executable, "-c", WRITER, profiles.path, str(games)], stdout=subprocess.PIPE)


def assert_each_game_builds_on_the_last(games):
    for before, after in pairwise(games):
        assert after.rating == pytest.approx(rated(before.rating, 600.0, 3))


def test_a_name_keeps_its_record_and_drills_however_it_is_typed(profiles):
    assert not profiles.names()
    for name, result in (("Žiga", WIN), (" Z\u030cIGA ", WIN), ("žiga", DRAW), ("Žiga", LOSS), ("x'); --", LOSS)):
        profiles.add_game(name, result)
    profiles.add_round("žiga", "shooting", 4, 10)
    profiles.add_round("Žiga", "shooting", 9, 10, counts=False)
    assert profiles.records("Žiga") == {"level1": (2, 1, 1)}
    assert profiles.best("Žiga", "shooting") == 4
    assert len(profiles.names()) == 2


def test_results_that_join_another_names_are_rated_as_one_history(profiles):
    for name in ("Ana", "Player", "Ana", "Player"):
        profiles.add_game(name, WIN)
    profiles.add_round("Player", "shooting", 4, 10, log=Path("round.h5"))
    assert profiles.rename("player", "Ana") == [Path("round.h5")]
    assert (profiles.names(), profiles.best("Ana", "shooting")) == (["Ana"], 4)
    assert profiles.records("Ana") == {"level1": (4, 0, 0)}
    assert_each_game_builds_on_the_last(profiles.games("Ana"))


def test_a_rating_finds_a_planted_strength_on_elos_scale():
    chance, rating, later = random.Random(1), FIRST_RATING, []
    for game in range(1500):
        won = chance.random() < 1 / (1 + 10 ** ((1000 - 1200) / 400))
        rating = rated(rating, 1000.0, 1 if won else -1)
        if game > 100:
            later.append(rating.points)
    assert sum(later) / len(later) == pytest.approx(1200, abs=35)


def test_short_games_move_a_rating_less():
    whole = rated(FIRST_RATING, 600.0, 1).points - FIRST_RATING.points
    short = rated(FIRST_RATING, 600.0, 1, weight_of(Rules(goals=1))).points - FIRST_RATING.points
    assert short == pytest.approx(whole / 5)
    assert weight_of(Rules(seconds=600, goals=0)) == 1


def test_the_even_level_allows_for_speed_and_help():
    middle = Rating(LADDER[4].rating)
    assert even_level(FIRST_RATING, Conditions()) is LADDER[0]
    assert even_level(middle, Conditions()) is LADDER[4]
    assert even_level(middle, Conditions(speed=0.5)).rating > middle.points
    assert Conditions(assist=Assist.MUCH).advantage > 0 > Conditions(assist=Assist.NONE).advantage


def test_a_killed_writer_loses_no_game_that_it_had_stored(profiles):
    chance, stored = random.Random(2), 0
    for _ in range(6):
        with writer(profiles, 10**6) as process:
            process.stdout.readline()
            time.sleep(chance.uniform(0, 0.03))
            process.kill()
            confirmed = stored + 1 + len(process.stdout.readlines())
        stored = len(profiles.games("Ana"))
        assert stored in (confirmed, confirmed + 1)
    assert_each_game_builds_on_the_last(profiles.games("Ana"))


def test_two_writers_at_once_both_count(profiles):
    for process in [writer(profiles, 25), writer(profiles, 25)]:
        process.communicate()
        assert process.returncode == 0
    assert profiles.records("Ana") == {"level1": (50, 0, 0)}
    assert_each_game_builds_on_the_last(profiles.games("Ana"))


def test_a_file_of_version_1_opens(profiles):
    shutil.copy(Path(__file__).with_name("version1.sqlite"), profiles.path)
    assert profiles.records("Ana") == {"level1": (1, 0, 0)}
    assert profiles.rating("Ana").points == pytest.approx(686, abs=1)
    assert profiles.best("Ana", "shooting") == 4


@pytest.mark.parametrize("cause", ["not a database", "newer version 2"])
def test_a_file_that_cannot_be_used_is_named_and_left_as_it_is(profiles, cause):
    if cause == "not a database":
        profiles.path.write_text("Something else " * 20)
    else:
        with closing(sqlite3.connect(profiles.path)) as database:
            database.execute("PRAGMA user_version = 2")
    before = profiles.path.read_bytes()
    with pytest.raises(FuzbaiError, match=cause):
        profiles.add_game("Ana", WIN)
    assert profiles.path.read_bytes() == before
