"""The eight rods' slides and angles in every frame. docs/explanation/video-tracking.md has the method."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.importing.video.rods.angle import AngleReader, FoundRod, figure_contrast
from fuzbai_app.importing.video.rods.slide import (
    NO_COLOUR,
    BarComparison,
    BareBars,
    RodFigures,
    SlideReader,
    bar_columns,
    bars_by_axis,
)
from fuzbai_app.importing.video.rods.strips import AXIS, StripCutter, View, candidate_lines, without_figures
from fuzbai_app.recording.log import Column

_FADED = 0.6  # figures that the team's colour weakens to this share don't show that colour
_MIN_STRENGTH = 0.28  # of the usual rod's, below which what shows on a rod is no figure
_MIN_READ_SHARE = 0.1  # of the frames
_MAX_SLIDE_SPEED = 5.0  # m/s, at which a person may slide a rod
_TURN = math.radians(10), math.radians(70)  # between two readings. Less is noise, and more may be a misreading
_TURN_TIME = 0.35  # s between them, at most
_TRY_AGAIN = 0.025  # s after which an angle that the picture didn't show is looked for again
_AT_THE_BALL = 0.1  # m, within which it is looked for in every frame
_LONG_AGO = -1000.0  # s
_OTHER_SPACING = 0.06  # off the file's, as a share, from which the table is another one


class _RodCandidate(NamedTuple):
    """This is a line that may be a rod, and what the sampled frames show along it."""

    line: Floats
    likeness: float
    in_picture: Column
    strips: Image
    bare: Image
    seen: dict[int, BarComparison]


def _bars(candidates: Sequence[tuple[float, Floats]], views: Sequence[View], shrink: int) -> Iterator[_RodCandidate]:
    cutter = StripCutter(views[0][1], shrink, np.array([line for _, line in candidates]))
    cut = np.stack([cutter.cut(*view) for view in views], axis=1)
    for (likeness, line), strips, shown in zip(candidates, cut, cutter.in_picture, strict=True):
        bare = without_figures(strips)
        yield _RodCandidate(line, likeness, shown[:, AXIS], strips, bare, bars_by_axis(strips, bare))


def _with_figures(
    rod: Rod, bars: Sequence[_RodCandidate], team_colour: Floats = NO_COLOUR
) -> tuple[_RodCandidate, RodFigures]:
    tried = [(bar, RodFigures(rod, bar.seen, bar.in_picture, team_colour)) for bar in bars]
    return max(tried, key=lambda pair: pair[0].likeness ** 2 * pair[1].strength)


def _find_rods(views: Sequence[View], shrink: int) -> list[FoundRod]:
    """Finds the rods by shape alone, which tells each team's colour, and then by shape and colour."""
    table, found = views[0][1].table, {}
    lines = candidate_lines(views, shrink)
    for team in Team:
        own = {rod: list(_bars(lines[rod.index], views, shrink)) for rod in table.rods if rod.team is team}
        by_shape = {rod: _with_figures(rod, bars) for rod, bars in own.items()}
        team_colour = np.median(np.vstack([figures.colours for _, figures in by_shape.values()]), axis=0)
        for rod, bars in own.items():
            bar, figures = _with_figures(rod, bars, team_colour)
            if figures.strength < _FADED * by_shape[rod][1].strength:
                bar, figures = by_shape[rod]
            found[rod.index] = bar, figures
    usual = np.median([figures.strength for _, figures in found.values()])
    for _, figures in found.values():
        figures.clear &= bool(figures.strength > _MIN_STRENGTH * usual)
    in_order = (found[index] for index in range(ROD_COUNT))
    return [FoundRod(own, bar.line, bar.bare, figure_contrast(bar.strips, bar.bare, own)) for bar, own in in_order]


class _LastReadings:
    """Each rod's latest value that was not NaN."""

    def __init__(self) -> None:
        self._values, self._times = np.full((2, ROD_COUNT), np.nan)

    def change_to(self, values: Floats, time: float) -> tuple[Floats, Floats]:
        """Returns by how much these differ from the latest, and how many seconds lie between them."""
        change, seconds, read = values - self._values, time - self._times, np.isfinite(values)
        self._values[read], self._times[read] = values[read], time
        return change, seconds


