"""Logs, and the segments in them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fuzbai_app.calibration.ball_case import BallCase
from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.moves import find_moves
from fuzbai_app.calibration.noise import NOISE_KEYS, Residuals, recorded_residuals
from fuzbai_app.calibration.rod_case import RodCase
from fuzbai_app.calibration.segments import FEWEST, BallSurvey, Kind, Segment
from fuzbai_app.calibration.track import Track, read_track
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.table import Table

LONGEST_SEGMENT = 5.0  # s, of one that a user adds
_LEAST_FRAME_RATE = 20  # a second; with fewer, no bounce is found and no forecast can start
_ADVICE = (
    "Record a few minutes of play, or roll the ball by hand 20 times for a second or more, at several speeds, "
    "in several directions and against the side walls."
)


@dataclass(frozen=True)
class Source:
    name: str
    origin: str
    table: Table
    seconds: float
    moving: float  # s in which the ball moves
    residuals: Residuals
    frame_rate: float  # the median, a second


@dataclass
class Dataset:
    sources: list[Source] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)

    @property
    def table(self) -> Table | None:
        """The one that all its logs were made on."""
        tables = [source.table for source in self.sources]
        return tables[0] if tables and all(tables[0].same_as(other) for other in tables) else None

    @property
    def residuals(self) -> Residuals:
        return {key: np.concatenate([np.empty(0), *(s.residuals[key] for s in self.sources)]) for key in NOISE_KEYS}

    @property
    def share_used(self) -> float:
        """Of the time that the ball moves. Where two segments overlap, it counts once."""
        covered, last = 0.0, (-1, 0.0)
        for source, start, end in sorted(
            (c.source, c.segment.start, c.segment.end) for c in self.cases if isinstance(c, BallCase)
        ):
            covered += max(0.0, end - max(start, last[1] if last[0] == source else start))
            last = max(last, (source, end))
        return min(1.0, covered / max(1e-9, sum(source.moving for source in self.sources)))

    @property
    def census(self) -> str:
        counts = Counter(case.segment.kind for case in self.cases)
        names = {kind: f"{kind} contact" if kind is Kind.CONTACT else kind.value for kind in Kind}
        return ", ".join(f"{counts[k]} {names[k]}{'s' * (counts[k] > 1)}" for k in Kind if counts[k]) or "no segments"

    @property
    def description(self) -> str:
        covered = f"{self.census}. The ball's segments cover {self.share_used:.0%} of the time that it moves."
        return f"{covered} {self._too_slow}".strip()

    @property
    def advice(self) -> str:
        """What to record, when there is too little to use."""
        return self._too_slow or _ADVICE

    @property
    def _too_slow(self) -> str:
        slow = [source for source in self.sources if source.frame_rate < _LEAST_FRAME_RATE - 0.5]
        if not slow:
            return ""
        others = f" ({len(slow)} logs are that slow)" if len(slow) > 1 else ""
        return (
            f"The frame rate of {slow[0].name} is only {slow[0].frame_rate:.2g} frames a second{others}. "
            f"Calibration needs {_LEAST_FRAME_RATE} or more, and 60 is better: record at a higher rate."
        )

    def add_log(self, log: MatchLog) -> None:
        track, number = read_track(log), len(self.sources)
        survey = BallSurvey(track) if len(track.ball) > 2 * FEWEST else None
        found = survey.segments() if survey else []
        cases: list[Case] = [BallCase(segment, number, survey) for segment in found if survey]
        cases += [RodCase(segment, number, track) for segment in find_moves(track)]
        self.cases += sorted(cases, key=lambda case: case.segment.start)
        residuals = recorded_residuals(track, [(s.start, s.end) for s in found if s.kind is Kind.ROLL])
        moving = survey.moving_seconds if survey else 0.0
        step = float(np.median(np.diff(track.time))) if len(track.time) > 1 else 0.0
        rate = 1 / step if step > 0 else np.inf
        self.sources.append(
            Source(track.name, log.header.source_in_words, log.table, log.end - log.start, moving, residuals, rate)
        )


def read_dataset(paths: Sequence[Path], progress: Callable[[float], None] = lambda _: None) -> Dataset:
    dataset = Dataset()
    for done, path in enumerate(paths):
        progress(done / len(paths))
        dataset.add_log(load_log(path))
    return dataset


def case_by_hand(track: Track, source: int, kind: Kind, start: float, end: float) -> Case:
    """A bounce or a contact is taken to be where the ball's course changes most."""
    part = track.ball.between(start, end)
    if len(part) < FEWEST or end - start > LONGEST_SEGMENT:
        raise FuzbaiError(f"A segment needs {FEWEST} frames with the ball, and lasts at most {LONGEST_SEGMENT:g} s.")
    turn = np.hypot(*(part.place[4:] - 2 * part.place[2:-2] + part.place[:-4]).T)
    at = 2 + int(turn.argmax())
    table = track.log.table
    rod = table.nearest_rod(part.place[at, 0]).index if kind is Kind.CONTACT and table.has_rods else -1
    rods = track.position[part.row, rod] + track.angle[part.row, rod]
    if kind is Kind.CONTACT and not (table.has_rods and np.isfinite(rods).all()):
        raise FuzbaiError("A figure contact needs the rods, and this log doesn't have them there.")
    moment = np.inf if kind is Kind.ROLL else float(part.time[at])
    return BallCase(Segment(kind, float(part.time[0]), float(part.time[-1]), moment, rod), source, BallSurvey(track))
