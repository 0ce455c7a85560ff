"""Takes: stretches of a log, each seen by one camera at its own pace. A replay or a clip is a list of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.tracking.touches import MAX_FRAME_GAP
from fuzbai_app.present.camera import CameraPose
from fuzbai_app.present.review.replay import scene_at
from fuzbai_app.present.scene import Scene
from fuzbai_app.present.sounds import Sound, impacts, share_at_impact
from fuzbai_app.recording.log import MatchLog

_STEP = 0.002  # s of play, in which a change of pace is worked out


@dataclass(frozen=True)
class TimeMap:
    """Which time of the log is on screen at each second of a take."""

    shown: Floats
    played: Floats

    @classmethod
    def steady(cls, start: float, end: float, speed: float = 1.0, hold: float = 0.0) -> "TimeMap":
        """The last picture stays for `hold` seconds."""
        seconds = (end - start) / speed
        return cls(np.array([0.0, seconds, seconds + hold]), np.array([start, end, end]))

    @classmethod
    def ramped(cls, start: float, end: float, speeds: Sequence[tuple[float, float]]) -> "TimeMap":
        """`speeds` are pairs of a time in the log and the speed there, in order."""
        played = np.linspace(start, end, max(2, round((end - start) / _STEP)))
        steps = np.diff(played) / np.interp(played[1:], *np.transpose(speeds))
        return cls(np.concatenate([[0.0], np.cumsum(steps)]), played)

    @property
    def seconds(self) -> float:
        return float(self.shown[-1])

    def played_at(self, shown: float) -> float:
        return float(np.interp(shown, self.shown, self.played))

    def shown_at(self, played: float) -> float:
        return float(np.interp(played, self.played, self.shown))


@dataclass(frozen=True)
class Take:
    log: MatchLog
    pace: TimeMap
    camera: CameraPose | Callable[[float], CameraPose] | None = None  # still, moving, or none for a flat picture
    label: str = ""  # such as `Replay`
    strike: tuple[float, float] | None = None  # its time in the log, and the ball's speed in m/s
    cheer: float | None = None  # the time in the log at which a goal is cheered
    marks: Callable[[Scene], Scene] | None = None

    def scene(self, shown: float) -> Scene:
        time = self.pace.played_at(shown)
        scene = replace(scene_at(self.log, time), camera=self.camera(shown) if callable(self.camera) else self.camera)
        _bend_path(self.log, scene)
        return self.marks(scene) if self.marks else scene

    def speed_text(self, shown: float) -> str:
        """Empty before the strike, and if its speed was not measured."""
        struck = self.strike and self.pace.played_at(shown) >= self.strike[0]
        return f"{self.strike[1] * 3.6:.0f} km/h" if self.strike and struck else ""

    def cheering(self, shown: float) -> bool:
        return self.cheer is not None and self.pace.played_at(shown) >= self.cheer

    @cached_property
    def sounds(self) -> list[Sound]:
        """Timed in the take's own seconds."""
        frames, (start, end) = self.log.frames, self.pace.played[[0, -1]].tolist()
        rows = range(frames.index_at(start), min(len(frames), frames.index_at(end) + 2))
        heard = list(impacts(self.log.table, (frames[row] for row in rows)))
        if self.cheer is not None:
            heard.append(Sound(self.cheer, "goal", 1.0))
        return [sound._replace(time=self.pace.shown_at(sound.time)) for sound in heard if start < sound.time <= end]


def _bend_path(log: MatchLog, scene: Scene) -> None:
    """Between two frames, takes the ball by way of its impact. In slow motion it would leave before it is hit."""
    frames, time = log.frames, scene.frame.time
    row = frames.index_at(time)
    if row + 1 >= len(frames) or frames.time[row + 1] - frames.time[row] > MAX_FRAME_GAP:
        return
    before, after = frames[row], frames[row + 1]
    if 0 < (share := share_at_impact(before, after)) < 1:
        early = share * (after.time - before.time)
        path = [before.ball_position, before.ball_position + before.ball_velocity * early, after.ball_position]
        times = before.time, before.time + early, after.time
        scene.frame.ball_position[:2] = [np.interp(time, times, [point[axis] for point in path]) for axis in (0, 1)]


def take_at(takes: Sequence[Take], shown: float) -> tuple[Take, float]:
    """The take that is on screen so many seconds into all of them, and the seconds into it."""
    for take in takes[:-1]:
        if shown < take.pace.seconds:
            return take, shown
        shown -= take.pace.seconds
    return takes[-1], shown


def sounds_of(takes: Sequence[Take]) -> list[Sound]:
    sounds, began = [], 0.0
    for take in takes:
        sounds += [sound._replace(time=began + sound.time) for sound in take.sounds]
        began += take.pace.seconds
    return sounds
