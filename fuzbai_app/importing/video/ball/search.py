"""Finding the ball without a click. It is the one thing that lies free on the floor, or else that gets about on it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.ball.spots import SAME_COLOUR, SAME_HUE, Spot, SpotFinder, size_of
from fuzbai_app.importing.video.ball.survey import search_area
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.drift import CameraFollower, DriftSchedule
from fuzbai_app.importing.video.geometry.top_view import TopView
from fuzbai_app.importing.video.reading.source import FrameSource, Image
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.jobs import Progress

_RUN = 120  # frames that are compared with their own median
_MOST_RUNS = 15
# Lengths are in the ball's radii.
_FOOT_SWING, _FIGURE_SWING = 6.0, 15.0  # that the middle of a foot may cover, and all the parts of a figure
_STEP, _LONGEST_STEP = 3.0, 20.0  # from one frame to the next, of a disc and of a streak
_PLACE = 2.0  # between two places that count as different
_NEXT_FRAMES = 2  # within which a ball that moves is seen again
_BRIEF = 15  # spots
_STREAK = 1.5  # times as long as wide
_COLOURS_TRIED = 30
_CLEAR_SHARE = 0.25  # of the best spot's quality
_SOON = 10  # frames
_ENOUGH_PLACES = 5  # in which the ball lay free, after which no more frames are read
_ROUND = 2.0  # times as long as wide, at most
_FREE = 0.78  # share of what lies around a spot that must be floor
_OFF_THE_RODS = 0.6  # radii from rods and lines
_PLAIN_DISC = 0.8  # the quality that the best needs, if it lay free in fewer places
_LEAD = 2.0  # times the support of any other colour


class FoundBall(NamedTuple):
    click: Click
    corners: Floats  # the floor's, in the click's frame


def find_ball(source: FrameSource, camera: Camera, progress: Progress, start: int = 0) -> FoundBall | None:
    """`camera` is that of frame `start`. Returns None unless one thing clearly behaves as the ball does."""
    view = TopView(camera)
    radius, allowed = camera.table.ball_radius * view.scale, search_area(view, camera)
    cameras: dict[int, Camera] = {}
    ends = view.from_floor([0, camera.table.length])
    spots, ball = list[Spot](), list[Spot]()
    drift = CameraFollower(view, camera, view.of(source.frame(start), camera))
    for run in _runs(source, view, drift, camera, start, progress):
        cameras |= {frame: one for frame, (one, _) in run.items()}
        finder = SpotFinder([image for _, image in run.values()], allowed, radius)
        spots += [spot for frame, (_, image) in run.items() for spot in finder.find(frame, image)]
        lying_free = [_as_disc(spot) for spot in spots if _lies_free(spot) and ends[0] < spot.point[0] < ends[1]]
        if len(ball := _leading(lying_free, radius)) >= _ENOUGH_PLACES:
            break
    else:
        ball = ball if len(ball) > 1 and ball[0].quality > _PLAIN_DISC else _seen_to_travel(spots, radius)
    if not ball:
        return None
    on_field = [spot for spot in ball if ends[0] < spot.point[0] < ends[1]]
    # Its colour is truest where it is sharp and over plain floor, and not in the dark of a goal.
    best = max(on_field or ball, key=lambda spot: spot.quality / spot.length * (0.1 + spot.clearance**2))
    x, y = cameras[best.frame].to_pixel(view.to_floor(best.plainest)).round(1).tolist()
    measured, _, _ = drift.follow(source.frame(best.frame), cameras[best.frame])  # a run measures only some frames
    return FoundBall(Click(x, y, best.frame), measured.corners)


def _runs(
    source: FrameSource, view: TopView, drift: CameraFollower, camera: Camera, start: int, progress: Progress
) -> Iterator[dict[int, tuple[Camera, Image]]]:
    """Yields the cameras and top views of runs of frames. They lie ever further apart, since play may begin late."""
    unread = max(0, len(source) - start - _MOST_RUNS * _RUN)
    firsts = [start + n * _RUN + round(unread * (n / _MOST_RUNS) ** 3) for n in range(_MOST_RUNS)]
    for done, first in enumerate(firsts):
        run, schedule, has_floor = {}, DriftSchedule(view), False
        for picture in source.frames_in_batches(first, first + _RUN):
            progress((done + (picture.index - first) / _RUN) / len(firsts))
            time, before = float(source.times[picture.index]), camera
            if not has_floor or schedule.is_due(time, 0.0):
                camera, image, has_floor = drift.follow(picture, before)
                schedule.note(time, before, camera)
            else:
                image = view.of(picture, camera)
            if has_floor:
                run[picture.index] = camera, image
        if run:
            yield run


def _lies_free(spot: Spot) -> bool:
    """No part of a figure is round, away from its rod, and has floor all around it."""
    return spot.length < _ROUND and spot.free > _FREE and spot.clearance > _OFF_THE_RODS


def _as_disc(spot: Spot) -> Spot:
    """Such a spot is judged by its shape alone, since a white ball has the colour of the rods and the lines."""
    return spot._replace(quality=spot.free**2 * spot.clearance / spot.length)


def _seen_to_travel(spots: list[Spot], radius: float) -> list[Spot]:
    ball = _leading(_travelling(spots, radius), radius)
    # Odd glimpses of figures are scattered through a clip, but a ball is clear in one place soon after another.
    clear = [spot for spot in ball if spot.quality > _CLEAR_SHARE * ball[0].quality]
    follow_soon = (np.diff(sorted(spot.frame for spot in clear)) <= _SOON).any()
    return ball if follow_soon and any(spot.clearance > _OFF_THE_RODS for spot in clear) else []


def _travelling(spots: list[Spot], radius: float) -> list[Spot]:
    """Of spots in the order of their frames, returns those that follow each other as no foot can."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to load, and needed only for a ball that never lies free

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
            if (near or shot) and spot.change @ other.change > SAME_HUE * size_of(spot.change) * size_of(other.change):
                chains.merge(n, m)
    found = [[spots[n] for n in sorted(chain)] for chain in chains.subsets()]
    return [spot for chain in found if _is_no_foot(chain, radius) for spot in chain]


