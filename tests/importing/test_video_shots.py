"""Hard shots as a phone films them in a dim room: faint streaks, from under a foot of nearly the ball's colour."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.calls import infer_calls
from fuzbai_app.importing.video.annotations import Annotations, read_click, read_corners
from fuzbai_app.importing.video.ball.velocity import streak_velocities
from fuzbai_app.importing.video.finding import completed
from fuzbai_app.importing.video.match import import_video
from fuzbai_app.recording.log import Frames, Header, MatchLog
from tests.filming.clips import film
from tests.filming.phone import Look
from tests.filming.studio import PINK
from tests.importing.recordings import log_of, with_video
from tests.importing.test_video import footage

DIM = Look(size=(800, 450), fps=30, shutter=1 / 50, light=0.6, noise=4, crf=28, drift=0.002, colours=PINK)
KICK, SECONDS, SPEED = 0.355, 1.0, 5.0
ATTACK = FUZBAI.rods[5]


def shot_from_a_pin(speed=SPEED):
    """Red's attack swings at a ball that its foot covers. Blue's figures stand aside."""
    time = np.arange(0, SECONDS + 0.2, 0.002)
    position, angle = np.full((len(time), 8), 0.5), np.zeros((len(time), 8))
    position[:, 6:] = 0.5, 0.0
    angle[:, ATTACK.index] = np.interp(time, (KICK - 0.1, KICK - 0.03, KICK + 0.04, KICK + 0.2), (0, -0.6, 0.9, 0))
    ball = np.tile([ATTACK.x + 0.01, FUZBAI.middle, FUZBAI.ball_radius], (len(time), 1))
    ball[:, 0] += speed * np.maximum(time - KICK, 0)
    ball[ball[:, 0] > FUZBAI.length + 0.06] = FUZBAI.length + 0.06, FUZBAI.middle, -0.1
    return MatchLog(Header(), Frames(time, ball, np.gradient(ball, time, axis=0), position, angle), FUZBAI)


def unclicked(path, corners):
    return completed(path, tuple(map(tuple, corners)), [], FUZBAI, lambda _: None)


def top_speed(log):
    return np.nanmax(np.hypot(*log.frames.ball_velocity[:, :2].T))


def test_a_shot_from_a_pin_is_found_timed_and_called(qtbot, tmp_path):
    filmed = film(shot_from_a_pin(), tmp_path / "a.mp4", 0.02, SECONDS, DIM)
    log = import_video(filmed.path, unclicked(filmed.path, filmed.corner_pixels[0].tolist())).log
    assert log.score == (1, 0)
    assert top_speed(log) == pytest.approx(SPEED, rel=0.15)
    errors = np.hypot(*(log.frames.ball_position - filmed.truth.frames.ball_position)[:, :2].T)
    assert np.nanmax(errors) < 2 * FUZBAI.ball_diameter


def test_a_swing_that_misses_is_no_ball(qtbot, tmp_path):
    filmed = film(shot_from_a_pin(speed=0), tmp_path / "a.mp4", 0.02, 0.6, replace(DIM, seed=1))
    with pytest.raises(FuzbaiError, match=r"not found for certain.*--ball"):
        unclicked(filmed.path, filmed.corner_pixels[0].tolist())


def test_streaks_in_a_row_time_the_shutter_for_a_lone_one():
    x = np.array([0.2, 0.3, 0.5, np.nan, np.nan, 1.0, np.nan, 0.7, np.nan])
    travel = np.array([0, 0.1, -0.1, 0, 0, 0, 0, 0.15, 0], complex)
    velocity = streak_velocities(np.arange(9) / 30, np.column_stack([x, np.full(9, 0.3)]), travel)
    assert velocity[[1, 2, 7]] == pytest.approx(np.array([[6, 0], [6, 0], [-9, 0]]))
    assert np.isnan(velocity[travel == 0]).all()


@pytest.mark.parametrize(("across", "goals"), [(0.0, 1), (5.0, 0)])
def test_one_streak_toward_the_open_goal_is_enough(across, goals):
    time, (place, velocity) = np.arange(60) / 30, np.full((2, 60, 2), np.nan)
    place[:5], place[20], velocity[20] = (0.85, FUZBAI.middle), (1.0, FUZBAI.middle), (8, across)
    events = infer_calls(time, place, np.zeros(60, bool), FUZBAI, velocity)
    assert sum(event.call == "goal" for event in events) == goals


def shots_in(*stretches):
    """Each stretch is the ball's places in frames that follow each other, or a number of frames without it."""
    parts = [np.full((one, 2), np.nan) if isinstance(one, int) else np.array(one) for one in stretches]
    return [shot.rod for shot in Analysis(with_video(log_of(np.vstack(parts)))).shots]


@pytest.mark.parametrize(("before", "rods"), [([(0.85, 0.35)] * 9, [5]), (9, [5]), ([(0.53, 0.35)] * 9, [])])
def test_a_shot_from_under_a_foot_is_the_rods_unless_the_ball_was_last_seen_elsewhere(before, rods):
    assert shots_in(before, 15, [(0.88, 0.35), (1.03, 0.35), (1.18, 0.35)], 40) == rods


def test_a_bounce_off_the_end_wall_is_no_kick_by_the_goalkeeper():
    to_the_wall = [(0.89, 0.2), (0.985, 0.205), (1.08, 0.21), (1.175, 0.215)]
    assert shots_in(to_the_wall, [(1.15 - 0.053 * n, 0.22 + 0.005 * n) for n in range(23)], 40) == []


def test_a_real_snake_shot_has_its_speed_and_no_rod_stands_on_its_head():
    marks = Annotations(read_corners("1741,917,186,917,189,26,1746,44"), (read_click("623,438@10"),))
    log = import_video(footage("kicks/snake.mov"), marks).log
    assert log.score == (1, 0)
    assert top_speed(log) == pytest.approx(6.4, rel=0.15)
    assert not (np.abs(np.delete(log.frames.rod_angle, ATTACK.index, axis=1)) > np.pi / 2).any()
