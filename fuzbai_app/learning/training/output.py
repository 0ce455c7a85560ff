"""Where a run's checkpoints go, so that neither they nor an agent that was there before are ever lost."""

import shutil
import tempfile
from itertools import count
from pathlib import Path

from fuzbai_app.play.seats.learned.weights_file import Learned, save_learned
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, replacing

_FILES_AT_ONCE = 3  # a checkpoint, the next one while it is written, and the copy of a replaced agent


class TrainingOutput:
    def __init__(self, path: Path, continues: bool) -> None:
        """`continues` tells that the run began with the agent that is in this file."""
        self.path = path
        self.written: Path | None = None  # the file with the latest checkpoint
        self.replaced: Path | None = None  # the copy of the agent that was there
        # Until the run is over, another agent in that place is likely to be the better one.
        self._checkpoints = self._free_name("unfinished") if path.exists() and not continues else path

    def _free_name(self, word: str) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-{word}-{number}") for number in count(1))
        return next(name for name in names if not name.exists())

    def check_room(self, learned: Learned) -> None:
        """Better refused now than after the training."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=self.path.parent) as trial:
                trial.write(bytes(_FILES_AT_ONCE * sum(array.nbytes for array in learned.weights.values())))
        except OSError as error:
            raise FuzbaiError(f"Cannot write {self.path}: {cause(error)}.") from None

    def save(self, learned: Learned, finished: bool) -> None:
        target = self.path if finished else self._checkpoints
        if target == self.path != self.written and self.path.exists():
            self.replaced = self._free_name("replaced")
            with replacing(self.replaced) as scratch:
                shutil.copyfile(self.path, scratch)
        save_learned(learned, target)
        if self.written and self.written != target:
            self.written.unlink(missing_ok=True)
        self.written = target
