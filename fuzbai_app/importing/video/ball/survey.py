"""What sampled frames teach before tracking: the lens, the empty floor and the ball's appearance."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.ball.appearance import BallAppearance, BallFinder, disc
from fuzbai_app.importing.video.ball.colours import FloatImage, colours
from fuzbai_app.importing.video.ball.features import COLOUR, CROWDED, FILLED
from fuzbai_app.importing.video.ball.light import exposed, exposure_gain
from fuzbai_app.importing.video.ball.outline import stretch_at
from fuzbai_app.importing.video.ball.streaks import StreakFinder
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.drift import CameraFollower
from fuzbai_app.importing.video.geometry.lines import Lines
from fuzbai_app.importing.video.geometry.top_view import TopView, bare_floor, median_picture
from fuzbai_app.importing.video.reading.source import FrameSource, Image, VideoFrame
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

_SAMPLES = 36
_KEPT_FRAMES = 9
_RUN_FRAMES, _RUN_RATE = 24, 20  # frames, and about how many of them a second
_LONGEST_RUN = 900  # frames that are decoded for samples, in a clip with few keyframes
_AFTER_KEYFRAME = 15  # frames, by which things have moved and little is decoded
_MIN_EDGES = 3
_SMALLEST_BALL = 2.0  # px of radius
_MIN_CONTRAST = 5.0  # levels between the ball and what lies around it
_TINT = 0.17  # of a white ball's brightness, by which the light of one spot may tint it
_WIDE_TOLERANCE = 0.4  # the tolerance of colour while the ball is known from the click alone
_NARROW_TOLERANCE = 0.2  # the tolerance where something else has nearly its colour
_SHADE = 0.85  # of its typical brightness, at which the ball's appearance is taken
_GAMMA = 2.2  # of a video's tone curve
_SIZES = np.geomspace(0.6, 1.5, 11)  # of the radius that the table gives


class Sample(NamedTuple):
    time: float
    camera: Camera
    image: Image  # its top view, at the usual picture's exposure


@dataclass(frozen=True)
class Survey:
    camera: Camera  # in the marked frame
    view: TopView
    usual: Image  # the samples' median
    samples: dict[int, Sample]  # by frame, from all over the source
    run: dict[int, Sample]  # from the moments after the marked frame, or before it at the source's end
    frames: list[tuple[VideoFrame, Camera]]  # a few of those that were sampled


def survey(source: FrameSource, camera: Camera, frame: int, progress: Progress) -> Survey:
    """`camera` is that of the marked frame, which is among the samples and in the run."""
    view, marked = TopView(camera), source.frame(frame)
    seen, frames = {frame: Sample(float(source.times[frame]), camera, view.of(marked, camera))}, [(marked, camera)]
    drift, latest = CameraFollower(view, camera, seen[frame].image), camera
    spread, run = _sample_frames(source, frame), _run_frames(source, frame)
    chosen, kept = sorted({*spread, *run} - {frame}), spread[:: math.ceil((1 + len(spread)) / _KEPT_FRAMES)][1:]
    for done, index in enumerate(chosen):
        progress(done / len(chosen))
        for picture in source.frames(index, index + 1):
            latest, image, found = drift.follow(picture, latest)
            if found:
                seen[index] = Sample(float(source.times[index]), latest, image)
                frames += [(picture, latest)] * (index in kept)
    spread = [index for index in (frame, *spread) if index in seen]
    rough = median_picture([seen[index].image for index in spread[::3]])
    seen = {
        index: one._replace(image=exposed(one.image, exposure_gain(one.image, rough))) for index, one in seen.items()
    }
    samples, usual = {index: seen[index] for index in spread}, median_picture([seen[index].image for index in spread])
    return Survey(camera, view, usual, samples, {index: seen[index] for index in run if index in seen}, frames)


def learn_ball(seen: Survey, click: Click) -> BallFinder:
    """The click is in the survey's marked frame."""
    camera, view, usual, clicked = seen.camera, seen.view, seen.usual, seen.samples[click.frame].image
    samples, allowed = np.array([sample.image for sample in seen.samples.values()]), search_area(view, camera)
    radius = camera.table.ball_radius * view.scale
    point, appearance = _first_appearance(clicked, view.from_floor(camera.to_table(click[:2])), radius, click)
    floor = _without_resting_ball(usual, samples, appearance, point)
    if length := StreakFinder(radius).length_at(point, BallFinder(appearance, floor, allowed).compare(clicked)):
        first = _unblurred(appearance, clicked, floor, point, length)
    else:
        first = _with_measured_size(appearance, clicked, floor, point)
    appearance = _with_typical_colour(first, samples, floor, allowed)
    # Figures of a like colour can draw the appearance toward theirs, and the click is all that is certain.
    before, after = (
        _count_rivals(BallFinder(one, floor, allowed), clicked, point, one.radius) for one in (first, appearance)
    )
    if after > before + 1:
        appearance = replace(first, tolerance=_NARROW_TOLERANCE)
    (x, y), height = view.from_floor(camera.position[:2]).tolist(), float(camera.position[2] * view.scale)
    appearance = replace(appearance, viewpoint=(x, y, height), stretch=stretch_at(point, (x, y, height)))
    # A ball in brighter light than its appearance is found as well, and one in shade is not.
    if _SHADE * appearance.colour[0] > np.median(colours(floor)[..., 0]):
        appearance = replace(appearance, colour=appearance.colour * np.float32(_SHADE))
    finder = BallFinder(appearance, floor, allowed)
    finder.discount_common_colours(samples)
    finder.measure_outline(samples)
    return finder


