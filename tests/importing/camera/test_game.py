"""The score, from written-out tracks at 50 frames a second."""

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call, tally
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.calls import infer_calls
from fuzbai_app.importing.camera.game import AFTER_THE_END, CameraGame
from tests.support import frame

STEP, MIDDLE, LENGTH = 0.02, FUZBAI.middle, FUZBAI.length
SERVE = [((LENGTH / 2, 0.1 + 0.01 * n), (0, 0.5)) for n in range(10)]
AT_THE_KEEPER = [((LENGTH - 0.09, MIDDLE), (0, 0))] * 10


def shot(lost_before, y=MIDDLE):
    """At 2 m/s, and last seen this many seconds before the ball's edge reaches blue's goal line."""
    return [((LENGTH - FUZBAI.ball_radius - 2 * (lost_before + STEP * n), y), (2, 0)) for n in range(8, -1, -1)]


def gone(seconds):
    return [(None, (0, 0))] * round(seconds / STEP)


class Played:
    def __init__(self, goals=0):
        self.game, self.time = CameraGame(FUZBAI, goals), 0.0

    def on(self, *tracks):
        for ball, velocity in (step for track in tracks for step in track):
            self.time += STEP
            self.game.watch(frame(self.time, ball, velocity))
        return self.game.score


@pytest.mark.parametrize("lost_before", [0.0, 0.05])
def test_a_shot_that_vanishes_at_the_mouth_is_called_within_a_second_and_a_half(lost_before):
    assert Played().on(shot(lost_before), gone(1.4)) == (1, 0)


@pytest.mark.parametrize(
    ("track", "score"),
    [
        (shot(0.0) + gone(1) + SERVE, (1, 0)),
        (shot(0.2) + gone(1) + SERVE, (1, 0)),
        (shot(0.2) + gone(5) + SERVE, (1, 0)),
        (shot(0.01) + gone(0.1), (1, 0)),
        (shot(0.01) + gone(0.6) + AT_THE_KEEPER, (0, 0)),
        (shot(0.04) + gone(2) + AT_THE_KEEPER, (0, 0)),
        (shot(0.0, y=0.1) + gone(5) + SERVE, (0, 0)),
        (shot(0.0) + gone(1) + SERVE + gone(0.1) + shot(0.0) + gone(4), (2, 0)),
    ],
)
def test_the_score_ends_as_that_of_an_import(track, score):
    played = Played()
    played.on(track)
    played.game.end_of_video()
    place = np.array([ball or (np.nan, np.nan) for ball, _ in track])
    imported = infer_calls(STEP * np.arange(len(track)), place, np.zeros(len(track), bool), FUZBAI)
    assert played.game.score == tally(imported) == score
    assert np.diff([event.time for event in played.game.calls]).min() >= 0


def test_a_glimpse_of_something_else_takes_no_goal_back():
    assert Played().on(shot(0.0), gone(1), AT_THE_KEEPER[:2], gone(5), SERVE) == (1, 0)


@pytest.mark.parametrize(("frames_back", "score"), [(1, (1, 0)), (10, (0, 0))])
def test_a_ball_in_the_goal_has_bounced_out_only_if_several_frames_show_it(frames_back, score):
    inside = [((LENGTH + 0.025, MIDDLE), (0, 0))] * 5
    assert Played().on(shot(0.0), inside, AT_THE_KEEPER[:frames_back], gone(1)) == score


@pytest.mark.parametrize(("frames_back", "score"), [(1, (1, 0)), (10, (0, 0))])
def test_the_foot_that_shot_does_not_pass_for_a_rebound(frames_back, score):
    at_the_attack = [((0.85, MIDDLE), (0, 0))] * frames_back
    assert Played().on(shot(0.0), at_the_attack, gone(1.4)) == score


def test_no_goal_is_inferred_from_a_camera_that_went_blind_in_a_shot():
    played = Played()
    played.on(shot(0.01))
    played.time += 2
    assert played.on(gone(4), SERVE) == (0, 0)
    assert [event.call for event in played.game.calls] == [Call.SERVE, Call.OUT, Call.SERVE]


def test_corrections_stand_whatever_the_ball_does_next():
    played = Played()
    played.on(shot(0.0), gone(0.1))
    played.game.add_goal(Team.RED)  # sooner than the call
    assert played.on(gone(2), SERVE, shot(0.0), gone(1)) == (2, 0)
    played.game.take_back_goal()
    assert played.on(gone(1), SERVE) == (1, 0)
    played.game.add_goal(Team.BLUE)
    assert played.on(SERVE) == (1, 1) and played.game.scoreboard().mode is PlayMode.PLAYING


def test_a_won_game_waits_for_a_correction_and_then_for_the_next_serve():
    played, serve = Played(goals=1), frame(0, *SERVE[0])
    assert played.on(shot(0.0), gone(1), SERVE, shot(0.0), gone(1)) == (1, 0)
    assert played.game.scoreboard().mode is PlayMode.FINISHED and not played.game.is_next_serve(serve)
    played.game.take_back_goal()
    assert played.on(SERVE, shot(0.0), gone(AFTER_THE_END + 1)) == (1, 0)
    assert played.game.is_next_serve(serve)
