"""Finding the ball without a click. It is the one thing of its width and colour that gets about on the floor."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.ball.colours import FloatImage, colours
from fuzbai_app.importing.video.ball.survey import search_area
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.drift import CameraFollower
from fuzbai_app.importing.video.geometry.top_view import TopView, bare_floor, median_picture
from fuzbai_app.importing.video.reading.source import FrameSource, Image
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.jobs import Progress

_RUN = 120  # frames that are compared with their own median
_MEDIAN_OF = 16  # of those frames
_MAX_FRAMES = 15 * _RUN
_MIN_CHANGE = 6.0  # levels, from the usual picture and from the bare floor
# Lengths are in the ball's radii.
_THINNEST, _THICKEST = 0.55, 1.6  # half the width of a ball or its streak. A rod or a line is thinner
_MIDDLE = 0.8  # share of a spot's depth, from which a pixel is on its middle line
_RIM = 0.3, 1.0  # from a spot's edge
_AREA = 0.4, 8.0  # balls
_FOOT_SWING = 6.0  # that the middle of a foot may cover
_STEP, _LONGEST_STEP = 3.0, 20.0  # from one frame to the next, of a disc and of a streak
_PLACE = 2.0  # between two places that count as different
_SAME_COLOUR = 0.3  # share of a spot's contrast, within which another has its colour
_FLOOR_LIKE = 0.5  # likewise, within which what lies around it is floor
_SHADE_ANGLE = 0.12  # rad between the floor's colour and that of a shadow on it
_SAME_HUE = math.cos(0.35)  # between two changes of colour
_NEXT_FRAMES = 2  # within which a ball that moves is seen again
_ALONE = 0.9  # rarity
_STREAK = 1.5  # times as long as wide
_COLOURS_TRIED = 30
_CLEAR_SHARE = 0.25  # of the best spot's quality
_SOON = 10  # frames
_PLENTY = 12  # places, after which no more frames are read
_LEAD = 2.0  # times the support of any other colour


class _Spot(NamedTuple):
    frame: int
    point: Floats  # in the top view
    colour: FloatImage
    change: FloatImage  # from the floor's colour
    quality: float  # high where it lies free, and is clear and unlike the figures
    length: float  # over its width
    rarity: float  # 1 if nothing else in the frame has its colour
    plainest: Floats  # the point on its middle line that is furthest from rods and lines
    clearance: float  # radii from there to the nearest


class FoundBall(NamedTuple):
    click: Click
    corners: Floats  # the floor's, in the click's frame


def find_ball(source: FrameSource, camera: Camera, progress: Progress, start: int = 0) -> FoundBall | None:
    """`camera` is that of frame `start`. Returns None unless one thing clearly behaves as the ball does."""
    view = TopView(camera)
    drift = CameraFollower(view, camera, view.of(source.frame(start), camera))
    radius, cameras, spots = camera.table.ball_radius * view.scale, {}, []
    stop = min(len(source), start + _MAX_FRAMES)
    frames, latest, ball = source.frames(start, stop), camera, []
    for _ in range(start, stop, _RUN):
        images = {}
        for picture in islice(frames, _RUN):
            progress((picture.index - start) / (stop - start))
            latest, image, has_floor = drift.follow(picture, latest)
            if has_floor:
                cameras[picture.index], images[picture.index] = latest, image
        if images:
            finder = _SpotFinder(list(images.values()), search_area(view, camera), radius)
            spots += _travelling([spot for item in images.items() for spot in finder.find(*item)], radius)
        ball = _leading(spots, radius)
        if len(ball) >= _PLENTY:
            break
    if not ball:
        return None
    on_field = [spot for spot in ball if 0 < view.to_floor(spot.point)[0] < camera.table.length]
    # Its colour is truest where it is sharp and over plain floor, and not in the dark of a goal.
    best = max(on_field or ball, key=lambda spot: spot.quality / spot.length * (0.1 + spot.clearance**2))
    x, y = cameras[best.frame].to_pixel(view.to_floor(best.plainest)).round(1).tolist()
    return FoundBall(Click(x, y, best.frame), cameras[best.frame].corners)


class _SpotFinder:
    """Finds the patches of the ball's width that came onto the floor, and that are no row of figures."""

    def __init__(self, images: list[Image], allowed: Image, radius: float) -> None:
        usual = median_picture(images[:: 1 + len(images) // _MEDIAN_OF])
        self._floor, self._bare, self._radius = colours(usual), colours(bare_floor(usual, radius)), radius
        self._solid, self._edge, self._rim = (
            cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(share * radius) + 1,) * 2)
            for share in (_THINNEST, *_RIM)
        )
        self._field = allowed > 0
        plain = (_size(self._floor - self._bare) < _MIN_CHANGE).astype(np.uint8)
        self._clearance = np.minimum(cv2.distanceTransform(plain, cv2.DIST_L2, 3) / radius, _PLACE)

    def find(self, frame: int, image: Image) -> Iterator[_Spot]:
        seen, radius, reach = colours(image), self._radius, round(self._radius)
        seen -= np.median((seen[::8, ::8] - self._floor[::8, ::8]).reshape(-1, 3), axis=0)  # exposure changes
        change = seen - self._bare
        things = _size(change) > _MIN_CHANGE
        moved = self._thick(things & (_size(seen - self._floor) > _MIN_CHANGE))
        rows, columns = np.nonzero(self._thick(things))
        others = seen[rows, columns]
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(moved)
        for label in range(1, count):
            left, top, width, height, area = boxes[label].tolist()
            if not _AREA[0] < area / (math.pi * radius**2) < _AREA[1]:
                continue
            corner = np.maximum([left - reach, top - reach], 0)
            box = np.s_[corner[1] : top + height + reach, corner[0] : left + width + reach]
            own = (labels[box] == label).astype(np.uint8)
            depth = cv2.distanceTransform(own, cv2.DIST_L2, 3)
            core, thickness = depth > 0.6 * depth.max(), float(depth.max()) / radius
            colour, under = (np.median(picture[box][core], axis=0) for picture in (seen, self._bare))
            contrast = float(np.linalg.norm(colour - under))
            if thickness > _THICKEST or contrast < _MIN_CHANGE or _is_shadow(colour, under):
                continue
            band = labels[:, left : left + width]
            across = change[:, left : left + width][(band > 0) & (band != label)]
            if (across @ (colour - under) > _SAME_HUE * _size(across) * contrast).sum() > area / 3:
                continue  # a rod's figures move together
            middle = depth > _MIDDLE * depth.max()
            y, x = np.unravel_index(np.argmax(middle * (self._clearance[box] + depth / radius)), depth.shape)
            plainest, clearance = corner + np.array([x, y], float), float(self._clearance[box][y, x])
            cells = np.argwhere(core)[:, ::-1].astype(float)
            point = corner + cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()]
            # A part of a figure has the rest beside it, and a rod through it.
            rim = cv2.dilate(own, self._rim) > cv2.dilate(own, self._edge)
            free = float((_size(change[box][rim]) < _FLOOR_LIKE * contrast).mean())
            # Figures come in teams. Only a streak has its own colour further along the table.
            elsewhere = others[np.abs(rows - point[1]) > height / 2 + radius]
            rarity = area / (area + 2 * (_size(elsewhere - colour) < _SAME_COLOUR * contrast).sum())
            clarity = math.sqrt(contrast) * min(1.0, thickness) ** 2 * free**2 * rarity
            length = max(1.0, area / (math.pi * float(depth.max()) ** 2))  # the longer a streak, the fainter
            quality = clarity * math.sqrt(length)
            yield _Spot(frame, point, colour, colour - under, quality, length, rarity, plainest, clearance)

    def _thick(self, mask: Column) -> Column:
        return cv2.morphologyEx((mask & self._field).astype(np.uint8), cv2.MORPH_OPEN, self._solid)


