"""Each rod's statistics, on situations that are staged in the twin."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.advice.following import stretches
from fuzbai_app.analysis.advice.results import RodStatistics
from fuzbai_app.analysis.advice.rod_events import RodEvents
from fuzbai_app.analysis.advice.rods import added, rod_statistics
from fuzbai_app.analysis.advice.wording import rod_rows
from fuzbai_app.analysis.chances.results import Chances, ShotChance
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.moves import find_moves
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.recording.reader import load_log
from tests.analysis.test_situations import staged
from tests.contacts import log_of
from tests.support import SAMPLE, frame


@pytest.mark.parametrize(
    ("y", "standing", "blocked", "let_through"),
    [
        (0.38, (), [0, 0], [1, 1]),
        (0.38, (7,), [1, 0], [0, 1]),
        (0.38, (6,), [0, 1], [0, 0]),
        (0.49, (), [0, 0], [0, 1]),
    ],
)
def test_a_shot_is_faced_by_the_rods_that_it_came_to(y, standing, blocked, let_through):
    analysis = staged((0.85, y), 5, standing, seconds=0.7)
    rods = rod_statistics(analysis, Team.BLUE)
    assert [rod.blocked for rod in rods] == [*blocked, 0, 0]
    assert [rod.let_through for rod in rods] == [*let_through, 0, 0]
    assert all(rod.shots_faced == rod.blocked + rod.let_through for rod in rods)
    assert [ball.through for ball in RodEvents(analysis).arrivals(FUZBAI.rods[6])] == [standing != (6,)]


@pytest.mark.parametrize(("receiver", "completed", "lost"), [(5, 1, 0), (4, 0, 1)])
def test_a_pass_is_tried_whoever_gets_it(receiver, completed, lost):
    analysis = staged((0.55, 0.35), 3, (receiver,), power=0.08)
    midfield = rod_statistics(analysis, Team.RED)[2]
    assert (midfield.passes_tried, midfield.passes_completed, midfield.lost) == (1, completed, lost)
    assert rod_statistics(analysis, Team.BLUE)[2].won == lost


def test_a_ball_that_rolls_back_is_neither_pass_nor_turnover():
    kick = Touch(1.0, 1.0, 3, 1, 0.55, 0.3, (0.0, 0.0), (1.0, 0.0))
    rolled_back = Touch(3.0, 3.0, 1, 1, 0.25, 0.3, (-0.3, 0.0), (0.1, 0.0))
    assert find_moves([kick, rolled_back], []) == []
    (move,) = find_moves([replace(kick, after=(-1.0, 0.0)), rolled_back], [])
    assert move.is_pass


def test_an_own_goal_belongs_to_its_rod():
    rods = rod_statistics(staged((0.21, 0.35), 1, back=True), Team.RED)
    assert [rod.own_goals for rod in rods] == [0, 1, 0, 0]


def test_a_dead_ball_has_no_heat_and_a_rolling_one_has():
    assert staged((0.605, 0.35), seconds=2).heat_weights().sum() == 0
    assert staged((0.3, 0.35, 0.5, 0), seconds=1).heat_weights().sum() == pytest.approx(1)


def test_the_rods_statistics_add_up_to_the_teams():
    analysis = Analysis(load_log(SAMPLE))
    chances = Chances(tuple(ShotChance(shot.time, shot.team, shot.rod, 0.25, False) for shot in analysis.shots))
    stats, (red, blue) = analysis.statistics(), (rod_statistics(analysis, team, chances) for team in Team)
    assert sum(rod.lost for rod in red) == sum(rod.won for rod in blue) == stats.turnovers[0]
    assert sum(rod.passes_completed for rod in blue) == stats.passes[1]
    assert sum(rod.chances_made for rod in red) == stats.shots[0] / 4
    assert 0 < sum(rod.chances_given for rod in red) <= stats.shots[1] / 4
    twice = added([red, (), red])[2]
    assert twice.lost == 2 * red[2].lost
    assert twice.reaction == pytest.approx(red[2].reaction)
    assert rod_statistics(Analysis(replace(analysis.log, table=Table.bare(1.2, 0.7))), Team.RED) == ()


def test_a_reaction_time_is_shown_once_five_were_timed():
    rods = [RodStatistics(role, reactions=count, reaction=0.25) for role, count in zip(Role, (4, 5), strict=False)]
    assert ["Reaction time", "–", "250 ms"] in rod_rows(rods)


def test_a_goalkeepers_lag_and_lean_are_recovered():
    keeper = FUZBAI.rods[0]

    def ball_y(time):
        return FUZBAI.middle + 0.05 * np.sin(3 * time)

    frames = [
        frame(time, (0.6, ball_y(time)), positions={0: keeper.position_for(ball_y(time - 0.2) + 0.02, 0.5)})
        for time in np.arange(0, 14.9, 0.02)
    ]
    (stretch,) = stretches(Analysis(log_of(frames)), keeper)
    assert stretch.lag == pytest.approx(0.2)
    assert stretch.lean == pytest.approx(0.02, abs=0.002)
    assert stretch.pace == pytest.approx(0.15, abs=0.01)
