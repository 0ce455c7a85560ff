"""Finding the table, the teams' ends and the ball with no marks, and asking where that isn't certain."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from fuzbai_app.core.config.table_file import load_table
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.importing.video.annotations import Click, read_corners
from fuzbai_app.importing.video.ball.search import find_ball
from fuzbai_app.importing.video.finding import completed, find_table, propose_table
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.locating.picture import TableDoubt, locate_table
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import FrameList, VideoFrame
from fuzbai_app.importing.video.tracker import no_progress
from fuzbai_app.recording.log import Frames, Header, MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from tests.filming.clips import film
from tests.filming.phone import DIM, Look
from tests.filming.variants import write
from tests.importing.test_video import footage
from tests.support import fuzbai

SIZE = 640, 400
CORNERS = np.array([[92, 78], [560, 62], [572, 338], [98, 346]], float)
RED, BLUE, GREEN, YELLOW, BLACK = (30, 30, 200), (200, 90, 30), (70, 140, 50), (0, 210, 230), (25, 25, 25)


def drawn(table=FUZBAI, teams=(RED, BLUE), floor=GREEN, corners=CORNERS, owner=lambda rod: rod.team):
    camera, picture = Camera.from_corners(corners, table, SIZE), np.full((*SIZE[::-1], 3), (120, 170, 210), np.uint8)

    def box(x, y, half_x, half_y, colour, height=0.0):
        outline = camera.to_pixel(np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (half_x, half_y) + (x, y), height)
        cv2.fillConvexPoly(picture, (outline * 16).astype(np.int32), colour, cv2.LINE_AA, 4)

    box(table.length / 2, table.middle, table.length / 2, table.middle, floor)
    for rod in table.rods:
        box(rod.x, table.middle, table.rod_radius, table.middle + 0.05, (215, 215, 215), table.rod_height)
        for figure in range(rod.figures):
            box(rod.x, rod.figure_y(0.3, figure), 0.015, 0.016, teams[owner(rod)], table.rod_height)
    return picture


def located(picture, table=FUZBAI):
    return locate_table(VideoFrame.of(0, np.ascontiguousarray(picture)), table)


def error(corners, truth):
    """The worst corner's, as a share of the floor's length."""
    truth = np.asarray(truth, float)
    return np.linalg.norm(corners - truth, axis=1).max() / np.linalg.norm(truth[0] - truth[1])


@pytest.mark.parametrize(
    "look",
    [
        replace(DIM, size=(800, 450), bend=0.12),
        Look(size=(800, 450), slant=40, turn=-6),
        Look(size=(450, 800), turn=97),
    ],
    ids=["dim with a wide lens", "from one end", "upright"],
)
def test_a_rendered_table_is_found(qtbot, tmp_path, look):
    slides, ball = np.random.default_rng(1).random(8), (0.6, 0.3, FUZBAI.ball_radius)
    rows = (np.tile(row, (2, 1)) for row in (ball, (0, 0, 0), slides, slides - 0.5))
    clip = film(MatchLog(Header(), Frames(np.arange(2.0), *rows), FUZBAI), tmp_path / "a.mp4", 0.1, 0.1, look)
    with VideoFile(clip.path) as video:
        assert error(find_table(video, FUZBAI), clip.corner_pixels[0]) < 0.02


@pytest.mark.parametrize(
    ("teams", "floor", "turn"), [((BLUE, RED), GREEN, 2), ((YELLOW, BLACK), BLUE, 0), ((GREEN, YELLOW), BLACK, 2)]
)
def test_reds_end_is_the_redder_teams(teams, floor, turn):
    corners, doubt = located(drawn(teams=teams, floor=floor))
    assert doubt is None
    assert error(corners, np.roll(CORNERS, turn, axis=0)) < 0.015


@pytest.mark.parametrize(
    "picture",
    [
        np.full((300, 480, 3), 90, np.uint8),
        np.random.default_rng(1).integers(0, 255, (300, 480, 3), np.uint8),
        np.dstack([(np.indices((400, 640))[1] // 6 % 10 == 0) * 200] * 3).astype(np.uint8),
        drawn()[:, :440],
        drawn()[:230],
    ],
    ids=["blank", "noise", "stripes", "one end", "one side"],
)
def test_what_is_no_whole_table_is_not_taken_for_one(picture):
    assert located(picture).doubt in (TableDoubt.NO_TABLE, TableDoubt.CUT_OFF)


def test_another_layout_is_asked_about(tmp_path):
    table = load_table("three-keeper")
    assert located(drawn(table), table).doubt is None
    assert located(drawn(table), Table.bare(table.length, table.width)).doubt is None
    assert located(drawn(owner=lambda rod: rod.index >= 4)).doubt is TableDoubt.LAYOUT
    with pytest.raises(FuzbaiError, match=r"not arranged as on the table FuzbAI.*--table"):
        completed(write(tmp_path / "a.mp4", [drawn(table)] * 2), (), [], FUZBAI, no_progress)


def test_a_floor_without_edges_is_only_a_guess():
    corners, doubt = located(drawn(floor=(120, 170, 210)))
    assert doubt is TableDoubt.WALLS
    assert error(corners, CORNERS) < 0.1


def test_a_hidden_first_frame_does_not_stop_it(tmp_path):
    covered = cv2.rectangle(drawn(), (290, 40), (370, 170), (150, 170, 220), -1)
    assert located(covered).doubt
    frames = [VideoFrame.of(0, picture) for picture in (covered, drawn())]
    assert error(find_table(FrameList(frames, [0, 0.5]), FUZBAI), CORNERS) < 0.015


def test_a_click_gets_the_corners_of_its_own_frame(tmp_path):
    video = write(tmp_path / "a.mp4", [drawn(corners=CORNERS + 12 * n) for n in range(3)])
    assert error(completed(video, (), [Click(300, 200, 2)], FUZBAI, no_progress).corners, CORNERS + 24) < 0.015
    with pytest.raises(FuzbaiError, match="no frame 9"):
        completed(video, (), [Click(300, 200, 9)], FUZBAI, no_progress)


def test_the_command_asks_for_the_corners_alone(tmp_path):
    video = write(tmp_path / "a.mp4", [drawn()[:, :440]] * 2)
    done = fuzbai("import", video, "-o", tmp_path / "a.h5")
    assert done.returncode == 2
    assert "--corners" in done.stderr
    assert "--ball" not in done.stderr
    assert not (tmp_path / "a.h5").exists()


def test_the_window_gets_a_guess_at_a_table_with_other_rods(tmp_path):
    picture = drawn(Table.bare(1.21, 0.7))
    for x in (150, 270, 390, 510):
        cv2.line(picture, (x, 30), (x + 8, 380), (215, 215, 215), 6)
    found = propose_table(write(tmp_path / "a.mp4", [picture] * 2), FUZBAI, no_progress)
    assert found.doubt is TableDoubt.NO_TABLE
    assert error(found.corners, CORNERS) < 0.02


@pytest.mark.parametrize(
    ("name", "marked"),
    [("kicks/hard.mp4", "1139,632,166,638,160,86,1137,72"), ("wide-angle.mp4", "520,190,1325,232,1308,682,498,660")],
)
def test_a_real_table_is_found_through_a_wide_lens(name, marked):
    with VideoFile(footage(name)) as video:
        assert error(find_table(video, FUZBAI), read_corners(marked)) < 0.03


def test_a_real_toy_is_not_taken_for_a_table_with_eight_rods():
    with VideoFile(footage("toy.mp4")) as video:
        assert locate_table(video.frame(0), FUZBAI).doubt is TableDoubt.NO_TABLE


def test_the_command_needs_no_marks_for_a_real_ball_that_never_lies_free(tmp_path):
    done = fuzbai("import", footage("kicks/pinned.mov"), "-o", tmp_path / "a.h5")
    assert "What was not marked was found" in done.stdout
    assert load_log(tmp_path / "a.h5").score == (1, 0)


def test_a_white_ball_is_found_among_white_rods_however_late_it_is_played():
    camera, empty = Camera.from_corners(CORNERS, FUZBAI, SIZE), VideoFrame.of(0, drawn())
    pixels = camera.to_pixel(np.linspace((0.3, 0.1), (0.9, 0.6), 100), FUZBAI.ball_radius)
    played = [cv2.circle(drawn(), pixel.round().astype(int), 7, (215, 215, 215), -1, cv2.LINE_AA) for pixel in pixels]
    frames = [empty] * 2400 + [VideoFrame.of(0, picture) for picture in played] * 20
    click = find_ball(FrameList(frames, np.arange(len(frames)) / 60), camera, no_progress).click
    assert click[:2] == pytest.approx(pixels[(click.frame - 2400) % 100], abs=3)


def test_a_real_white_ball_is_found_beside_white_lines():
    marks = completed(footage("garlando.mp4"), (), [], FUZBAI, no_progress)
    assert marks.clicks[0][:2] == pytest.approx((1035, 160), abs=25)
