"""A recording is cut into games, and each game's numbers belong to the people who played it."""

import json
from dataclasses import replace

import h5py
import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.advice.progress import progress_of
from fuzbai_app.analysis.coaching import Count
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import coaching_totals, result_of, totals_of
from fuzbai_app.controllers.review.opening import read_logs
from fuzbai_app.importing.splitting import find_games
from fuzbai_app.recording.cuts import Cuts
from fuzbai_app.recording.games import games_of, load_game
from fuzbai_app.recording.library import rename_players, save_games
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.errors import FuzbaiError
from tests.importing.recordings import RATE, log_of, recording, track_of
from tests.support import fuzbai

MATCH = "RBR 12 rbrrrr 12 bbr 30 bbrb 12 rrrrr"


def scores(log, goals=None):
    return [game.score for game in games_of(replace(log, games=find_games(log, goals)))]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (MATCH, [(5, 1), (2, 5), (5, 0)]),  # the time-out is longer than a change of ends
        ("rrb 15 rbrrrr 15 bbbbb", [(5, 1), (0, 5)]),  # a warm-up with serves
        ("rbrrr? 15 bb?bbb 15 rrrrr", [(4, 1), (0, 5), (5, 0)]),  # goals are missed, one of them a game's last
        ("rb?rrr 15 r?rrr 15 rrr?r", [(4, 1), (4, 0), (4, 0)]),  # or one in every game
        ("rbrbrbrbrbrr 15 bbbbb", [(7, 5), (0, 5)]),  # won by two
        ("rrrrr 30 brr 15 bbbbbbb 15 rrbrrrrr", [(7, 1), (0, 7), (7, 1)]),  # a time-out at 5:0, in games to 7
        ("rrrrr 15 bbbbb 15 rb", [(5, 0), (0, 5), (1, 1)]),  # the recording stops early
        ("rb 200 rrb", [(1, 1), (2, 1)]),
    ],
)
def test_games_are_found(script, expected):
    assert scores(recording(script)) == expected


@pytest.mark.parametrize(
    "script", ["r", "rb 30 r", "r 30 rbrrr", "rbbb 30 bbbrrbbbb", "rbrr 30 br 30 r", "rbrrrrbbrrbrbrrrbr", "??"]
)
def test_one_game_stays_whole(script):
    assert find_games(recording(script)) == ()


def test_games_without_a_pause_are_cut_by_the_winning_score():
    assert scores(recording("rbrrbbbrrr", wait=1.0), goals=3) == [(3, 1), (0, 3), (3, 0)]


def test_a_ball_that_lies_through_a_time_out_is_nobodys():
    place = track_of("r")
    held = round(3.5 * RATE)
    waited = log_of(np.vstack([place[:held], np.tile(place[held], (30 * RATE, 1)), place[held:]]))
    assert waited.score == (1, 0)
    assert Analysis(waited).statistics().seconds_by_rod.sum() < 4


@pytest.fixture
def path(tmp_path):
    log = recording(MATCH)
    save_log(replace(log, games=find_games(log)), tmp_path / "match.h5")
    rename_players(tmp_path / "match.h5", "Ana+Bo", "Cy+Di")
    return tmp_path / "match.h5"


def sides(cuts):
    return [f"{game.red} {game.blue}" for game in cuts.games]


def test_names_follow_the_ends_through_every_change(path):
    cuts = Cuts.of(load_log(path))
    first, second = "Ana+Bo Cy+Di", "Cy+Di Ana+Bo"
    assert sides(cuts) == sides(cuts.joined(1).cut(70)) == [first, second, first]
    assert sides(cuts.cut(0)) == [first, second, first, second]
    assert cuts.cut(0).dropped(1) == cuts
    stayed = cuts.named(2, "Bo+Ana", "Cy+Di")
    assert sides(stayed) == [first, "Bo+Ana Cy+Di", "Cy+Di Bo+Ana"]
    save_games(path, stayed.games)
    rename_players(path, "Eva+Bo", "Cy+Di")
    assert sides(Cuts.of(load_log(path))) == ["Eva+Bo Cy+Di", "Bo+Eva Cy+Di", "Cy+Di Bo+Eva"]


def test_a_moved_cut_pushes_its_neighbour_and_never_swallows_it(path):
    cuts = Cuts.of(load_log(path))
    moved = cuts.moved(1, end=cuts.games[1].start + 5)
    assert moved.games[0].end == moved.games[1].start == cuts.games[1].start + 5
    for change in (lambda: cuts.moved(1, end=1e6), lambda: cuts.joined(3), lambda: cuts.swapped(Team.RED, 2)):
        with pytest.raises(FuzbaiError):
            change()


def test_numbers_belong_to_a_person_who_changes_ends_and_position(path):
    cuts = Cuts.of(load_log(path))
    third_goal = [goal.time for goal in Analysis(games_of(load_log(path))[2]).goals][2]
    save_games(path, cuts.games, cuts.swapped(Team.RED, third_goal + 1).swaps)
    results = [result_of(Analysis(game)) for game in games_of(load_log(path))]
    header, *rows = totals_of(results)
    won_and_shots = {row[0]: (row[header.index("Won")], row[header.index("Shots")]) for row in rows}
    assert won_and_shots == {"Ana": ("3", "2"), "Bo": ("3", "13"), "Cy": ("0", "0"), "Di": ("0", "3")}
    goals = {name: counts[Count.GOALS] for name, counts in coaching_totals(results).items()}
    assert goals == {"Ana": 2, "Bo": 13, "Cy": 0, "Di": 3}

    page = progress_of("Ana", [path])
    assert [(game.team, game.score) for game in page.games] == [(0, (5, 1)), (1, (5, 2)), (0, (5, 0))]
    assert [moment.time > third_goal for moment in page.coaching[Count.GOALS]] == [True, True]
    assert sum(rod.goals for rod in page.rods) == 2


def test_review_reads_the_game_at_a_time_or_compares_them_all(path, tmp_path):
    assert read_logs([path], lambda _: None, time=100).analyses[0].log.score == (2, 5)
    save_log(recording("bb"), tmp_path / "other.h5")
    opened = read_logs([path, tmp_path / "other.h5"], lambda _: None)
    assert [load_game(address).score for address in opened.results] == [(5, 1), (2, 5), (5, 0), (0, 2)]


def test_the_command_changes_the_cuts_and_the_report_follows(path):
    run = fuzbai("games", path, "--join", "2", "--game", "2", "--red", "Eva", "--swap", "blue@1:40", "--json")
    listed = [(game["red"], game["score"], len(game["swaps"])) for game in json.loads(run.stdout)]
    assert listed == [("Ana+Bo", [5, 1], 0), ("Eva", [7, 5], 1)]
    before, refused = path.read_bytes(), fuzbai("games", path, "--drop", "1", "--cut", "soon")
    assert (refused.returncode, path.read_bytes()) == (2, before)
    reports = json.loads(fuzbai("report", path, "--json").stdout)
    assert [(one["game"], one["score"]) for one in reports] == [(1, [5, 1]), (2, [7, 5])]
    assert [goal["player"] for goal in reports[1]["goal_list"] if goal["team"] == "blue"] == ["Bo"] * 2 + ["Ana"] * 3


def test_games_that_overlap_are_refused(path):
    with h5py.File(path, "r+") as file:
        file["games/end"][0] = 1e4
    with pytest.raises(FuzbaiError, match="overlap"):
        load_log(path)
