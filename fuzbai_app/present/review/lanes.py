"""The twin's view of a moment, drawn on the table: the open lanes, and where a rod should have stood."""

from dataclasses import replace

import numpy as np

from fuzbai_app.analysis.chances.captions import cover_in_words, options_in_words
from fuzbai_app.analysis.chances.results import Cover, Judgement, Lane, ShotOptions, ShotReview
from fuzbai_app.present.scene import MARK, GhostRod, Ribbon, Scene, ring

_BEFORE, _AFTER = 0.02, 0.8  # s about a kick, for which its verdict shows
_OPEN = "#ffffff"
_HEIGHT = 0.003  # m above the floor


def verdict_at(judgement: Judgement | None, time: float) -> ShotReview | None:
    near = [v for v in (judgement.verdicts if judgement else ()) if -_BEFORE <= time - v.shot.time <= _AFTER]
    return min(near, key=lambda verdict: abs(verdict.shot.time - time), default=None)


def _legs(lane: Lane, best: bool) -> list[Ribbon]:
    """Each straight by itself, so that a bank shot keeps its width at the wall."""
    points = np.array([(x, y, _HEIGHT) for x, y in lane.path])
    colour, width, opacity = (MARK, 0.011, 0.95) if best else (_OPEN, 0.004, 0.6)
    return [Ribbon(points[n : n + 2], colour, width, opacity=opacity) for n in range(len(points) - 1)]


def with_advice(scene: Scene, options: ShotOptions | None, cover: Cover | None) -> Scene:
    lanes = options.lanes if options else ()
    ribbons = [leg for lane in reversed(lanes) for leg in _legs(lane, lane is lanes[0])]
    if cover is None:
        return replace(scene, ribbons=[*scene.ribbons, *ribbons])
    ribbons.append(ring(*cover.spot, 2 * scene.table.ball_radius, _OPEN, z=_HEIGHT))
    return replace(scene, ribbons=[*scene.ribbons, *ribbons], ghost_rods=[GhostRod(cover.rod, cover.position)])


def advice_in_words(options: ShotOptions | None, cover: Cover | None) -> str:
    sentences = [options_in_words(options)] if options else []
    if cover:
        sentences.append(cover_in_words(cover))
    return " ".join(sentences)
