"""Logs of one table, and the segments in them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fuzbai_app.analysis.summary import table_in_words
from fuzbai_app.calibration.cases.ball_case import BallCase
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.foot_case import FootCase
from fuzbai_app.calibration.cases.rod_case import RodCase
from fuzbai_app.calibration.cases.walls import place_walls, wall_gaps
from fuzbai_app.calibration.segments.bounces import BounceSearch, LeftOut, bounce_at
from fuzbai_app.calibration.segments.camera_faults import fault_samples
from fuzbai_app.calibration.segments.contacts import find_touches, touch_within
from fuzbai_app.calibration.segments.moves import find_moves
from fuzbai_app.calibration.segments.noise import NOISE_KEYS, Residuals, recorded_residuals
from fuzbai_app.calibration.segments.rolls import FEWEST, BallSurvey, Kind, Segment
from fuzbai_app.calibration.segments.source import Scale, Source, nearest_approaches, pushes_from_sides, stays_by_sides
from fuzbai_app.calibration.segments.track import MeasuredTrack, read_track
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.recording.copies import without_copies
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.wording import clock_text, counted

LONGEST_SEGMENT = 5.0  # s, of one that a user adds
_LEAST_FRAME_RATE = 20  # a second; with fewer, no bounce is found and no forecast can start
_ADVICE = (
    "Record a few minutes of play, or roll the ball by hand 20 times for a second or more, at several speeds, "
    "in several directions and against the side walls."
)


def _may_be_one(table: Table, other: Table) -> bool:
    """A field that was imported without its rods may be that of a whole table."""
    if table.has_rods and other.has_rods:
        return table.same_as(other)
    return table.has_size(other.length, other.width) and table.ramps == other.ramps


@dataclass
class Dataset:
    sources: list[Source] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    copies: str = ""  # a note on the logs that were left out because they repeat another

    @property
    def table(self) -> Table:
        """This is the one that all its logs were made on, with its rods if any log knows them."""
        return max((source.table for source in self.sources), key=lambda table: table.has_rods, default=FUZBAI)

    @property
    def has_rods(self) -> bool:
        """This is true if any log has the rods' positions and angles."""
        return any(source.has_rods for source in self.sources)

    @property
    def residuals(self) -> Residuals:
        return {key: np.concatenate([np.empty(0), *(s.residuals[key] for s in self.sources)]) for key in NOISE_KEYS}

    @property
    def left_out(self) -> Counter[LeftOut]:
        return sum((source.left_out for source in self.sources), Counter())

    @property
    def share_used(self) -> float:
        """The segments cover this share of the time that the ball moves. An overlap counts once."""
        covered, last = 0.0, (-1, 0.0)
        for source, start, end in sorted(
            (c.source, c.segment.start, c.segment.end) for c in self.cases if not isinstance(c, RodCase)
        ):
            covered += max(0.0, end - max(start, last[1] if last[0] == source else start))
            last = max(last, (source, end))
        return min(1.0, covered / max(1e-9, sum(source.moving for source in self.sources)))

    @property
    def census(self) -> str:
        counts = Counter(case.segment.kind for case in self.cases)
        return ", ".join(counted(counts[kind], kind.noun) for kind in Kind if counts[kind]) or "no segments"

    @property
    def description(self) -> str:
        found = f"{table_in_words(self.table)}: {self.census}."
        covered = f"The ball's segments cover {self.share_used:.0%} of the time that it moves."
        return " ".join(
            part for part in (found, covered, self._left_out_text, self._walls_text, self._too_slow) if part
        )

    @property
    def _left_out_text(self) -> str:
        reasons = ", ".join(f"{count} {reason}" for reason, count in self.left_out.most_common())
        return f"Left out of the turns near a wall: {reasons}." if reasons else ""

    @property
    def _walls_text(self) -> str:
        places = [
            f"{wall.label} {abs(gap) * 1000:.0f} mm further {'in' if gap > 0 else 'out'} ({counted(count, 'bounce')})"
            for wall, (gap, count) in wall_gaps(self.cases).items()
            if abs(gap) >= 0.001
        ]
        return f"The recording has {', '.join(places)} than the table." if places else ""

    @property
    def advice(self) -> str:
        """Says what to record when there is too little to use."""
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

    def inputs(self) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        """Returns the header and the rows of a table of the logs."""
        rows: list[tuple[str, ...]] = [
            (f"{number}. {s.name}", s.origin, clock_text(s.seconds), s.rate_text, s.scale.text)
            for number, s in enumerate(self.sources, 1)
        ]
        return ("Log", "Source", "Length", "Frame rate", "Scale"), rows

    def as_json(self) -> dict[str, Any]:
        return {
            "segments": len(self.cases),
            "share_used": self.share_used,
            "left_out": {reason.name.lower(): count for reason, count in self.left_out.items()},
            "walls": {wall.name.lower(): gap for wall, (gap, _) in wall_gaps(self.cases).items()},
        }

    def _check_table(self, name: str, table: Table) -> None:
        other = max(self.sources, key=lambda source: source.table.has_rods, default=None)
        if other and not _may_be_one(other.table, table):
            raise FuzbaiError(
                f"{other.name} and {name} are of different tables: {table_in_words(other.table)}, and "
                f"{table_in_words(table)}. Calibrate each table by itself."
            )

    def extend(self, other: "Dataset") -> None:
        """Takes the other's segments over. If it is of another table, nothing changes."""
        for source in other.sources:
            self._check_table(source.name, source.table)
        for case in other.cases:
            case.source += len(self.sources)
        self.sources += other.sources
        self.cases += other.cases
        place_walls(self.cases)

    def add_log(self, log: MatchLog) -> None:
        self._add(read_track(log))
        place_walls(self.cases)

    def _add(self, track: MeasuredTrack) -> None:
        log, number = track.log, len(self.sources)
        self._check_table(track.name, log.table)
        survey = BallSurvey(track) if len(track.ball) > 2 * FEWEST else None
        moves = find_moves(track, track.ball[~survey.apart] if survey else track.ball)
        cases: list[Case] = [RodCase(segment, number, track) for segment in moves]
        rolls, left_out = list[Segment](), Counter[LeftOut]()
        if survey:
            rolls, search = list(survey.rolls()), BounceSearch(survey)
            cases += [BallCase(segment, number, survey) for segment in rolls]
            cases += [FootCase(touch, number, survey) for touch in find_touches(survey)]
            cases += [BallCase(bounce.segment, number, survey, bounce) for bounce in search.bounces]
            left_out = search.left_out
        self.cases += sorted(cases, key=lambda case: case.segment.start)
        source = Source(
            track.name,
            log.header.source_in_words,
            log.header.source == "import",
            log.table,
            float(track.time[-1] - track.time[0]) if len(track.time) else 0.0,
            survey.moving_seconds if survey else 0.0,
            recorded_residuals(track, [(roll.start, roll.end) for roll in rolls]),
            1 / track.step if track.step > 0 else np.inf,
            Scale.of(log),
            nearest_approaches(survey) if survey else {},
            pushes_from_sides(survey) if survey else np.empty(0),
            stays_by_sides(survey) if survey else np.empty(0),
            left_out,
            fault_samples(track, survey, rolls),
            track.has_rods,
        )
        self.sources.append(source)


