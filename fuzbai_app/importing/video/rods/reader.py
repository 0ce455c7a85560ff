"""The eight rods' slides and angles in every frame. docs/explanation/video-tracking.md has the method."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import FrameSource, Image, VideoFrame
from fuzbai_app.importing.video.rods.angle import AngleReader
from fuzbai_app.importing.video.rods.slide import SlideReader
from fuzbai_app.importing.video.rods.strips import (
    AXIS,
    StripComparison,
    StripCutter,
    View,
    candidate_lines,
    compare,
    without_figures,
)
from fuzbai_app.recording.log import Column

_VIEWS = 9
_FADED = 0.85  # figures that the team's colour weakens to this share don't show that colour
_MIN_READ_SHARE = 0.1  # of the frames
_MAX_SLIDE_SPEED = 5.0  # m/s, at which a person may slide a rod
_TURN = math.radians(10), math.radians(70)  # between two readings. Less is noise, and more may be a misreading
_TURN_TIME = 0.35  # s between them, at most
_OTHER_SPACING = 0.06  # off the file's, as a share, from which the table is another one


class _RodCandidate(NamedTuple):
    """This is a line that may be a rod, and what the sampled frames show along it."""

    line: Floats
    likeness: float
    in_picture: Column
    bare: Image
    seen: list[StripComparison]


class _FoundRod(NamedTuple):
    line: Floats
    bare: Image
    slide: SlideReader
    angle: AngleReader


def _bars(candidates: Sequence[tuple[float, Floats]], views: Sequence[View]) -> Iterator[_RodCandidate]:
    cutter = StripCutter(views[0][1], np.array([line for _, line in candidates]))
    cut = np.stack([cutter.cut(*view) for view in views], axis=1)
    for (likeness, line), strips, shown in zip(candidates, cut, cutter.in_picture, strict=True):
        bare = without_figures(strips)
        yield _RodCandidate(line, likeness, shown[:, AXIS], bare, [compare(strip, bare) for strip in strips])


def _with_figures(
    rod: Rod, bars: Sequence[_RodCandidate], team_colour: Floats | None = None
) -> tuple[_RodCandidate, SlideReader]:
    tried = [(bar, SlideReader(rod, bar.seen, bar.in_picture, team_colour)) for bar in bars]
    return max(tried, key=lambda pair: pair[0].likeness ** 2 * pair[1].strength)


def _find_rods(views: Sequence[View]) -> list[_FoundRod]:
    """Finds the rods by shape alone, which tells each team's colour, and then by shape and colour."""
    camera, found = views[0][1], {}
    lines = candidate_lines(views)
    for team in Team:
        own = {rod: list(_bars(lines[rod.index], views)) for rod in camera.table.rods if rod.team is team}
        by_shape = {rod: _with_figures(rod, bars) for rod, bars in own.items()}
        team_colour = np.median(np.vstack([slide.colours for _, slide in by_shape.values()]), axis=0)
        for rod, bars in own.items():
            bar, slide = _with_figures(rod, bars, team_colour)
            if slide.strength < _FADED * by_shape[rod][1].strength:
                bar, slide = by_shape[rod]
            read = [(one.difference, slide.read(one)) for one in bar.seen]
            samples = [
                (difference, slide.figures(position)) for difference, position in read if math.isfinite(position)
            ]
            angle = AngleReader(camera, float(bar.line.mean()), bar.bare, samples)
            found[rod.index] = _FoundRod(bar.line, bar.bare, slide, angle)
    return [found[index] for index in range(ROD_COUNT)]


def _held_feet_up(times: Floats, angles: Floats) -> Column:
    """Returns the frames that are read as feet up while the rod is not seen to turn.

    A foot toward the camera and one away from it differ mostly in size, as one make of figure does from another.
    Players seldom hold their figures upside down, so such a reading is more likely an upright figure.
    """
    rows = np.flatnonzero(np.isfinite(angles))
    turn = np.abs(wrap_angle(np.diff(angles[rows])))
    turning = (turn > _TURN[0]) & (turn < _TURN[1]) & (np.diff(times[rows]) < _TURN_TIME)
    kept = np.abs(angles[rows]) <= math.pi / 2
    kept[1:] |= turning
    kept[:-1] |= turning
    return rows[~kept]


class RodReader:
    """Finds the rods in a few of the frames that `cameras` has, and then reads each picture that it is shown."""

    def __init__(self, source: FrameSource, cameras: Mapping[int, Camera]) -> None:
        frames = sorted(cameras)[:: math.ceil(len(cameras) / _VIEWS)]
        views, times = [(source.frame(frame), cameras[frame]) for frame in frames], source.times
        camera = views[0][1]
        self._rods, self._times = camera.table.rods, times
        self._found = _find_rods(views)
        self._cutter = StripCutter(camera, np.array([found.line for found in self._found]))
        self._position, self._angle = np.full((2, len(times), ROD_COUNT), np.nan)

    def watch(self, picture: VideoFrame, camera: Camera) -> None:
        for n, (found, strip) in enumerate(zip(self._found, self._cutter.cut(picture, camera), strict=True)):
            seen = compare(strip, found.bare)
            if math.isfinite(position := found.slide.read(seen)):
                self._position[picture.index, n] = position
                self._angle[picture.index, n] = found.angle.read(seen.difference, found.slide.figures(position))

    def readings(self) -> tuple[Floats, Floats]:
        """Returns positions and angles, each (frames, 8), without those that no rod could have reached."""
        position, angle = self._position.copy(), self._angle.copy()
        for rod in self._rods:
            rows = np.flatnonzero(np.isfinite(position[:, rod.index]))
            speed = np.abs(np.diff(position[rows, rod.index])) * rod.travel / np.diff(self._times[rows])
            leaps = np.flatnonzero(speed > _MAX_SLIDE_SPEED)
            impossible = rows[np.r_[leaps, leaps + 1]]
            position[impossible, rod.index] = angle[impossible, rod.index] = np.nan
            angle[_held_feet_up(self._times, angle[:, rod.index]), rod.index] = np.nan
        return position, angle

    def tell(self, account: Account) -> None:
        slides, angles = (np.isfinite(values).mean(axis=0) for values in self.readings())
        if not slides.any():
            account.warnings.append("No rod's figures could be made out. Check the corners, and the table (--table).")
            return
        account.closing.append(
            f"The rods' slides were read {slides.mean():.0%} of the time, and their angles {angles.mean():.0%}."
        )
        if lost := [rod.label for rod in self._rods if slides[rod.index] < _MIN_READ_SHARE]:
            account.warnings.append(
                f"The figures of these rods could not be made out: {', '.join(lost)}. Keep every rod in the picture, "
                "in good light, and check that the table (--table) has as many figures on them."
            )
        if other := [
            f"{rod.label} {found.slide.spacing * 1000:.0f} mm for {rod.spacing * 1000:.0f}"
            for rod, found in zip(self._rods, self._found, strict=True)
            if found.slide.clear and abs(found.slide.spacing - rod.spacing) > _OTHER_SPACING * rod.spacing > 0
        ]:
            account.warnings.append(
                f"The figures are spaced otherwise than the table says ({', '.join(other)}), so the twin shows them "
                "a little off. Check the corners, or describe this table (--table)."
            )
