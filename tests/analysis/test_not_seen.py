"""Nothing is claimed about a time in which the ball was not seen."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.advice.games import advice_for
from fuzbai_app.analysis.advice.measures import take_samples
from fuzbai_app.analysis.advice.progress import progress_of
from fuzbai_app.analysis.advice.wording import headline
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.analysis.possession import NOBODY
from fuzbai_app.analysis.summary import as_json, team_rows
from fuzbai_app.analysis.uncertain import uncertain_moments
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.present.reports.match_report import match_report
from fuzbai_app.present.review.story import story_html
from fuzbai_app.recording.log import Frames, Video
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from tests.analysis.written import written
from tests.support import SAMPLE

# Red's midfield passes at 1 s, and its attack stops the ball and scores with it at 3 s.
PASS = (0, 0.53, 0.3), (1, 0.53, 0.3), (1.3, 0.83, 0.33)
GOAL = *PASS, (3, 0.83, 0.33), (3.1, 1.25, 0.35), (4, 1.25, 0.35)


def story(log):
    analysis = Analysis(log)
    (goal,) = analysis.goals
    return goal_story(analysis, goal)


def test_a_goal_that_was_seen_is_told_in_full():
    report = as_json(Analysis(written(*GOAL)))
    (goal,), (shot,) = report["goal_list"], report["shot_list"]
    assert goal["story"] == "Attack shot at 4.2 m/s, fed by the midfield"
    assert (goal["seen"], goal["rod"], goal["speed"], goal["chance"]) == (True, 5, shot["speed"], shot["chance"])
    assert (report["uncertain"], report["share_seen"]) == ([], 1)


@pytest.mark.parametrize("rows_left_out", [False, True])
@pytest.mark.parametrize("hidden", [(2.2, 3.2), (2.05, 3.05), (2.97, 3.04)])
def test_a_hidden_kick_has_no_shot_or_scorer(hidden, rows_left_out):
    analysis = Analysis(written(*GOAL, hidden=hidden, rows_left_out=rows_left_out))
    report = as_json(analysis)
    (goal,) = report["goal_list"]
    assert (report["score"], report["shot_list"], goal["story"]) == ((1, 0), [], "The shot was not seen")
    assert [goal[key] for key in ("rod", "speed", "chance", "deflected_by")] == [None] * 4
    assert {"time": goal["time"], "reason": "The shot of this goal for red was not seen."} in report["uncertain"]
    assert analysis.statistics((hidden[0] + 0.011, hidden[1])).seconds_by_rod.sum() <= 0.011
    assert ("Fastest shot", "not seen", "not seen") in team_rows(analysis.statistics())


def test_a_ball_that_rolls_on_under_a_rod_hides_nothing():
    assert story(written(*GOAL, hidden=(1.1, 1.2))) == "Attack shot at 4.2 m/s, fed by the midfield"


def test_a_ball_that_speeds_away_from_under_a_foot_was_kicked_by_it():
    assert story(written(*GOAL, hidden=(2.955, 3.005))) == "Attack shot at 4.2 m/s"


def test_a_pass_is_not_claimed_across_a_gap():
    log = written(*GOAL, hidden=(1.1, 1.7))
    assert story(log) == "Attack shot at 4.2 m/s"
    assert Analysis(log).moves == []


@pytest.mark.parametrize(("x", "ending"), [(0.6, ", straight from the serve"), (0.8, "")])
def test_a_ball_that_turns_up_is_a_serve_only_at_the_halfway_line(x, ending):
    log = written((0, x, 0.33), (1, x, 0.33), (3, 0.83, 0.33), *GOAL[-2:], hidden=(-1, 1))
    assert story(log) == f"Attack shot at 4.2 m/s{ending}"


def test_a_shot_that_is_lost_has_no_outcome():
    report = as_json(Analysis(written(*PASS, (3, 0.83, 0.33), (3.1, 1, 0.33), (5, 0.9, 0.2), hidden=(3.06, 3.8))))
    (shot,) = report["shot_list"]
    assert (shot["rod"], shot["outcome"], shot["crossing"]) == (5, None, None)
    assert shot["speed"] == pytest.approx(1.7, abs=0.01)
    assert report["rods"]["blue"]["defence"]["shots_faced"] == 0
    assert [moment["time"] for moment in report["uncertain"]] == pytest.approx([3.0, 3.06], abs=0.011)


def test_a_shot_that_is_lost_as_it_leaves_the_foot_has_no_speed_or_chance():
    report = as_json(Analysis(written(*GOAL[:-1], (5, 0.9, 0.2), hidden=(3.015, 4.5))))
    (shot,) = report["shot_list"]
    assert (shot["rod"], shot["speed"], shot["chance"]) == (5, None, None)
    assert "leave out the shots that were not seen" in report["expected_goals_assume"]


def test_a_goal_that_the_user_adds_has_no_invented_shot():
    log = written(*PASS, (3, 0.83, 0.33))
    analysis = Analysis(replace(log, events=(Event(2.5, Call.GOAL, "Marked by the user", Team.RED),)))
    assert (analysis.shots, analysis.goals[0].kick, analysis.goals[0].seen) == ([], None, False)


def test_a_side_that_never_touched_the_ball_has_no_possession():
    assert Analysis(written(*GOAL)).statistics().possession == (1, 0)  # though it rolls past three of blue's rods


@pytest.mark.parametrize(("y", "ending"), [(0.33, ""), (0.41, ", in off the blue defence")])
def test_in_a_video_only_a_turn_shows_a_deflection(y, ending):
    log = written((0, 0.83, 0.33), (1, 0.83, 0.33), (1.05, 0.98, 0.33), (1.22, 1.25, y), (2, 1.25, y))
    video = Video(log.frames.time, np.zeros((len(log.frames), 2)), np.zeros((4, 2)))
    assert story(replace(log, video=video)) == f"Attack shot at 3.0 m/s{ending}"


def test_advice_progress_and_reports_say_how_much_was_seen(qtbot, tmp_path):
    save_log(log := written(*GOAL, hidden=(1.5, 2.5)), tmp_path / "game.h5")
    analysis, words = Analysis(log), "The ball was seen in 71% of the play, and not seen for 1.0 s."
    match_report(analysis).save(tmp_path / "report.html")
    assert words in advice_for([analysis])[0].basis
    assert words in headline(progress_of("red", [tmp_path / "game.h5"]))
    for page in (story_html(analysis, WHOLE), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert words in page
        assert "The ball was not seen for 1.0 s." in page


def test_a_simulated_game_is_seen_whole():
    analysis = Analysis(load_log(SAMPLE))
    assert (analysis.sight.gaps, uncertain_moments(analysis)) == ([], [])
    assert analysis.in_sight().seen == analysis.statistics().duration


@pytest.mark.parametrize("source", ["simulator", "live", "import"])
def test_a_second_cut_out_before_each_goal_of_a_game(source):
    whole = Analysis(load_log(SAMPLE))
    log, cuts = whole.log, [(goal.kick.time - 0.95, goal.kick.time + 0.05) for goal in whole.goals if goal.kick]
    kept = ~np.any([(log.frames.time > start) & (log.frames.time < end) for start, end in cuts], axis=0)
    frames = Frames(*(getattr(log.frames, name)[kept] for name in Frames.__dataclass_fields__))
    cut = Analysis(replace(log, frames=frames, header=replace(log.header, source=source)))
    assert len(cuts) > 2
    assert not any(goal.kick for goal in cut.goals)
    sampled = [time for team in take_samples(cut) for cell in team for time, _ in cell if time % 15]
    for start, end in cuts:
        assert not any(start < time < end for time in [*sampled, *(shot.time for shot in cut.shots)])
        assert cut.holders[np.searchsorted(frames.time, end)] == NOBODY