def _size(change: FloatImage) -> FloatImage:
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", change, change)))


def _is_shadow(colour: FloatImage, floor: FloatImage) -> bool:
    alike = colour @ floor > math.cos(_SHADE_ANGLE) * np.linalg.norm(colour) * np.linalg.norm(floor)
    return bool(alike and colour[0] < floor[0])


def _travelling(spots: list[_Spot], radius: float) -> list[_Spot]:
    """Of spots in the order of their frames, returns those that follow each other as no foot can."""
    chains = DisjointSet(range(len(spots)))
    for n, spot in enumerate(spots):
        for m in range(n + 1, len(spots)):
            other = spots[m]
            if other.frame > spot.frame + _NEXT_FRAMES:
                break
            along, across = np.abs(other.point - spot.point) / radius
            # Only a ball that left a streak gets far in a frame.
            near = math.hypot(along, across) < _STEP * (other.frame - spot.frame)
            shot = max(spot.length, other.length) > _STREAK and along < _LONGEST_STEP and across < along / 2
            if (near or shot) and spot.change @ other.change > _SAME_HUE * _size(spot.change) * _size(other.change):
                chains.merge(n, m)
    found = [[spots[n] for n in sorted(chain)] for chain in chains.subsets()]
    return [spot for chain in found if _is_no_foot(chain, radius) for spot in chain]


