"""The work that goes on while a video is marked: finding the table, then the ball, then a preview after each change."""

from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzbai_app.controllers.video.marking import Marking, Preview
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video import match
from fuzbai_app.importing.video.annotations import Annotations, Pixel
from fuzbai_app.importing.video.ball.search import FoundBall
from fuzbai_app.importing.video.finding import propose_ball, propose_table
from fuzbai_app.importing.video.locating.picture import TableDoubt
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.jobs import JobRunner, Progress, Work

_PREVIEW_SECONDS = 3
_MOSTLY = 0.5  # share of the preview's frames, below which the ball is missing so often that the user is told
_CHECK = (
    "The outline should lie on the floor's edge, each rod should have its team's colour, and the yellow ring should be "
    "on the ball. If so, press Import."
)


class MarkingStep(Enum):
    TABLE = "Looking for the table…"
    BALL = "Looking for the ball…"
    PREVIEW = "Tracking a few seconds as a preview…"


class MarkingPrompt(NamedTuple):
    heading: str
    text: str
    needs_user: bool = False


def _preview(path: Path, annotations: Annotations, progress: Progress) -> Preview:
    track = match.preview(path, annotations, _PREVIEW_SECONDS, progress)
    scanned = np.flatnonzero(np.isfinite(track.corners[:, 0, 0]))
    return Preview(annotations, range(scanned[0], scanned[-1] + 1), track.pixel, track.corners)


class MarkingSession:
    def __init__(self, marking: Marking) -> None:
        self.marking = marking
        self.step: MarkingStep | None = None  # that is running
        self._runner = JobRunner()
        self._tried: dict[MarkingStep, object] = {}  # what each step was last given, so that none is done twice
        self._refusal = ""
        self._searched_corners: tuple[Pixel, ...] = ()
        if marking.found:  # a video that was marked before keeps its annotations
            self._tried[MarkingStep.TABLE] = self._table
        self.work_if_due()

    @property
    def progress(self) -> float:
        return self._runner.progress or 0.0

    @property
    def asks_for_corners(self) -> bool:
        """Corners that the user has moved are confirmed too, to say that the ball may now be looked for."""
        marking = self.marking
        unsearched = marking.ball is None and self._tried.get(MarkingStep.BALL) != frozenset(marking.corners)
        return self.step is None and (unsearched or not marking.corners_are_certain)

    def confirm_corners(self) -> None:
        self.marking.corners_checked = True
        self._seek_ball()

    def stop(self) -> None:
        """Leaves to the user what is being looked for."""
        self._runner.close(grace=0.0)  # it writes nothing
        self.step = None

    def poll(self) -> MarkingStep | None:
        """Returns the step that has ended, if one has."""
        step, ending, marking = self.step, self._runner.poll(), self.marking
        if ending is None:
            return None
        self.step = None
        if isinstance(ending, Problem):
            self._refusal = ending.text
        elif step is MarkingStep.TABLE:
            marking.take_table(ending.result)
        elif step is MarkingStep.PREVIEW:
            marking.preview = ending.result
        elif ending.result and marking.ball is None:
            self._take_ball(ending.result)
        self.work_if_due()
        return step

    def work_if_due(self) -> None:
        marking, table = self.marking, self._table
        if (self.step is MarkingStep.TABLE and marking.corners_checked) or (
            self.step is MarkingStep.BALL and marking.ball
        ):
            self.stop()  # the user was quicker
        if self.step or table is None:
            return
        if not marking.corners_are_certain:
            self._start(MarkingStep.TABLE, table, partial(propose_table, marking.path, table))
        elif marking.ball:
            with suppress(FuzbaiError):
                annotations = marking.annotations()
                self._start(MarkingStep.PREVIEW, annotations, partial(_preview, marking.path, annotations))
        elif not marking.corners_checked:  # or the user may have more corners to move
            self._seek_ball()

    def prompt(self) -> MarkingPrompt:
        """Says what is going on, or asks for the one thing that is lacking."""
        marking = self.marking
        if self.step in (MarkingStep.TABLE, MarkingStep.BALL):
            return MarkingPrompt(self.step.value, "You can wait, or mark it yourself.")
        try:
            annotations = marking.annotations()
        except FuzbaiError as error:
            return self._request(str(error))
        if self._refusal and annotations == self._tried.get(MarkingStep.PREVIEW):
            return MarkingPrompt("This can't be tracked", self._refusal, True)
        if (preview := marking.preview) and preview.seen < _MOSTLY:
            seen = f"The ball was seen in only {preview.seen:.0%} of the preview. Play it to see whether that is right."
            return MarkingPrompt("Is this right?", f"{_CHECK}\n\n{seen}")
        return MarkingPrompt("Is this right?", _CHECK)

    @property
    def _table(self) -> Table | None:
        """It is None while the field's size can't be read."""
        try:
            return self.marking.table
        except FuzbaiError:
            return None

    def _request(self, lacking: str) -> MarkingPrompt:
        marking = self.marking
        doubt = marking.found.doubt if marking.found else None
        if self._table is None or (marking.corners_are_certain and marking.ball):
            return MarkingPrompt("One thing is needed", lacking, True)
        if marking.corners_are_certain and self.asks_for_corners:
            return MarkingPrompt(
                "Where is the floor?", "Confirm the corners once all are right, or click the ball.", True
            )
        if marking.corners_are_certain:
            return MarkingPrompt("Where is the ball?", f"{self._refusal} {lacking}".strip(), True)
        if doubt is TableDoubt.LAYOUT:
            return MarkingPrompt(
                "Which table is this?", f"{doubt} Choose it below, or give only the field's size.", True
            )
        if doubt is TableDoubt.NO_TABLE and not marking.field:
            lacking += " If it has other rods, give the field's size below."
        return MarkingPrompt("Where is the floor?", f"{doubt or self._refusal} {lacking}".strip(), True)

    def _seek_ball(self) -> None:
        marking, table = self.marking, self._table
        if self.step is None and marking.ball is None and table:
            corners = self._searched_corners = tuple(marking.corners)
            search = partial(propose_ball, marking.path, corners, marking.frame, table)
            self._start(MarkingStep.BALL, frozenset(corners), search)

    def _take_ball(self, found: FoundBall) -> None:
        """Corners that the user moved or turned in the meantime stay as they are."""
        if tuple(self.marking.corners) == self._searched_corners:
            self.marking.take_ball(found)
        else:
            self.marking.place_ball(*found.click)

    def _start(self, step: MarkingStep, given: object, work: Work) -> None:
        if self._tried.get(step) != given:
            self.step, self._tried[step], self._refusal = step, given, ""
            self._runner.start(work)
