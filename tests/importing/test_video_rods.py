"""The rods in rendered video, against the simulation that was filmed."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import TopView
from fuzbai_app.importing.video.match import import_video
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.rods.reader import RodReader
from tests.filming.clips import film, game
from tests.filming.errors import angle_errors, ball_errors, goals_called, slide_errors
from tests.filming.phone import Look
from tests.filming.studio import CLUB, GREY
from tests.filming.variants import HLG, pictures_of, write_hdr

SMALL = Look(size=(800, 450), fps=10, shutter=0.001)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return game(tmp_path_factory.mktemp("game"), 20, seed=1, players=("pro", "rookie"))


def read_rods(filmed, table=FUZBAI):
    """With the true corners in every frame. Gives the truth with the readings in it, and the account."""
    with VideoFile(filmed.path) as clip:
        camera = Camera.from_corners(filmed.corners, table, clip.size)
        views = list(zip(clip.frames(), map(camera.moved, filmed.corner_pixels), strict=True))
        reader = RodReader(views[:: 1 + len(views) // 9], TopView(camera).shrink)
        position, angle = np.stack([reader.read(*view, time) for view, time in zip(views, clip.times, strict=True)], 1)
    reader.tell(position, angle, account := Account())
    frames = replace(filmed.truth.frames, rod_position=position, rod_angle=angle)
    return replace(filmed.truth, frames=frames), account


def with_rods(log, position, angle):
    frames = log.frames
    position, angle = (np.broadcast_to(values, frames.rod_angle.shape) for values in (position, angle))
    return replace(log, frames=replace(frames, rod_position=position, rod_angle=angle))


@pytest.mark.parametrize(
    ("changes", "share", "error"), [({}, 0.9, 0.003), ({"slant": 30, "colours": GREY}, 0.5, 0.008)]
)
def test_slides_are_right_or_unknown(qtbot, played, tmp_path, changes, share, error):
    filmed = film(played, tmp_path / "a.mp4", 2, 2, replace(SMALL, **changes))
    errors = slide_errors(read_rods(filmed)[0], filmed.truth)
    assert np.isfinite(errors).mean() > share
    assert np.nanmedian(errors) < error
    assert np.nanmax(errors) < FUZBAI.figure.shoulder_width


def test_an_angle_is_read_in_its_own_frame_and_not_kept_from_the_one_before(qtbot, played, tmp_path):
    swing = np.where((played.frames.time - 0.005) * 60 // 1 % 2, 0.9, -0.8)[:, None]
    filmed = film(with_rods(played, 0.5, swing), tmp_path / "a.mp4", 1.013, 0.2, replace(SMALL, fps=60))
    errors = angle_errors(read_rods(filmed)[0], filmed.truth)
    assert np.isfinite(errors).mean() > 0.2
    assert np.nanpercentile(errors, 95) < np.radians(15)


def test_angles_all_the_way_round_are_right_or_unknown(qtbot, played, tmp_path):
    turning = with_rods(played, 0.4, 3 * played.frames.time[:, None] + np.arange(8))
    filmed = film(turning, tmp_path / "a.mp4", 2, 2.1, replace(SMALL, colours=CLUB, slant=20))
    errors = np.degrees(angle_errors(read_rods(filmed)[0], filmed.truth))
    assert np.isfinite(errors).mean() > 0.15
    assert np.nanmedian(errors) < 8
    assert (errors > 25).sum() <= 0.03 * np.isfinite(errors).sum()


def test_rods_that_never_move_are_found_away_from_where_the_file_has_them(qtbot, played, tmp_path):
    layout = tuple(replace(rod, x=rod.x + 0.025, spacing=0.9 * rod.spacing, first_offset=None) for rod in FUZBAI.layout)
    real = replace(FUZBAI, layout=layout)
    filmed = film(replace(with_rods(played, 0.3, 0.2), table=real), tmp_path / "a.mp4", 2, 0.4, SMALL)
    log, account = read_rods(filmed)
    for ours, true in zip(FUZBAI.rods, real.rods, strict=True):
        middle = (ours.figures - 1) / 2
        found = ours.figure_y(log.frames.rod_position[:, ours.index], middle)
        assert found == pytest.approx(true.figure_y(0.3, middle), abs=0.005)
    assert "spaced otherwise" in account.warnings[0]


def test_rods_that_are_not_there_are_not_guessed(qtbot, played, tmp_path):
    position = np.where(np.isin(np.arange(8), (0, 3)), np.nan, played.frames.rod_position)
    filmed = film(with_rods(played, position, played.frames.rod_angle), tmp_path / "a.mp4", 2, 0.9, SMALL)
    log, account = read_rods(filmed)
    assert np.isnan(log.frames.rod_position[:, [0, 3]]).all()
    assert np.isnan(log.frames.rod_angle[:, [0, 3]]).all()
    assert "red goalkeeper, red midfield." in account.warnings[0]


def test_rods_are_read_in_hlg_as_often_as_in_sdr(qtbot, played, tmp_path):
    filmed = film(played, tmp_path / "a.mp4", 2, 2, replace(SMALL, slant=30))
    hdr = replace(filmed, path=write_hdr(tmp_path / "hdr.mp4", pictures_of(filmed.path), HLG))
    usual, read = (read_rods(clip)[0].frames for clip in (filmed, hdr))
    assert np.isfinite(usual.rod_angle).mean() > 0.3
    assert np.isfinite(read.rod_angle).mean() > 0.9 * np.isfinite(usual.rod_angle).mean()
    assert np.isfinite(read.rod_position).mean() > 0.9 * np.isfinite(usual.rod_position).mean()


def test_a_phones_file_gives_the_ball_the_rods_and_the_goal(qtbot, played, tmp_path):
    goal = next(end.time for serve, end in pairwise(played.events) if end.call == "goal" and end.time > serve.time + 2)
    phone = {"codec": "libx265", "ten_bit": True, "rotation": 270, "uneven": True}
    look = Look(size=(480, 854), fps=30, turn=88, shutter=0.001, **phone)
    filmed = film(played, tmp_path / "a.mov", goal - 2, 2.9, look)
    marks = Annotations(
        tuple(map(tuple, filmed.corners.tolist())), (Click(*filmed.click.tolist(), filmed.click_frame),)
    )
    log = import_video(filmed.path, marks).log
    assert np.nanmedian(ball_errors(log, filmed.truth)) < 0.005
    assert np.median(np.nan_to_num(slide_errors(log, filmed.truth), nan=1)) < 0.005
    assert goals_called(log, filmed.truth) == sum(log.score) == 1


def test_an_orange_ball_is_not_lost_to_yellow_figures(qtbot, played, tmp_path):
    goal = next(end.time for serve, end in pairwise(played.events) if end.call == "goal" and end.time > serve.time + 2)
    look = Look(size=(480, 854), fps=30, turn=88, shutter=0.001, colours=CLUB)
    filmed = film(played, tmp_path / "a.mp4", goal - 2, 2.0, look)
    marks = Annotations(
        tuple(map(tuple, filmed.corners.tolist())), (Click(*filmed.click.tolist(), filmed.click_frame),)
    )
    errors = ball_errors(import_video(filmed.path, marks).log, filmed.truth)
    assert np.isfinite(errors).sum() > 15
    assert np.nanmedian(errors) < FUZBAI.ball_radius