def _is_no_foot(chain: list[_Spot], radius: float) -> bool:
    along, across = np.ptp([spot.point for spot in chain], axis=0) / radius
    is_alone = np.median([spot.rarity for spot in chain]) > _ALONE
    return bool(along > _FOOT_SWING or (is_alone and along > _PLACE and across > _FOOT_SWING))


def _leading(spots: list[_Spot], radius: float) -> list[_Spot]:
    """Returns the spots of the colour that shows best in the most places, if it clearly does."""
    if not spots:
        return []
    seen, changes = np.array([spot.colour for spot in spots]), np.array([spot.change for spot in spots])
    contrasts = _size(changes)

    def like(n: int, leeway: float) -> Column:
        """A blurred ball keeps its hue, and one on another part of the floor keeps its colour."""
        same_hue = 1 - changes @ changes[n] / (contrasts * contrasts[n]) < leeway**2 * (1 - _SAME_HUE)
        return np.asarray(same_hue | (_size(seen - seen[n]) < leeway * _SAME_COLOUR * contrasts[n]))

    def best_group(among: Column) -> tuple[list[_Spot], int]:
        tried = sorted(np.flatnonzero(among).tolist(), key=lambda n: -spots[n].quality)[:_COLOURS_TRIED]
        groups = [(_one_a_place([spots[m] for m in np.flatnonzero(among & like(n, 1))], radius), n) for n in tried]
        return max(groups, key=lambda group: _support(group[0]), default=([], 0))

    ball, typical = best_group(np.ones(len(spots), bool))
    rival, _ = best_group(~like(typical, 2))
    # Odd glimpses of figures are scattered through a clip, but a ball is clear in one place soon after another.
    clear = sorted(spot.frame for spot in ball if spot.quality > _CLEAR_SHARE * ball[0].quality)
    return ball if (np.diff(clear) <= _SOON).any() and _support(ball) > _LEAD * _support(rival) else []


def _one_a_place(spots: list[_Spot], radius: float) -> list[_Spot]:
    """Returns the best in each place and frame, the best of all first."""
    kept: list[_Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.quality):
        if all(spot.frame != other.frame and math.dist(spot.point, other.point) > _PLACE * radius for other in kept):
            kept.append(spot)
    return kept


def _support(spots: list[_Spot]) -> float:
    return sum(spot.quality**2 for spot in spots)