def check_click(source: FrameSource, click: Click) -> None:
    if not 0 <= click.frame < len(source):
        raise FuzbaiError(f"The ball is marked in frame {click.frame}, but the frames run from 0 to {len(source) - 1}.")
    width, height = source.size
    if not (0 <= click.x <= width and 0 <= click.y <= height):
        raise FuzbaiError(f"The ball at {click.x:g},{click.y:g} is outside the upright picture of {width} × {height}.")


def check_on_floor(source: FrameSource, camera: Camera, click: Click) -> None:
    check_click(source, click)
    half = np.array([camera.table.length, camera.table.width]) / 2
    if not (np.abs(camera.to_table(click[:2]) - half) < half + 3 * camera.table.ball_radius).all():
        raise FuzbaiError(f"The ball at {click.x:g},{click.y:g} is not on the floor between the corners.")


def marked_camera(source: FrameSource, corners: ArrayLike, table: Table, frame: int) -> Camera:
    """Returns the camera with its lens's bend. Refuses corners between which no table is seen."""
    camera = Camera.from_corners(corners, table, source.size)
    if (radius := camera.pixels_per_metre((table.length / 2, table.middle)) * table.ball_radius) < _SMALLEST_BALL:
        raise FuzbaiError(f"The table is too small in the picture: its ball would be {2 * radius:.1f} pixels wide.")
    view = TopView(camera)
    lines = Lines(view, camera, view.of(source.frame(frame), camera))
    bend = lines.bend()
    if lines.count_across(bend) < _MIN_EDGES:
        raise FuzbaiError(
            f"No table is seen between the corners in frame {frame}: no rods or lines run across it. The "
            "corners are the floor's, clockwise, and the first side is a long one."
        )
    return Camera.from_corners(corners, table, source.size, bend)


def _sample_frames(source: FrameSource, marked: int) -> list[int]:
    frames = source.keyframes[source.keyframes < len(source)]
    if _SAMPLES // 3 <= len(frames) < _SAMPLES * 2 // 3 and len(source) > _LONGEST_RUN:
        frames = np.union1d(frames, np.minimum(frames + _AFTER_KEYFRAME, len(source) - 1))
    elif len(frames) < _SAMPLES * 2 // 3:
        start = max(0, min(marked, len(source) - _LONGEST_RUN))
        run = np.linspace(start, min(len(source), start + _LONGEST_RUN) - 1, _SAMPLES)
        frames = np.union1d(run.astype(int), frames)
    chosen = frames[np.linspace(0, len(frames) - 1, min(len(frames), _SAMPLES)).astype(int)]
    return [index for index in chosen.tolist() if index != marked]


