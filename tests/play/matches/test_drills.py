import json

import numpy as np
import pytest

from fuzbai_app import load_table
from fuzbai_app.analysis.findings import findings, goal_story
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import totals_title
from fuzbai_app.controllers.play.coached import served_ball
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.drills.catalogue import DRILLS, LEVELS, drill_named
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log
from tests.analysis.written import player_totals
from tests.support import fuzbai

IDLE = Seat("idle"), Seat("club")
FIRST_RELEASE = {
    "goalkeeping": (0.703546, 0.530185, -3.67931, -1.221448),
    "shooting": (0.838032, 0.530185, -0.014234, 0.134595),
    "passing": (0.538032, 0.530185, -0.014234, 0.134595),
}


@pytest.mark.parametrize(("name", "ball"), FIRST_RELEASE.items())
def test_the_standard_situations_are_the_first_releases(name, ball):
    assert DRILLS[name].serve(FUZBAI, np.random.default_rng(1)) == pytest.approx(ball, abs=1e-6)


@pytest.mark.parametrize("table", ["fuzbai", "compact"])
@pytest.mark.parametrize("level", [LEVELS[0], LEVELS[-1]])
def test_a_goalkeeper_who_stands_still_saves_next_to_nothing(table, level):
    training = DrillTask(drill_named("goalkeeping", level), attempts=10)
    assert play_game(Setup(IDLE, task=training, table=load_table(table))).score[Team.RED] <= 1


def test_a_drills_log_has_its_hints_and_counts_in_no_total(tmp_path):
    drill = drill_named("goalkeeping", 2)
    played = play_game(Setup(IDLE, seed=7, record=tmp_path, task=DrillTask(drill, attempts=3, coached=True)))
    game = play_game(Setup(IDLE, Rules(seconds=1), record=tmp_path))
    analysis, other = Analysis(load_log(played.log)), Analysis(load_log(game.log))
    assert analysis.log.header.drill == "goalkeeping/2"
    assert goal_story(analysis, analysis.goals[0]).startswith("Conceded. You stood still")
    assert not findings(analysis)
    assert player_totals([analysis, other]) == player_totals([other])
    assert totals_title([analysis.statistics(), other.statistics()]) == "Totals over 1 game, leaving out 1 drill"

    frames = analysis.log.frames
    for number, serve in enumerate(analysis.calls(Call.SERVE)):  # the cue shows where the ball really comes from
        cued = served_ball(drill, FUZBAI, 7, number)
        assert frames[frames.index_at(serve.time)].ball_position[:2] == pytest.approx(cued[:2], abs=0.03)


def test_the_command_takes_a_level():
    scored = fuzbai("drill", "idle", "--drill", "goalkeeping", "--level", 1, "--attempts", 10, "--json")
    assert json.loads(scored.stdout)["goalkeeping"]["successes"] == 0
    refused = fuzbai("drill", "idle", "--level", 6)
    assert refused.returncode == 2
    assert "from 1 to 5" in refused.stderr
