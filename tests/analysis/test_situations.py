"""Each statistic on a situation that is staged in the twin, so that its answer is known."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Command, Simulator, Team
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import UNAVAILABLE, as_json, team_rows
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.recording.reader import load_log
from tests.analysis.written import player_totals
from tests.contacts import agreement, log_of
from tests.support import ROOT, SAMPLE, lift_rods


def staged(ball, kicker=None, standing=(), power=1.0, back=False, seconds=1.5):
    """All rods are lifted but those standing in the ball's line. The kicker swings after 0.1 s."""
    referee = Referee(Rules(), FUZBAI)
    referee.start()
    with Simulator() as sim:
        lift_rods(sim)
        for index in standing:
            sim.place_rod(index, FUZBAI.rods[index].position_for(ball[1], 0.5), 0)
        if kicker is not None:
            position = FUZBAI.rods[kicker].position_for(ball[1], 0.5)
            sim.place_rod(kicker, position, -1.2 if back else 1.2)
        sim.place_ball(*ball)
        frames = []
        for tick in range(round(seconds * 100) + 1):
            frames.append(sim.state())
            referee.watch(frames[-1])
            if tick == 10 and kicker is not None:
                sim.command(Team.RED, [Command(FUZBAI.rods[kicker].role, position, 1.5 if back else -1.5, 1, power)])
            sim.step()
    return Analysis(log_of(frames, events=tuple(referee.events)))


@pytest.mark.parametrize(
    ("y", "standing", "outcome", "saves"),
    [(0.38, (), "goal", 0), (0.38, (7,), "saved", 1), (0.38, (6,), "blocked", 0), (0.49, (), "wide", 0)],
)
def test_each_way_that_a_shot_ends(y, standing, outcome, saves):
    analysis = staged((0.85, y), 5, standing, seconds=0.7)
    (shot,) = analysis.shots
    assert (shot.team, shot.rod, shot.outcome) == (Team.RED, 5, outcome)
    assert shot.crossing == pytest.approx(y, abs=0.01)
    assert 5 < shot.touch.speed < 7
    stats = analysis.statistics()
    assert (stats.shots, stats.saves, stats.score) == ((1, 0), (0, saves), (int(outcome == "goal"), 0))


def test_a_kick_far_from_the_goals_line_is_no_shot():
    assert staged((0.85, 0.1), 5).statistics().shots == (0, 0)


def test_goals_are_explained():
    shot, own = staged((0.85, 0.35), 5), staged((0.21, 0.35), 1, back=True)
    assert goal_story(shot, shot.goals[0]).startswith("Attack shot at ")
    assert goal_story(own, own.goals[0]) == "Own goal by the red defence"
    assert own.statistics().shots == (0, 0)
    assert own.statistics().own_goals == (1, 0)


@pytest.mark.parametrize(("receiver", "passes", "turnovers"), [(5, (1, 0), (0, 0)), (4, (0, 0), (1, 0))])
def test_a_soft_ball_is_a_pass_or_a_turnover_by_who_gets_it(receiver, passes, turnovers):
    analysis = staged((0.55, 0.35), 3, (receiver,), power=0.08)
    stats = analysis.statistics()
    assert (stats.passes, stats.turnovers, stats.shots) == (passes, turnovers, (0, 0))
    assert [touch.rod for touch in analysis.touches] == [3, receiver]


def test_possession_is_time_in_reach_and_a_range_counts_only_itself():
    analysis = staged((0.455, 0.35, 0.3, 0), seconds=2.4)
    x = analysis.log.frames.ball_position[1:, 0]
    expected = [np.sum(abs(x - rod.x) <= 0.062) / 100 for rod in FUZBAI.rods]
    stats = analysis.statistics()
    assert stats.seconds_by_rod == pytest.approx(expected, abs=0.011)
    assert stats.possession[0] == pytest.approx((expected[3] + expected[5]) / sum(expected), abs=0.01)
    assert (stats.duration, stats.all_touches) == (2.4, 0)
    assert analysis.statistics((0.1, 0.4)).possession == (1, 0)


def test_fouls_and_dead_balls_come_from_the_referee_and_stop_the_clock():
    dead, held = staged((0.605, 0.35), seconds=4).statistics(), staged((0.68, 0.3), seconds=11).statistics()
    assert (dead.dead_balls, dead.possession, dead.duration) == (1, None, 3)
    assert (held.fouls, held.dead_balls) == ((0, 1), 0)


def test_a_track_without_rods_tells_what_it_can_and_no_more():
    full = staged((0.85, 0.38), 5).log
    unknown = np.full_like(full.frames.rod_angle, np.nan)
    track = replace(full, frames=replace(full.frames, rod_angle=unknown, rod_position=unknown), events=None)
    report = as_json(Analysis(track))
    assert (report["score"], report["fouls"], report["shots"]) == (None, None, {"red": 1, "blue": 0})
    other = Analysis(replace(track, table=Table.bare(1.17, 0.631))).statistics()
    assert other.all_touches == 1
    assert {cell for row in team_rows(other) for cell in row[1:]} == {UNAVAILABLE}


def test_totals_follow_a_player_across_colours():
    logs = [load_log(path) for path in (SAMPLE, ROOT / "logs" / "pro-club.h5")]
    header, *rows = player_totals([Analysis(log) for log in logs])
    pro = dict(zip(header, next(row for row in rows if row[0] == "pro"), strict=True))
    assert (pro["Games"], int(pro["Goals"])) == ("2", logs[0].score[1] + logs[1].score[0])


def test_touches_from_noisy_cameras_agree_with_bullets_contacts():
    found, correct, count = agreement(("pro", "club"), range(2), 45)
    assert count > 100
    assert min(found, correct) >= 0.9