def _run_frames(source: FrameSource, marked: int) -> list[int]:
    step = max(1, round(source.rate / _RUN_RATE))
    before = max(0, _RUN_FRAMES - len(range(marked, len(source), step)))
    return list(range(marked - step * min(before, marked // step), len(source), step))[:_RUN_FRAMES]


def search_area(view: TopView, camera: Camera) -> Image:
    """A ball can show on the field, with room for corners that are a little off, and in the goals' mouths."""
    table = camera.table
    floor = view.to_floor(np.dstack(np.meshgrid(*map(np.arange, view.size))))
    half = np.array([table.length, table.width]) / 2
    place = np.abs(camera.to_table(camera.to_pixel(floor), table.ball_radius) - half)
    in_mouth = (place[..., 1] < table.goal_width / 2) & (place[..., 0] < half[0] + 2.5 * table.ball_radius)
    return np.asarray((place < half + table.ball_radius).all(axis=-1) | in_mouth, np.uint8)


def _distances(image: Image | FloatImage, point: Floats) -> Floats:
    height, width = image.shape[:2]
    return np.asarray(np.hypot(*np.meshgrid(np.arange(width) - point[0], np.arange(height) - point[1])))


def _first_appearance(image: Image, click: Floats, radius: float, marked: Click) -> tuple[Floats, BallAppearance]:
    """Returns the disc near the click that differs most from its surroundings."""
    seen = colours(image)
    inner = cv2.filter2D(seen, -1, disc(0.8 * radius))
    contrast = np.linalg.norm(inner - colours(bare_floor(image, radius)), axis=-1)
    away = _distances(image, click) / radius
    # A brighter figure beside the ball must not draw the disc onto itself.
    other_colour = np.linalg.norm(inner - inner.reshape(-1, 3)[away.argmin()], axis=-1)
    merit = np.where(away < 0.9, (contrast - 0.5 * other_colour) * (1 - 0.3 * away**2), -np.inf)
    y, x = np.unravel_index(np.argmax(merit), contrast.shape)
    if contrast[y, x] < _MIN_CONTRAST:
        raise FuzbaiError(
            f"No ball is seen at {marked.x:g},{marked.y:g} in frame {marked.frame}: nothing there stands out from "
            "the floor. Mark it in a frame in which it lies free."
        )
    point = np.array([x, y], float)
    return point, BallAppearance(seen[_distances(image, point) < 0.65 * radius].mean(axis=0), radius)


def _without_resting_ball(usual: Image, samples: Image, appearance: BallAppearance, click: Floats) -> Image:
    """The usual picture has the ball in it wherever that lay for half the clip."""
    floor, radius = usual.copy(), appearance.radius
    bare = bare_floor(usual, radius)
    spots = BallFinder(appearance, bare, np.ones(usual.shape[:2], np.uint8)).find(usual)
    for point in [click, *spots.points[spots.scores > 0.5]]:
        away = _distances(usual, point)
        middle, whole = away < 0.65 * radius, away < 1.8 * radius
        if not middle.any():  # at the view's edge
            continue
        around = colours(bare)[middle].mean(axis=0)
        contrast = np.linalg.norm(appearance.colour - around)
        shown = samples[:, middle].mean(axis=1) @ colours(np.eye(3, dtype=np.uint8)[None])[0]
        with_ball = np.linalg.norm(shown - appearance.colour, axis=1) < 0.4 * contrast
        empty = np.linalg.norm(shown - around, axis=1) < 0.5 * contrast
        if with_ball.mean() < 0.3:
            continue
        if (empty & ~with_ball).sum() >= 2:
            floor[whole] = np.median(samples[:, whole][empty & ~with_ball], axis=0)
        elif point is click:
            floor = np.asarray(cv2.inpaint(floor, (away < 1.5 * radius).astype(np.uint8), 3, cv2.INPAINT_TELEA))
    return floor


def _with_measured_size(appearance: BallAppearance, image: Image, floor: Image, point: Floats) -> BallAppearance:
    """Measures the ball's size against the empty floor, since the table's size or its ball's may be a guess."""
    seen, empty = colours(image), colours(floor)
    towards = appearance.colour - empty
    share = np.clip(((seen - empty) * towards).sum(axis=-1) / ((towards**2).sum(axis=-1) + 25), 0, 1)
    near = _distances(image, point) < 0.7 * appearance.radius
    # A disc gains by every pixel that is more ball than floor, and loses by every other.
    gains = [cv2.filter2D(share - 0.4, -1, disc(size * appearance.radius))[near].max() * size**2 for size in _SIZES]
    radius = float(_SIZES[np.argmax(gains)] * appearance.radius)
    # A figure of a like colour that touches the ball would add to it, but only to one side.
    rings = cv2.warpPolar(share, (len(_SIZES) * 2, 32), point.tolist(), 2 * appearance.radius, cv2.INTER_LINEAR)
    widest = 2 * appearance.radius * (np.median(rings, axis=0) > 0.4).mean()
    return BallAppearance(appearance.colour, min(radius, max(appearance.radius, float(widest))))


def _unblurred(appearance: BallAppearance, image: Image, floor: Image, point: Floats, length: float) -> BallAppearance:
    """In a streak of this many radii, the ball was in each spot for only a part of the time that light came in."""
    middle = _distances(image, point) < 0.65 * appearance.radius
    seen, empty = ((picture[middle].mean(axis=0) / 255) ** _GAMMA for picture in (image, floor))
    brightest = ((1 - empty) / np.maximum(seen - empty, 1e-6)).min()
    light = np.maximum(empty + (seen - empty) * min(length / 2, brightest), 0)
    return replace(appearance, colour=colours((255 * light[None, None] ** (1 / _GAMMA)).astype(np.uint8))[0, 0])


def _with_typical_colour(appearance: BallAppearance, samples: Image, floor: Image, allowed: Image) -> BallAppearance:
    """The click shows the ball in one spot's light. Its colour is moved toward that of free balls in the samples."""
    finder = BallFinder(
        replace(appearance, colour=_untinted(appearance.colour), tolerance=_WIDE_TOLERANCE), floor, allowed
    )
    points, scores, features = (np.concatenate(part) for part in zip(*map(finder.find, samples), strict=True))
    solid = (features[:, FILLED] > 0.55) & (scores > 0.3)
    # Figures keep to their rods, so many of them share an x.
    beside = (np.abs(points[:, None, 0] - points[solid, 0]) < 1.5 * appearance.radius).sum(axis=1)
    free = solid & (features[:, CROWDED] < 0.5 * features[:, FILLED]) & (beside <= max(3, len(samples) // 6))
    found = np.median([appearance.colour, *features[free & (scores > 0.5), COLOUR]], axis=0)
    return replace(appearance, colour=_untinted((appearance.colour + 2 * found) / 3))


def _count_rivals(finder: BallFinder, image: Image, ball: Floats, radius: float) -> int:
    """Counts the things in the picture that look more like the ball than the ball does."""
    points, scores, _ = finder.find(image)
    own = scores[np.linalg.norm(points - ball, axis=1) < 1.5 * radius].max(initial=0.0)
    return int((scores > own).sum())


def _untinted(colour: FloatImage) -> FloatImage:
    """A pale ball is taken to be nearer to white than it looks. A ball of strong colour is left alone."""
    tint = np.hypot(*colour[1:]) / max(1.0, colour[0])
    kept = np.interp(tint, [_TINT, 2.2 * _TINT, 4 * _TINT], [0.3, 0.5, 1.0])
    return np.asarray(colour * [1, kept, kept], np.float32)
