"""What is drawn for a moment of a log: the table, the score, the open lanes and where a rod should have stood."""

from dataclasses import replace

import numpy as np

from fuzbai_app.analysis.chances.captions import cover_in_words, options_in_words
from fuzbai_app.analysis.chances.results import Cover, Judgement, Lane, ShotOptions, ShotReview
from fuzbai_app.core.table.events import tally
from fuzbai_app.core.table.frames import LONGEST_FRAME, Frame
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.scene import MARK, TRAIL_SECONDS, GhostRod, Ribbon, Scene, between, camera_ghosts, ring, trail
from fuzbai_app.recording.log import Header, MatchLog

_BEFORE, _AFTER = 0.02, 0.8  # s about a kick, for which its verdict shows
WHITE = "#ffffff"
HEIGHT = 0.003  # m above the floor, of a mark


def frame_at(log: MatchLog, time: float) -> Frame:
    frames = log.frames
    if not len(frames):
        return Frame.empty()
    index = frames.index_at(time)
    before, after = frames[index], frames[min(index + 1, len(frames) - 1)]
    gap = after.time - before.time
    if time - before.time < 1e-6 or not 0 < gap <= LONGEST_FRAME:
        return before
    return between(before, after, (time - before.time) / gap)


def scene_at(log: MatchLog, time: float, ghosts: bool = False) -> Scene:
    frame = frame_at(log, time)
    if log.video:  # it often shows a rod's slide but not its angle, and the rod is then drawn upright
        frame = replace(frame, rod_angle=np.nan_to_num(frame.rod_angle))
    path = np.vstack([log.frames.ball_position[log.frames.span(time - TRAIL_SECONDS, time)], frame.ball_position])
    seen = camera_ghosts(log.table, log.cameras[log.cameras.index_at(time)]) if ghosts and log.cameras else []
    return Scene(frame, log.table, (), [trail(path)], seen, score=score_at(log, time), drives=drives_of(log.header))


def drives_of(header: Header) -> tuple[Team, ...]:
    """The teams that an agent played. At the real table that is red, and an import has only people."""
    if header.source == "simulator":
        return tuple(team for team in Team if not header.is_person(team))
    return (Team.RED,) if header.source == "live" else ()


def score_at(log: MatchLog, time: float) -> tuple[int, int] | None:
    return None if log.events is None else tally(event for event in log.events if event.time <= time + 1e-6)


def verdict_at(judgement: Judgement | None, time: float) -> ShotReview | None:
    near = [v for v in (judgement.verdicts if judgement else ()) if -_BEFORE <= time - v.shot.time <= _AFTER]
    return min(near, key=lambda verdict: abs(verdict.shot.time - time), default=None)


def lane_ribbons(lane: Lane, best: bool) -> list[Ribbon]:
    """Each straight by itself, so that a bank shot keeps its width at the wall."""
    points = np.array([(x, y, HEIGHT) for x, y in lane.path])
    colour, width, opacity = (MARK, 0.011, 0.95) if best else (WHITE, 0.004, 0.6)
    return [Ribbon(points[n : n + 2], colour, width, opacity=opacity) for n in range(len(points) - 1)]


def with_advice(scene: Scene, options: ShotOptions | None, cover: Cover | None) -> Scene:
    lanes = options.lanes if options else ()
    ribbons = [leg for lane in reversed(lanes) for leg in lane_ribbons(lane, lane is lanes[0])]
    if cover is None:
        return replace(scene, ribbons=[*scene.ribbons, *ribbons])
    ribbons.append(ring(*cover.spot, 2 * scene.table.ball_radius, WHITE, z=HEIGHT))
    return replace(scene, ribbons=[*scene.ribbons, *ribbons], ghost_rods=[GhostRod(cover.rod, cover.position)])


def advice_in_words(options: ShotOptions | None, cover: Cover | None) -> str:
    sentences = [options_in_words(options)] if options else []
    if cover:
        sentences.append(cover_in_words(cover))
    return " ".join(sentences)
