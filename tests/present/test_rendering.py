"""The 3D table, drawn by real OpenGL."""

import math
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from fuzbai_app.core.config.table_file import load_table
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import WALL, Inset, around, extent, fitted, looking
from fuzbai_app.present.quality import HIGH, LOWEST, MEDIUM
from fuzbai_app.present.rendering.offscreen import OffscreenTable
from fuzbai_app.present.rendering.poses import BallMotion
from fuzbai_app.present.scene import Scene

SIZE = 640, 360
RADIUS = FUZBAI.ball_radius
BALL = 0.755, 0.27, RADIUS
CLOSE = looking((0.755, 0.45, 0.25), BALL, 3.0)


def whole(table=FUZBAI, yaw=0.0, pitch=math.pi / 2):
    pose = around(table, yaw, pitch, 2.2)
    return fitted(pose, extent(table, pose), SIZE[0] / SIZE[1], Inset())


def frame(ball=BALL, velocity=(0, 0, 0), time=0.0):
    return replace(Frame.empty(time), ball_position=np.array(ball, float), ball_velocity=np.array(velocity, float))


def pixel(camera, *point):
    x, y, _, w = camera.matrices(SIZE[0] / SIZE[1])[0] @ (*point, 1)
    return int((1 - y / w) / 2 * SIZE[1]), int((1 + x / w) / 2 * SIZE[0])


@pytest.fixture
def draw(qtbot):
    def picture(scene, quality=MEDIUM, still=True):
        image = table.picture(scene, SIZE, quality, still)
        return np.array(image.constBits()).reshape(*SIZE[::-1], 4)[..., :3].astype(int)

    with closing(OffscreenTable()) as table:
        yield picture


@pytest.mark.parametrize("quality", [HIGH, MEDIUM, LOWEST], ids=["high", "medium", "lowest"])
def test_the_ball_is_the_brightest_patch_of_its_size_from_every_side(draw, quality):
    for yaw, pitch in ((0, math.pi / 2), (math.pi, 1.13), (0.5, 0.85), (-2.0, 0.6)):
        camera = whole(FUZBAI, yaw, pitch)
        picture = draw(Scene(frame(), held=[4], score=(2, 3), camera=camera), quality, still=False)
        brightness = cv2.blur(picture.mean(axis=2), (9, 9))
        assert math.dist(np.unravel_index(brightness.argmax(), brightness.shape), pixel(camera, *BALL)) < 6


def test_a_kept_background_shows_nothing_of_an_earlier_scene(draw):
    scene = Scene(frame(), score=(1, 0), camera=whole(pitch=1.0))
    first = draw(scene)
    unknown = replace(frame(), rod_position=np.full(8, np.nan))
    for change in ({"score": (1, 1)}, {"drives": ()}, {"frame": unknown}, {"frame": frame((0.3, 0.5, RADIUS))}):
        changed = draw(replace(scene, **change))
        assert np.abs(changed - first).max() > 80
        draw(replace(scene, frame=Frame.empty()))  # so that the ball doesn't roll back
        assert (draw(scene) == first).all()
        draw(replace(scene, frame=Frame.empty(), camera=CLOSE), still=False)
        assert (draw(replace(scene, **change)) == changed).all()


def test_the_quick_picture_of_a_moving_camera_is_close_to_the_still_one(draw):
    scene = Scene(frame(), camera=whole(yaw=0.5, pitch=0.85))
    assert 0 < np.abs(draw(scene, still=False) - draw(scene)).mean() < 5


def test_an_agents_rod_ends_in_a_drive(draw):
    rod = FUZBAI.rods[3]
    light = rod.x, FUZBAI.width + WALL + rod.travel / 2 + 0.07, FUZBAI.rod_height + 0.024
    camera = looking((light[0], light[1] + 0.1, 0.5), light, 3.0)
    driven, held = (draw(Scene(drives=drives, camera=camera))[pixel(camera, *light)] for drives in ((Team.RED,), ()))
    assert driven[1] > 200 > 120 > held[1]


def test_a_ball_on_the_floor_has_a_contact_shadow_and_one_in_the_air_has_not(draw):
    beside = pixel(CLOSE, BALL[0] - RADIUS * 1.1, BALL[1], 0)  # toward the lamp, where its own shadow doesn't fall
    balls = (np.nan,) * 3, BALL, (*BALL[:2], 0.07)
    bare, lying, flying = (draw(Scene(frame(ball), camera=CLOSE))[beside][1] for ball in balls)
    assert lying < 0.8 * bare
    assert flying == pytest.approx(bare, abs=3)


def test_a_fast_ball_is_blurred_behind_and_not_ahead(draw):
    behind, ahead = (pixel(CLOSE, BALL[0] + way * 0.03, *BALL[1:]) for way in (-1, 1))
    still = draw(Scene(frame(), camera=CLOSE))
    draw(Scene(frame((BALL[0] - 0.08, *BALL[1:]), (5, 0, 0), 1.0), camera=CLOSE))
    fast = draw(Scene(frame(BALL, (5, 0, 0), 1.016), camera=CLOSE))
    assert fast[behind][0] > still[behind][0] + 60
    assert (fast[ahead] == still[ahead]).all()


def test_the_ball_turns_as_it_would_roll():
    motion = BallMotion()
    for step in range(11):  # a quarter of its circumference
        motion.follow(frame((0.5, 0.3 + step * math.pi * RADIUS / 20, RADIUS), time=step / 60), RADIUS)
    assert motion.orientation @ (0, 0, 1) == pytest.approx((0, 1, 0))


@pytest.mark.parametrize("table", [load_table("compact"), Table.bare(0.5, 0.3)], ids=["compact", "bare"])
def test_other_tables_are_drawn(draw, table):
    ball, camera = (table.length / 2 + 0.02, table.middle, table.ball_radius), whole(table)
    picture = draw(Scene(frame(ball), table, score=(0, 12), camera=camera), still=False)
    assert picture[pixel(camera, *ball)].min() > 170
    assert (picture[..., 1] > 1.4 * picture[..., 0]).mean() > 0.25
