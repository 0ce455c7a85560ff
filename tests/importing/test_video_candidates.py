"""What is taken for the ball: in drawn top views, and among written-out candidates."""

import cv2
import numpy as np
import pytest

from fuzbai_app.importing.video.ball.appearance import BallAppearance, BallFinder
from fuzbai_app.importing.video.ball.candidates import NO_CANDIDATES
from fuzbai_app.importing.video.ball.colours import colours
from fuzbai_app.importing.video.ball.follower import BallFollower
from fuzbai_app.importing.video.ball.trajectory import CandidateHistory, choose_path

GREEN, PINK, ORANGE, STEEL = (60, 70, 40), (130, 140, 210), (20, 90, 200), (150, 150, 150)
RADIUS = 6


def floor_with(*discs):
    """It has a rod down its middle."""
    picture = np.full((150, 200, 3), GREEN, np.uint8)
    picture[:, 97:104] = STEEL
    for (x, y), colour in discs:
        cv2.circle(picture, (round(16 * x), round(16 * y)), 16 * RADIUS, colour, -1, cv2.LINE_AA, 4)
    return picture


def finder(floor):
    pink = colours(np.array([[PINK]], np.uint8))[0, 0]
    return BallFinder(BallAppearance(pink, RADIUS), floor, np.ones(floor.shape[:2], np.uint8))


@pytest.mark.parametrize("place", [(40.3, 60.7), (160.5, 20.0), (8.0, 141.0)])
def test_a_ball_is_placed_within_a_pixel_anywhere_and_a_figure_scores_far_less(place):
    found = finder(floor_with()).find(floor_with((place, PINK), ((130, 100), ORANGE)))
    assert found.points[0] == pytest.approx(place, abs=0.5)
    assert found.scores[0] > 0.7 > 2 * found.scores[1:].max(initial=0)


@pytest.mark.parametrize("share", [0.2, 0.5])
def test_a_blurred_ball_has_its_share_of_the_colour_and_a_wide_shadow_has_none(share):
    picture = floor_with(((50, 75), (share * np.array(PINK) + (1 - share) * np.array(GREEN)).tolist()))
    picture[:, 120:] -= 15
    found = finder(floor_with()).compare(picture).share
    assert found[75, 50] == pytest.approx(1.25 * share, rel=0.1)
    assert found[:, 130:].max() == 0


def test_the_rod_that_a_figure_uncovers_is_no_ball():
    assert not len(finder(floor_with(((100, 75), ORANGE))).find(floor_with()).scores)


def history(*things):
    """Each thing is a score and a place for each frame, which are NaN where it doesn't show."""
    found = np.tile(NO_CANDIDATES, (len(things[0][1]), 1))
    for frame, row in enumerate(found):
        shown = [(score[frame], place[frame]) for score, place in things if np.isfinite(place[frame]).all()]
        for slot, (score, place) in enumerate(sorted(shown, key=lambda one: -one[0])):
            row["score"][slot], row["place"][slot] = score, place
    return CandidateHistory(np.arange(len(found)) / 30, found, np.ones(len(found), bool))


def rolling(frames):
    turn = np.arange(frames) / 15
    return np.column_stack([0.6 + 0.4 * np.cos(turn), 0.35 + 0.2 * np.sin(turn)])


def chosen_places(seen, ball):
    path = choose_path(seen, {0: int(np.nanargmin(np.linalg.norm(seen.places[0] - ball[0], axis=1)))})
    return np.where(path[:, None] >= 0, seen.places[np.arange(len(path)), path], np.nan)


def test_a_dim_ball_is_followed_though_a_goalkeeper_looks_more_like_one():
    ball, dimming = rolling(300), np.interp(np.arange(300), (20, 40), (0.6, 0.3))
    keeper = np.column_stack([np.full(300, 0.08), 0.35 + 0.1 * np.sin(np.arange(300) / 10)])
    places = chosen_places(history((dimming, ball), (np.full(300, 0.5), keeper)), ball)
    assert np.isclose(places, ball, atol=1e-4).all(axis=1).mean() > 0.9


def test_what_shows_in_one_spot_while_the_ball_is_elsewhere_is_no_ball_once_that_is_gone():
    ball, spot = rolling(400), np.tile([0.06, 0.35], (400, 1))
    ball[300:], spot[:250] = np.nan, np.nan
    places = chosen_places(history((np.full(400, 0.7), ball), (np.full(400, 0.35), spot)), ball)
    assert np.isfinite(places[:300]).all()
    assert np.isnan(places[300:]).all()


def test_live_a_ball_that_stays_in_one_part_of_the_table_does_not_become_clutter():
    ball = np.column_stack([np.full(200, 1.1), 0.2 + 0.0005 * np.arange(200)])
    figure = np.where(np.arange(200)[:, None] % 4, np.nan, [0.4, 0.3])
    seen = history((np.full(200, 0.7), ball), (np.full(200, 0.45), figure))
    follower = BallFollower(seen.found[::5], seen.found[:3], np.zeros(3, int), ball[0])
    assert {follower.follow(time, row, True)[0] for time, row in zip(seen.time, seen.found, strict=True)} == {0}
