import numpy as np
import pytest

from fuzbai_app import Frame, Team, load_table
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import Call, tally
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.calls import infer_calls
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.trace import import_trace
from fuzbai_app.play.live.referee import LiveReferee
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log

TABLES = ("fuzbai", "three-keeper", "compact")


def simulated(name, seed, folder, seconds=40):
    rules = Rules(RuleSet.QUALIFICATION, seconds, 0)
    setup = Setup((Seat("pro"), Seat("blitz")), rules, seed=seed, record=folder, table=load_table(name))
    return load_log(play_game(setup).log)


def tracked(log, path, fps, sees_goals, seed=0):
    """As a camera would: with 1 mm of noise, and the ball lost for 20 to 120 ms about once a second."""
    random, time = np.random.default_rng(seed), np.arange(log.start, log.end, 1 / fps)
    place = np.column_stack([np.interp(time, log.frames.time, along) for along in log.frames.ball_position[:, :2].T])
    if not sees_goals:
        place[(place[:, 0] < 0) | (place[:, 0] > log.table.length)] = np.nan
    for start in random.uniform(0, log.end, int(log.end)):
        place[(time > start) & (time < start + random.uniform(0.02, 0.12))] = np.nan
    place += random.normal(0, 0.001, place.shape)
    np.savetxt(path, np.column_stack([time, place]), "%.4f", ",", header="t (s),x (m),y (m)", comments="")
    return import_trace(path, CsvOptions(table=log.table))


def goals(log):
    return [(event.team, event.time - log.start) for event in log.events if event.call is Call.GOAL]


@pytest.fixture(scope="module", params=TABLES)
def game(request, tmp_path_factory):
    return simulated(request.param, 1, tmp_path_factory.mktemp("game"))


@pytest.mark.parametrize("sees_goals", [True, False])
@pytest.mark.parametrize("fps", [30, 60, 100])
def test_a_tracked_game_has_the_referees_goals(game, tmp_path, fps, sees_goals):
    imported = tracked(game, tmp_path / "t.csv", fps, sees_goals)
    called, true = goals(imported.log), goals(game)
    assert len(true) > 1
    assert [team for team, _ in called] == [team for team, _ in true]
    assert [time for _, time in called] == pytest.approx([time for _, time in true], abs=0.3)
    assert "inferred" in imported.account.lines[1]

    stats, truth = Analysis(imported.log).statistics(), Analysis(game).statistics()
    assert stats.duration == pytest.approx(truth.duration, rel=0.05)
    assert stats.possession == pytest.approx(truth.possession, abs=0.05)
    assert sum(stats.shots) > 0
    assert not stats.abandoned
    assert stats.fouls is None and stats.dead_balls is None


def path_of(legs):
    """Each leg is its seconds and, unless the ball is unseen, the places at which it starts and ends."""
    parts = [np.linspace(*(ends or [(np.nan, np.nan)] * 2), round(seconds * 60), False) for seconds, *ends in legs]
    return np.vstack(parts)


def calls(*legs):
    place = path_of(legs)
    jumps = np.r_[False, np.hypot(*np.diff(place, axis=0).T) > 0.3]
    return infer_calls(np.arange(len(place)) / 60, place, jumps, FUZBAI)


SHOT = (0.3, (0.8, 0.35), (1.21, 0.35))
SERVE = (1, (0.6, 0.08), (0.7, 0.3))


@pytest.mark.parametrize(
    "after",
    [
        [(0.05, (1.21, 0.35), (1.26, 0.35)), (2, (1.26, 0.35), (1.26, 0.35))],
        [(2,), SERVE],
        [SERVE],
        [(2,)],
        [],
        [(5,), (1, (0.95, 0.3), (0.9, 0.3))],
    ],
    ids=["stays in", "served", "served, with the gap left out", "gone", "the track ends", "given to the defence"],
)
def test_a_goal(after):
    assert tally(calls(SHOT, *after)) == (1, 0)


@pytest.mark.parametrize(
    "legs",
    [
        [(0.3, (0.8, 0.5), (1.19, 0.5)), (1, (1.19, 0.5), (0.7, 0.5))],
        [(0.3, (0.8, 0.5), (1.19, 0.5)), (2,), SERVE],
        [SHOT, (2,), (1, (1.15, 0.35), (0.8, 0.3))],
        [SHOT, (0.2,), (0.2, (0.7, 0.35), (0.2, 0.35))],
        [SHOT, (0.05, (1.21, 0.35), (1.28, 0.35)), (0.5, (1.28, 0.35), (0.9, 0.35))],
        [(1, (0.5, 0.35), (0.8, 0.35)), (2,), SERVE],
    ],
    ids=["off the end wall", "lost beside the goal", "hidden by the keeper", "a hidden rebound", "in and out", "lost"],
)
def test_no_goal(legs):
    assert tally(calls(*legs)) == (0, 0)


def test_play_begins_when_the_ball_is_first_seen_and_stops_while_it_is_long_gone():
    events = calls((2,), SERVE, (5,), (0.3, (0.4, 0.35), (0.0, 0.35)), (1,))
    assert [event.call for event in events] == [Call.START, Call.SERVE, Call.OUT, Call.SERVE, Call.GOAL]
    assert events[-1].team is Team.BLUE


@pytest.mark.parametrize(
    ("legs", "score"),
    [
        ([SHOT, (0.05, (1.21, 0.35), (1.26, 0.35)), (2, (1.26, 0.35), (1.26, 0.35))], (1, 0)),
        ([SHOT, (2,), SERVE], (1, 0)),
        ([SHOT, SERVE], (1, 0)),
        ([(0.3, (0.7, 0.35), (0.2, 0.35)), (1,), SERVE], (0, 1)),
        ([(0.3, (0.6, 0.35), (1.12, 0.35)), (5,)], (1, 0)),
        ([(0.3, (0.6, 0.35), (1.12, 0.35)), (2,), (1, (1.1, 0.35), (0.8, 0.3))], (0, 0)),
        ([(0.3, (0.8, 0.5), (1.19, 0.5)), (2,), SERVE], (0, 0)),
        ([SHOT, (0.2,), (0.2, (0.7, 0.35), (0.2, 0.35))], (0, 0)),
        ([(0.05, (0.1, 0.35), (0.7, 0.35)), (1, (0.7, 0.35), (0.7, 0.35))], (0, 0)),
    ],
    ids=["in", "served", "served at once", "lost early", "long gone", "saved", "wide", "hidden rebound", "blocked"],
)
def test_an_import_and_the_live_table_call_the_same_goals(legs, score):
    place, referee = path_of(legs), LiveReferee(FUZBAI)
    steps = np.diff(place, axis=0, append=np.nan) * 60
    steps[np.hypot(*steps.T) > 15] = np.nan
    velocity = np.where(np.isnan(steps), np.roll(steps, 1, axis=0), steps)
    for row in range(len(place)):
        ball = np.r_[place[row], FUZBAI.ball_radius], np.r_[velocity[row], 0.0]
        referee.watch(Frame(row / 60, *ball, np.full(8, 0.5), np.zeros(8)))
    assert referee.score == tally(calls(*legs)) == score
