"""What the user says about a video: all that is needed, besides the file, to import it again."""

import json
import math
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.errors import FuzbaiError

Pixel = tuple[float, float]  # in the upright picture; 0, 0 is the middle of its top left pixel
MAX_ANNOTATIONS = 1000  # clicks, and likewise corrections and answers
MIN_FPS, MAX_FPS = 1, 2000  # frames a second
_VERSION, _AS_STORED_VERSION = 2, 1
_NUMBER = r"[-+]?\d{1,6}(?:\.\d*)?"
_SCORERS = {"red": Team.RED, "blue": Team.BLUE, "none": None}


class Click(NamedTuple):
    """The ball is here."""

    x: float
    y: float
    frame: int


class GoalCorrection(NamedTuple):
    """Takes the place of a goal that was called near this frame, if there is one."""

    scorer: Team | None  # None for no goal
    frame: int


class AnswerKind(StrEnum):
    GOAL = "goal"
    OUT = "out"  # the ball was out of play, and it was no goal
    IN_PLAY = "in play"
    UNSURE = "unsure"  # the video doesn't show it either


class Answer(NamedTuple):
    """What the user says happened between two frames. A later answer comes before an earlier one."""

    first: int
    last: int
    kind: AnswerKind
    team: Team | None = None  # of a goal
    rod: int | None = None  # that scored it, if the user can tell

    @classmethod
    def from_json(cls, first: int, last: int, kind: str, team: int | None, rod: int | None) -> "Answer":
        if (kind == AnswerKind.GOAL) == (team is None) or not (rod is None or rod in range(ROD_COUNT)):
            raise ValueError(f"the answer about frame {first} is unclear")
        scorer = None if team is None else Team(team)
        return cls(int(first), int(last), AnswerKind(kind), scorer, None if rod is None else int(rod))


@dataclass(frozen=True)
class Annotations:
    corners: tuple[Pixel, ...]  # the floor's, in the first click's frame: (0, 0), (length, 0), and on clockwise
    clicks: tuple[Click, ...]
    table: Table = FUZBAI
    fps: float | None = None  # in place of the file's clock
    goals: tuple[GoalCorrection, ...] = ()
    as_stored: bool = False  # they were made on a picture that was not mirrored or stretched as a player would
    answers: tuple[Answer, ...] = ()

    def __post_init__(self) -> None:
        if not self.clicks:
            raise FuzbaiError("Say where the ball is in one frame (--ball x,y@FRAME).")
        if max(len(self.clicks), len(self.goals), len(self.answers)) > MAX_ANNOTATIONS:
            raise FuzbaiError(f"A video takes at most {MAX_ANNOTATIONS:,} clicks, and as many corrections of goals.")
        if self.fps is not None and not MIN_FPS <= self.fps <= MAX_FPS:
            raise FuzbaiError(f"The frame rate must be from {MIN_FPS} to {MAX_FPS}, not {self.fps:g}.")
        check_corners(self.corners)

    @property
    def frame(self) -> int:
        """This is the one in which the corners were marked."""
        return self.clicks[0].frame

    def arguments(self) -> list[str]:
        """Returns all but the table as options of `fuzbai import`."""
        words = ["--corners=" + ",".join(f"{value:g}" for corner in self.corners for value in corner)]
        for click in self.clicks:
            words += ["--ball", f"{click.x:g},{click.y:g}@{click.frame}"]
        for scorer, frame in self.goals:
            words += ["--goal", f"{'none' if scorer is None else scorer.name.lower()}@{frame}"]
        return words if self.fps is None else [*words, "--fps", f"{self.fps:g}"]

    def to_json(self) -> str:
        """The table is left out, since a log carries it anyway."""
        values = {"corners": self.corners, "clicks": self.clicks, "fps": self.fps, "goals": self.goals}
        version = _AS_STORED_VERSION if self.as_stored else _VERSION
        return json.dumps({"version": version, **values, "answers": self.answers}, default=lambda number: number.item())

    @classmethod
    def from_json(cls, text: str, table: Table) -> "Annotations":
        try:
            values = json.loads(text)
            if values["version"] not in (_VERSION, _AS_STORED_VERSION):
                raise ValueError(f"they are of version {values['version']}")
            return cls(
                tuple((float(x), float(y)) for x, y in values["corners"]),
                tuple(Click(float(x), float(y), int(frame)) for x, y, frame in values["clicks"]),
                table,
                values["fps"],
                tuple(GoalCorrection(None if who is None else Team(who), int(at)) for who, at in values["goals"]),
                values["version"] == _AS_STORED_VERSION,
                tuple(Answer.from_json(*answer) for answer in values.get("answers", ())),
            )
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise FuzbaiError(f"The log's annotations on its video can't be read: {error}") from None


def as_pixels(points: ArrayLike) -> tuple[Pixel, ...]:
    return tuple((x, y) for x, y in np.asarray(points, float).round(1).tolist())


def check_corners(corners: tuple[Pixel, ...]) -> None:
    if len(corners) != 4 or not all(math.isfinite(x + y) for x, y in corners):
        raise FuzbaiError("The floor has four corners, each with an x and a y.")
    turns = []
    for index in range(4):
        (ax, ay), (bx, by), (cx, cy) = (corners[(index + step) % 4] for step in range(3))
        turns.append((bx - ax) * (cy - by) - (by - ay) * (cx - bx))
    if max(turns) < 0:
        raise FuzbaiError("The corners run anticlockwise. Give them clockwise, beginning with a long side.")
    if min(turns) <= 0:
        raise FuzbaiError("The corners don't enclose a floor: its sides cross or fold in. Give them clockwise.")


def read_corners(text: str) -> tuple[Pixel, ...]:
    parts = re.split(r"[\s,;]+", text.strip())
    if len(parts) != 8 or not all(re.fullmatch(_NUMBER, part) for part in parts):
        raise FuzbaiError(f"The corners must be eight numbers, x1,y1,x2,y2,x3,y3,x4,y4, not {text!r}.")
    return tuple((float(x), float(y)) for x, y in zip(parts[::2], parts[1::2], strict=True))


def read_click(text: str) -> Click:
    found = re.fullmatch(rf"\s*({_NUMBER})\s*[,;]\s*({_NUMBER})\s*@\s*(\d{{1,9}})\s*", text)
    if not found:
        raise FuzbaiError(f"The ball must be a pixel and a frame, like 412,230@0, not {text!r}.")
    return Click(float(found[1]), float(found[2]), int(found[3]))


def read_goal(text: str) -> GoalCorrection:
    found = re.fullmatch(r"\s*(red|blue|none)\s*@\s*(\d{1,9})\s*", text.lower())
    if not found:
        raise FuzbaiError(f"A goal must be red, blue or none and a frame, like red@250, not {text!r}.")
    return GoalCorrection(_SCORERS[found[1]], int(found[2]))
