"""The queue asks what a video leaves open, and each answer is kept in the log."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.advice.rods import rod_statistics
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.review import corrections
from fuzbai_app.controllers.review.checking import CheckQueue, moments_to_check
from fuzbai_app.core.table.events import Call
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.match import import_to
from fuzbai_app.recording.library import rename_players
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.errors import FuzbaiError
from tests.importing.recordings import CORNERS, RATE, draw, log_of, pixels_of, track_of, with_video


def queue_of(path):
    return CheckQueue(path, moments_to_check(path, 0, lambda _: None))


def press(queue, key):
    queue.choose(next(choice for choice in queue.question.choices if choice.key == key))


@pytest.fixture
def path(tmp_path):
    """The ball is hidden for a moment in the first rally, and the second ends in a goal that is not seen."""
    place = track_of("b?r")
    place[round(3.1 * RATE) : round(3.7 * RATE)] = np.nan
    save_log(with_video(log_of(place)), tmp_path / "game.h5")
    rename_players(tmp_path / "game.h5", "Ana+Bo", "Cy")
    return tmp_path / "game.h5"


def test_a_missed_goal_comes_first_and_gets_its_scorer_but_no_shot(path):
    queue, shots = queue_of(path), len(Analysis(load_log(path)).shots)
    assert (queue.question.text, queue.status) == ("Was this a goal?", "Question 1 of 2. 1 left about goals.")
    press(queue, "R")
    assert load_log(path).score == (2, 1)
    assert queue.question.text == "Who scored for red (Ana+Bo)?"
    assert [choice.text for choice in queue.question.choices[1:3]] == ["Defence (Ana)", "Midfield (Bo)"]
    press(queue, "2")
    analysis = Analysis(load_log(path))
    assert goal_story(analysis, analysis.goals[1]) == "By the red defence, as the user said. The shot was not seen"
    assert [rod.goals for rod in rod_statistics(analysis, Team.RED)] == [0, 1, 0, 1]
    assert len(analysis.shots) == shots
    assert queue.question.text == queue_of(path).question.text == "Where is the ball?"


@pytest.mark.parametrize(
    ("last_x", "back_at", "asked"),
    [(1.22, 1.15, True), (1.17, 0.85, True), (1.17, 1.12, False)],
    ids=["seen in the goal", "vanished on its way in", "hidden by the goalkeeper"],
)
def test_a_ball_that_seemed_to_go_in_is_asked_about_though_play_seems_to_go_on(tmp_path, last_x, back_at, asked):
    x = np.r_[[0.83] * 30, np.linspace(0.83, last_x, 5), [np.nan] * 3, [back_at] * 90]
    save_log(with_video(log_of(np.column_stack([x, x * 0 + 0.35]))), path := tmp_path / "game.h5")
    assert load_log(path).score == (0, 0)
    assert ((question := queue_of(path).question) is not None and question.text == "Was this a goal?") == asked


def test_each_answer_can_be_undone(path):
    before, queue = load_log(path), queue_of(path)
    press(queue, "B")
    press(queue, "R")
    assert (load_log(path).score, queue.question.text) == ((2, 1), "Who scored for red (Ana+Bo)?")
    queue.skip()
    queue.place_ball(Click(240, 150, 100))
    assert queue.question is None
    assert load_log(path).frames.ball_position[100, :2] == pytest.approx((0.6, 0.35), abs=0.005)
    while queue.can_undo:
        queue.undo()
    after = load_log(path)
    assert (after.events, after.video.marks, queue.changed, queue.clicks) == (before.events, before.video.marks, 0, ())
    np.testing.assert_array_equal(after.frames.ball_position, before.frames.ball_position)


@pytest.mark.parametrize(("key", "stoppages", "unseen"), [("N", 1, 0.65), ("P", 0, 4.7), ("C", 1, 4.7)])
def test_no_goal_says_whether_play_went_on(path, key, stoppages, unseen):
    press(queue_of(path), key)
    analysis = Analysis(load_log(path))
    assert (analysis.log.score, len(analysis.calls(Call.OUT))) == ((1, 1), stoppages)
    assert len(analysis.calls(Call.SERVE)) == 2 + stoppages
    assert analysis.in_sight().unseen == pytest.approx(unseen, abs=0.1)
    assert queue_of(path).question.text == "Where is the ball?"
    corrections.take_back_answer(path)
    assert queue_of(path).question.text == "Was this a goal?"


def test_an_answer_that_is_refused_leaves_the_question(path):
    queue = queue_of(path)
    with pytest.raises(FuzbaiError, match="not on the field"):
        queue.place_ball(Click(5, 5, 100))
    with pytest.raises(FuzbaiError, match="known in this frame"):
        queue.place_ball(Click(240, 150, 50))
    path.unlink()
    with pytest.raises(FuzbaiError):
        press(queue, "R")
    assert (queue.question.text, queue.can_undo) == ("Was this a goal?", False)


def test_answers_survive_tracking_again(tmp_path):
    place, video, path = track_of("0.2 ? 1"), tmp_path / "game.mp4", tmp_path / "game.h5"
    clicks = [Click(*pixels_of(place)[frame], frame) for frame in (15, 58)]
    import_to(draw(place, video), Annotations(CORNERS, (clicks[0],)), path)
    queue = queue_of(path)
    press(queue, "R")
    press(queue, "4")
    for again in (tuple(clicks), (clicks[0],)):  # on from a click, and then the whole video
        corrections.track_again(path, video, again, lambda _: None)
        assert [(goal.team, goal.rod) for goal in Analysis(load_log(path)).goals] == [(Team.RED, 5)]
        assert queue_of(path).question is None


def test_annotations_that_are_damaged_hide_no_question(path):
    log = load_log(path)
    marks = log.video.marks.replace('"answers": []', '"answers": [[1, 2, "goal", 0, 99]]')
    save_log(replace(log, video=replace(log.video, marks=marks)), path)
    with pytest.raises(FuzbaiError, match="can't be read"):
        press(queue_of(path), "R")