class RodReader:
    """Finds the rods in a few views, and then reads the pictures that it is shown, in the order of their times."""

    def __init__(self, views: Sequence[View], shrink: int) -> None:
        camera, found = views[0][1], _find_rods(views, shrink)
        self._figures = [rod.figures for rod in found]
        self._starts, self._travels = np.array([(one.start, one.rod.travel) for one in self._figures]).T
        columns = np.array([bar_columns(rod.figures.axis) for rod in found])
        self._cutter = StripCutter(camera, shrink, np.array([rod.line for rod in found]), columns[:, None] - AXIS)
        self._bare = BareBars(np.array([rod.bare[:, own] for rod, own in zip(found, columns, strict=True)]))
        self._slides = SlideReader(self._figures)
        self._angled = np.flatnonzero([math.isfinite(rod.contrast) for rod in found])
        angled = [found[n] for n in self._angled]
        self._angle_reader = AngleReader(camera, shrink, angled) if angled else None
        self._angle_shown, self._all_tried_at = np.zeros(ROD_COUNT, bool), -math.inf
        self._xs, self._at_the_ball = np.array([rod.x for rod in camera.table.rods]), np.zeros(ROD_COUNT, bool)
        self._last_middles, self._last_angles = _LastReadings(), _LastReadings()
        self.read(*views[0], _LONG_AGO)  # so that no live frame waits for the compiled loops to load

    def read(self, picture: VideoFrame, camera: Camera, time: float, ball_x: float = math.nan) -> tuple[Floats, Floats]:
        """Returns the positions and the angles, with NaN for those that the picture doesn't show."""
        if not math.isnan(ball_x):  # a kick may show an angle for only a frame, and its foot hides the ball
            self._at_the_ball = np.abs(self._xs - ball_x) < _AT_THE_BALL
        seen = self._bare.compare(self._cutter.cut(picture, camera))
        middles = self._slides.read(seen)
        slid, seconds = self._last_middles.change_to(middles, time)
        middles[np.abs(slid) > _MAX_SLIDE_SPEED * seconds] = np.nan
        angles, rods = np.full(ROD_COUNT, np.nan), self._angled
        if self._angle_reader:
            tried = np.where(self._angle_shown | self._at_the_ball | self._is_time_to_try_all(time), middles, np.nan)
            angles[rods] = self._angle_reader.read(picture, camera, tried[rods], seen.gains[rods])
            self._angle_shown = np.isfinite(angles)
        return (middles - self._starts) / self._travels, self._without_feet_up(angles, time)

    def _is_time_to_try_all(self, time: float) -> bool:
        if 0 < time - self._all_tried_at < _TRY_AGAIN:
            return False
        self._all_tried_at = time
        return True

    def _without_feet_up(self, angles: Floats, time: float) -> Floats:
        """Leaves out the rods that are read as feet up while they are not seen to turn.

        A foot toward the camera and one away from it differ mostly in size, as one make of figure does from another.
        Players seldom hold their figures upside down, so such a reading is more likely an upright figure.
        """
        turned, seconds = self._last_angles.change_to(angles, time)
        turn = np.abs(wrap_angle(turned))
        turning = (turn > _TURN[0]) & (turn < _TURN[1]) & (seconds < _TURN_TIME)
        return np.where((np.abs(angles) > math.pi / 2) & ~turning, np.nan, angles)

    def tell(self, positions: Floats, angles: Floats, account: Account) -> None:
        """Says how well the rods were read, given a clip's readings."""
        slides = np.isfinite(positions).mean(axis=0)
        if not slides.any():
            account.warnings.append("No rod's figures could be made out. Check the corners, and the table (--table).")
            return
        account.closing.append(
            f"The rods' slides were read {slides.mean():.0%} of the time, "
            f"and their angles {np.isfinite(angles).mean():.0%}."
        )
        if lost := [one.rod.label for one in self._figures if slides[one.rod.index] < _MIN_READ_SHARE]:
            account.warnings.append(
                f"The figures of these rods could not be made out: {', '.join(lost)}. Keep every rod in the picture, "
                "in good light, and check that the table (--table) has as many figures on them."
            )
        if other := [
            f"{one.rod.label} {one.spacing * 1000:.0f} mm for {one.rod.spacing * 1000:.0f}"
            for one in self._figures
            if one.clear and abs(one.spacing - one.rod.spacing) > _OTHER_SPACING * one.rod.spacing > 0
        ]:
            account.warnings.append(
                f"The figures are spaced otherwise than the table says ({', '.join(other)}), so the twin shows them "
                "a little off. Check the corners, or describe this table (--table)."
            )
