"""The work that goes on while a video is marked: a proposal first, then a preview after each change."""

from functools import partial
from pathlib import Path

import numpy as np

from fuzbai_app.controllers.video.marking import Marking, Preview
from fuzbai_app.importing.video import match
from fuzbai_app.importing.video.annotations import Annotations
from fuzbai_app.importing.video.proposals import Proposal, propose
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.jobs import JobRunner, Progress

_PREVIEW_SECONDS = 3


def _preview(path: Path, annotations: Annotations, progress: Progress) -> Preview:
    track = match.preview(path, annotations, _PREVIEW_SECONDS, progress)
    scanned = np.flatnonzero(np.isfinite(track.corners[:, 0, 0]))
    return Preview(annotations, range(scanned[0], scanned[-1] + 1), track.pixel, track.corners)


class MarkingSession:
    def __init__(self, marking: Marking) -> None:
        self.marking = marking
        self.proposing = not marking.corners  # a video that was marked before keeps its annotations
        self.proposal: Proposal | None = None
        self._runner = JobRunner()
        self._tried: Annotations | None = None
        self._refusal = ""
        if self.proposing:
            self._runner.start(partial(propose, marking.path, marking.table))

    @property
    def busy(self) -> bool:
        return self._runner.busy

    @property
    def progress(self) -> float:
        return self._runner.progress or 0.0

    def poll(self) -> bool:
        """Whether some work has ended."""
        ending = self._runner.poll()
        if ending is None:
            return False
        if self.proposing:
            self.proposing, self.proposal = False, Proposal() if isinstance(ending, Problem) else ending.result
            self.marking.take(self.proposal)
        elif isinstance(ending, Problem):
            self._refusal = ending.text
        else:
            self.marking.preview = ending.result
        return True

    def preview_if_due(self) -> None:
        try:
            annotations = self.marking.annotations()
        except FuzbaiError:
            return
        if not self.busy and annotations != self._tried:
            self._tried, self._refusal = annotations, ""
            self._runner.start(partial(_preview, self.marking.path, annotations))

    def advice(self) -> tuple[str, str]:
        """On the corners, and on the ball."""
        corners = "Drag them to where the walls would meet on the floor, even outside the picture."
        if self.proposal is None:
            return corners, "Click it once, in any frame."
        if self.proposal.corners is None:
            corners = f"The floor wasn't found. {corners}"
        else:
            corners = f"These are a guess, so check each. {corners}"
        if self.proposal.ball is None:
            return corners, "It wasn't found by itself, so it needs one click."
        return corners, "If the yellow ring isn't on it, click it."

    def status(self) -> tuple[str, bool]:
        """What to tell the user, and whether it is something for them to put right."""
        if self.proposing:
            return "Looking for the floor and the ball…", False
        try:
            annotations = self.marking.annotations()
        except FuzbaiError as error:
            return str(error), True
        if preview := self.marking.preview:
            seen = f"The ball was seen in {preview.seen:.0%} of the preview's {len(preview.frames)} frames."
            if preview.seen < 0.5:
                return f"{seen} Check the corners, or click it in another frame.", True
            return f"{seen} If the yellow line follows it, import.", False
        if self._refusal and annotations == self._tried:
            return self._refusal, True
        return "Tracking a few seconds as a preview…", False

    def close(self) -> None:
        self._runner.close(grace=0.0)  # it writes nothing