def read_dataset(paths: Sequence[Path], progress: Callable[[float], None] = lambda _: None) -> Dataset:
    paths, copies = without_copies(paths)
    dataset = Dataset(copies=copies)
    for done, path in enumerate(paths):
        progress(done / len(paths))
        dataset._add(read_track(load_log(path, merge_cameras=False)))
    place_walls(dataset.cases)
    return dataset


def case_by_hand(track: MeasuredTrack, source: int, kind: Kind, start: float, end: float) -> Case:
    """A bounce is taken to be where the ball's course changes most."""
    part = track.ball.between(start, end)
    if len(part) < FEWEST or end - start > LONGEST_SEGMENT:
        raise FuzbaiError(f"A segment needs {FEWEST} frames with the ball, and lasts at most {LONGEST_SEGMENT:g} s.")
    survey = BallSurvey(track)
    turn = np.hypot(*(part.place[4:] - 2 * part.place[2:-2] + part.place[:-4]).T)
    moment = np.inf if kind is Kind.ROLL else float(part.time[2 + int(turn.argmax())])
    segment = Segment(kind, float(part.time[0]), float(part.time[-1]), moment)
    if kind is not Kind.CONTACT:
        return BallCase(
            segment, source, survey, bounce_at(segment, part, survey.table) if kind is Kind.BOUNCE else None
        )
    if not (survey.table.has_rods and np.isfinite(track.position[part.row] + track.angle[part.row]).any()):
        raise FuzbaiError("A figure contact needs the rods, and this log doesn't have them there.")
    if not (touch := touch_within(survey, segment)):
        raise FuzbaiError("No foot is near the ball where its course changes most. Choose a stretch around one touch.")
    return FootCase(touch, source, survey)
