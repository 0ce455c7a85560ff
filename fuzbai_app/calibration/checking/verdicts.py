"""Whether the twin can be trusted with rolls, bounces, figures and kicks, and what to record where it can't."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.checking.scores import Score, Scores, TextTable, kick_figures, millimetres
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.runtime.wording import counted, listed


class Grade(StrEnum):
    GOOD = "good"
    ROUGH = "rough"
    POOR = "poor"


class _Standard(NamedTuple):
    title: str
    fewest: int  # segments, for a good grade
    good: tuple[float, ...]  # the most that each of its measures may be
    rough: tuple[float, ...]
    experiment: str


_STANDARDS = {
    Kind.ROLL: _Standard(  # m
        "Rolls", 3, (0.005,), (0.010,), "Roll the ball 20 times for a second or more, at several speeds and headings."
    ),
    Kind.BOUNCE: _Standard(  # m
        "Bounces", 5, (0.025,), (0.050,), "Roll the ball 20 times against a side wall, with the rods out of its way."
    ),
    Kind.CONTACT: _Standard(  # share of the change in velocity
        "Figures", 10, (0.15,), (0.30,), "Roll the ball 20 times against a still foot, head-on and at a slant."
    ),
    Kind.KICK: _Standard(  # the speed's bias and error as shares, and the heading's error
        "Kicks",
        10,
        (0.06, 0.10, math.radians(5)),
        (0.15, 0.25, math.radians(10)),
        "Kick a resting ball 20 times along a free lane, at several powers.",
    ),
}
_NEEDS_RODS = "Record play with the rods' positions and angles, as the Live table screen does."


class Verdict(NamedTuple):
    title: str
    grade: Grade | None  # None without data
    reason: str
    experiment: str  # empty if the grade is good

    @property
    def word(self) -> str:
        return self.grade.value if self.grade else "no data"


def _measured(kind: Kind, score: Score) -> tuple[tuple[float, ...], str]:
    """Returns the measures that are graded, and the same in words."""
    feet, among = score.feet, counted(score.segments, kind.noun)
    if feet is None:
        return (score.error or 0.0,), f"The ball is {millimetres(score.error)} off, over {among}."
    if kind is Kind.CONTACT:
        share = float(np.median(feet.shares_missed))
        return (share,), f"The rebound is {share:.0%} off, over {score.segments} blocks and traps."
    bias, error, heading = kick_figures(feet)
    reason = f"Speed is {error} off with a bias of {bias}, and heading {heading} off, over {among}."
    return (abs(feet.speed_bias), feet.speed_error, feet.heading_error), reason


def _verdict(kind: Kind, score: Score, has_rods: bool) -> Verdict:
    title, fewest, good, rough, experiment = _STANDARDS[kind]
    if not score.forecasts:
        if kind in (Kind.CONTACT, Kind.KICK) and not has_rods:
            return Verdict(title, None, "The logs have no rods.", _NEEDS_RODS)
        return Verdict(title, None, "The logs have none that can be scored.", experiment)
    measures, reason = _measured(kind, score)
    if not np.less_equal(measures, good).all():
        return Verdict(title, Grade.ROUGH if np.less_equal(measures, rough).all() else Grade.POOR, reason, experiment)
    if score.segments < fewest:
        return Verdict(title, Grade.ROUGH, f"{reason} That is too few to be sure.", experiment)
    return Verdict(title, Grade.GOOD, reason, "")


def _names(titles: Sequence[str]) -> str:
    return listed([title.lower() for title in titles], "and")


class Verdicts(NamedTuple):
    by_kind: Mapping[Kind, Verdict]

    @classmethod
    def of(cls, scores: Scores, has_rods: bool) -> "Verdicts":
        return cls({kind: _verdict(kind, scores.of(kind), has_rods) for kind in _STANDARDS})

    @property
    def summary(self) -> str:
        sentences = {
            Grade.GOOD: "You can trust the twin with {}.",
            Grade.ROUGH: "The twin is only a rough guide to {}.",
            Grade.POOR: "Don't rely on the twin's {}.",
            None: "The logs say nothing of {}.",
        }
        titles = {grade: [v.title for v in self.by_kind.values() if v.grade is grade] for grade in sentences}
        return " ".join(sentences[grade].format(_names(names)) for grade, names in titles.items() if names)

    @property
    def table(self) -> TextTable:
        return ("The twin's", "Verdict", "Why"), [(v.title, v.word, v.reason) for v in self.by_kind.values()]

    @property
    def next_steps(self) -> list[str]:
        """Names each experiment once, with what it is for."""
        wanted: dict[str, list[str]] = {}
        for verdict in self.by_kind.values():
            wanted.setdefault(verdict.experiment, []).append(verdict.title)
        return [f"To record next, for {_names(titles)}: {text}" for text, titles in wanted.items() if text]

    def as_json(self) -> dict[str, dict[str, str | None]]:
        return {
            "verdicts": {kind.value: verdict.grade for kind, verdict in self.by_kind.items()},
            "experiments": {kind.value: verdict.experiment or None for kind, verdict in self.by_kind.items()},
        }
