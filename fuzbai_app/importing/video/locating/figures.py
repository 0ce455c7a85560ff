"""The figures on the rods. Their numbers and spacing tell rods from other lines, and their colours tell the teams."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, median_filter
from scipy.signal import find_peaks

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import sample
from fuzbai_app.recording.log import Column

_STEP = 0.005  # m along a rod
_ALONG = np.arange(-1.5, 1.5, _STEP)  # m from the middle that the camera assumes
_ACROSS = np.linspace(-0.014, 0.014, 7)  # m from a rod's axis: a figure's depth
_BARE = 0.12  # m of rod, most of which has no figure
_BLUR = 0.007  # m
_FAINTEST = 3.0  # difference of colour, below which nothing counts as a clear figure
_STRETCHES = np.linspace(0.86, 1.14, 15)  # of the layout's spacing, since tables differ
_STRETCH_COST = 1.2  # score lost by the square of a stretch, for each gap between figures
_SLACK = 0.02  # m by which a rod may slide further than the layout's
_PLAINLY = 15.0  # difference of colour that leaves no doubt
_AROUND = np.linspace(-0.04, 0.04, 33)  # m from a rod's axis, within which a figure's thickness is measured
_AS_THICK = 0.8  # share of the thickest figure's on the rod
_CLEAR_FIGURES, _CLEAR_ROW = 0.55, 0.3  # scores of all the rods, and of each that has more than one figure
_RED = np.array([0.0, 0.9, 0.44])  # the direction of red in CIELAB


class FigureRows(NamedTuple):
    """Each sequence has an entry for every rod."""

    rods: tuple[Rod, ...]
    scores: Floats  # up to 1, where the rod has clear figures at the right spacing and none between them
    places: list[Floats]  # y in m
    colours: Floats
    shift: float  # m from the camera's middle of the table to the one that the figures suggest

    @property
    def score(self) -> float:
        return float(np.average(self.scores, weights=[rod.figures for rod in self.rods]))

    @property
    def are_clear(self) -> bool:
        rows = [score for rod, score in zip(self.rods, self.scores, strict=True) if rod.figures > 1]
        return self.score > _CLEAR_FIGURES and min(rows, default=0.0) > _CLEAR_ROW

    @property
    def team_colours(self) -> Floats:
        """These are of the teams that the layout calls red and blue. A lone figure may be a bumper."""
        weights = np.array([[(rod.team is team) * (rod.figures - 1) for rod in self.rods] for team in Team])
        return np.asarray(weights @ self.colours / np.maximum(1, weights.sum(axis=1, keepdims=True)))

    @property
    def ends_are_swapped(self) -> bool:
        red, blue = self.team_colours @ _RED
        return bool(blue > red)

    @property
    def teams_fit(self) -> bool:
        """They don't if a row plainly has the other team's colour."""
        pairs = zip(self.rods, np.linalg.norm(self.colours[:, None] - self.team_colours, axis=2), strict=True)
        return not any(rod.figures > 2 and to[rod.team] - to[1 - rod.team] > _PLAINLY for rod, to in pairs)


def find_figures(colours: Column, camera: Camera) -> FigureRows:
    """`colours` is the picture in CIELAB."""
    table = camera.table
    x, y = np.array([rod.x for rod in table.rods])[:, None] + _ACROSS, table.middle + _ALONG
    pixels = camera.to_pixel(np.dstack(np.meshgrid(x.ravel(), y)), table.rod_height).astype(np.float32)
    strips = np.asarray(sample(colours, pixels), float).reshape(len(y), *x.shape, 3).mean(axis=2).swapaxes(0, 1)
    bare = np.apply_along_axis(median_filter, 1, strips, round(_BARE / _STEP) + 1)
    change = np.linalg.norm(gaussian_filter1d(strips - bare, _BLUR / _STEP, axis=1), axis=2)
    in_picture = np.asarray(((pixels >= 0) & (pixels < camera.size)).all(axis=2))
    shown = in_picture[:, len(_ACROSS) // 2 :: len(_ACROSS)].T
    change *= shown
    # One team may stand out far less than the other, so each rod has its own measure.
    clear = np.maximum(_FAINTEST, np.sort(change, axis=1)[:, -round(_BARE / _STEP), None])
    rows = [_rows(signal, rod) for signal, rod in zip(np.tanh(change / clear), table.rods, strict=True)]

    slides = [round((rod.travel / 2 + _SLACK) / _STEP) for rod in table.rods]
    best = [maximum_filter1d(row.max(axis=0), 2 * slide + 1) for row, slide in zip(rows, slides, strict=True)]
    total = np.array([rod.figures for rod in table.rods]) @ best
    middle = round(np.flatnonzero(total == total.max()).mean())
    scores, places, seen = [], [], []
    for rod, row, slide, strip in zip(table.rods, rows, slides, strips, strict=True):
        reached = np.where(np.abs(np.arange(len(y)) - middle) <= slide, row, -np.inf)
        stretch, centre = np.unravel_index(reached.argmax(), row.shape)
        cells = np.clip(centre + _teeth(rod, _STRETCHES[stretch : stretch + 1])[0, ::2], 0, len(y) - 1)
        scores.append(row[stretch, centre])
        places.append(y[cells])
        seen.append(np.median(strip[cells], axis=0))
    return FigureRows(table.rods, np.array(scores), places, np.array(seen), float(_ALONG[middle]))


def has_more_keepers(colours: Column, camera: Camera, figures: FigureRows) -> bool:
    """Whether both goals have three where the layout has one. A stop may have the team's colour, but is thinner."""
    table = camera.table
    for rod in (table.rods[0], table.rods[-1]):
        grid = np.dstack(np.meshgrid(rod.x + _AROUND, np.arange(0, table.width, _STEP)))
        seen = np.asarray(sample(colours, camera.to_pixel(grid, table.rod_height).astype(np.float32)), float)
        bare = np.median(seen, axis=0)
        own = figures.team_colours[rod.team] - np.median(bare[np.abs(_AROUND) <= _ACROSS[-1]], axis=0)
        if rod.figures > 1 or np.linalg.norm(own) < _PLAINLY:
            return False
        depth = np.clip((seen - bare) @ own / (own @ own), 0, 1).sum(axis=1)
        depth = gaussian_filter1d(depth, _BLUR / _STEP)
        if len(find_peaks(depth, _AS_THICK * depth.max(), distance=_BARE / _STEP)[0]) < 3:
            return False
    return True


def _teeth(rod: Rod, stretches: Floats) -> Column:
    """Returns the steps from a row's centre to its figures and to the gaps between them, in turn."""
    halves = np.arange(1 - rod.figures, rod.figures)
    return np.asarray(np.rint(stretches[:, None] * halves * rod.spacing / 2 / _STEP), int)


def _rows(signal: Floats, rod: Rod) -> Floats:
    """Scores a row of the rod's figures, by stretch and by the place of its centre."""
    seen = signal.take(_teeth(rod, _STRETCHES)[..., None] + np.arange(len(signal)), mode="clip")
    figures, gaps = seen[:, ::2], seen[:, 1::2].sum(axis=1) / max(1, rod.figures - 1)
    cost = _STRETCH_COST * (rod.figures - 1) * (_STRETCHES[:, None] - 1) ** 2
    return np.asarray((figures.mean(axis=1) + figures.min(axis=1)) / 2 - gaps - cost)
