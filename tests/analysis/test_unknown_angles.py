"""Logs that have the rods' slides, but few or none of their angles."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.present.drawing.flat_table import paint_table
from fuzbai_app.present.review.story import story_html
from tests.filming.clips import game
from tests.filming.phone import Look, Phone
from tests.filming.studio import OURS, Studio


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return replace(game(tmp_path_factory.mktemp("game"), 20, seed=1), cameras=None, commands=None)


def with_angles(log, rows):
    angle = np.full_like(log.frames.rod_angle, np.nan)
    angle[rows] = log.frames.rod_angle[rows]
    return replace(log, frames=replace(log.frames, rod_angle=angle))


@pytest.mark.parametrize(("rows", "words"), [(slice(0), "unknown, so"), (slice(None, None, 10), "unknown 90%")])
def test_shots_are_still_found_and_the_story_says_what_is_unknown(played, rows, words):
    whole, partial = Analysis(played), Analysis(with_angles(played, rows))
    found = [any(s.rod == shot.rod and abs(s.time - shot.time) < 0.05 for s in partial.shots) for shot in whole.shots]
    assert len(found) > 2
    assert np.mean(found) >= 0.75
    assert words in story_html(partial, WHOLE)
    assert "angles" not in story_html(whole, WHOLE)


def test_a_knock_is_no_touch_of_a_rod_whose_figures_are_elsewhere(played):
    blind = with_angles(played, slice(0))
    away = replace(blind, frames=replace(blind.frames, rod_position=np.full_like(blind.frames.rod_position, 9.0)))
    assert Analysis(blind).touches
    assert not Analysis(away).touches


def test_calibration_still_finds_its_rolls(played):
    whole, blind = Dataset(), Dataset()
    whole.add_log(played)
    blind.add_log(with_angles(played, slice(0)))
    assert blind.share_used > 0.6 * whole.share_used > 0


def test_both_renderers_draw_such_rods_upright(qtbot, played):
    frame, table, size = played.frames[300], played.table, (320, 180)
    studio, phone = Studio(table, size, OURS), Phone(table, Look(size=size))
    solid, flat = [], []
    for angle in (np.nan, 0.0, 1.0):
        shown = type(frame)(frame.time, frame.ball_position, frame.ball_velocity, frame.rod_position, np.full(8, angle))
        solid.append(studio.picture(shown, phone).tobytes())
        flat.append(image := QImage(*size, QImage.Format.Format_RGB32))
        image.fill(0)
        with QPainter(image) as painter:
            paint_table(painter, QRectF(0, 0, *size), shown, table)
    studio.close()
    assert solid[0] == solid[1] != solid[2]
    assert flat[0] == flat[1] != flat[2]