def _is_no_foot(chain: list[Spot], radius: float) -> bool:
    """At a slant a figure's parts reach further, but they stay in view, while a shot is gone within a few frames."""
    along = np.ptp([spot.point[0] for spot in chain]) / radius
    return bool(along > (_FOOT_SWING if len(chain) <= _BRIEF else _FIGURE_SWING))


def _leading(spots: list[Spot], radius: float) -> list[Spot]:
    """Returns the spots of the colour that shows best in the most places, if it clearly does."""
    if not spots:
        return []
    seen, changes = np.array([spot.colour for spot in spots]), np.array([spot.change for spot in spots])
    contrasts = size_of(changes)

    def like(n: int, leeway: float) -> Column:
        """A blurred ball keeps its hue, and one on another part of the floor keeps its colour."""
        same_hue = 1 - changes @ changes[n] / (contrasts * contrasts[n]) < leeway**2 * (1 - SAME_HUE)
        return np.asarray(same_hue | (size_of(seen - seen[n]) < leeway * SAME_COLOUR * contrasts[n]))

    def best_group(among: Column) -> tuple[list[Spot], int]:
        tried = sorted(np.flatnonzero(among).tolist(), key=lambda n: -spots[n].quality)[:_COLOURS_TRIED]
        groups = [(_one_a_place([spots[m] for m in np.flatnonzero(among & like(n, 1))], radius), n) for n in tried]
        return max(groups, key=lambda group: _support(group[0]), default=([], 0))

    ball, typical = best_group(np.ones(len(spots), bool))
    rival, _ = best_group(~like(typical, 2))
    return ball if _support(ball) > _LEAD * _support(rival) else []


def _one_a_place(spots: list[Spot], radius: float) -> list[Spot]:
    """Returns the best in each place and frame, the best of all first."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.quality):
        if all(spot.frame != other.frame and math.dist(spot.point, other.point) > _PLACE * radius for other in kept):
            kept.append(spot)
    return kept


def _support(spots: list[Spot]) -> float:
    return sum(spot.quality**2 for spot in spots)
