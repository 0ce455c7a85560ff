"""A run of training: it keeps to its time, looks at its play now and then, and keeps the best on disk."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.table.table import Table
from fuzbai_app.learning.training.gradients import first_weights
from fuzbai_app.learning.training.learner import Learner
from fuzbai_app.learning.training.playing import FIXED_RIVALS
from fuzbai_app.play.seats.learned.weights_file import Learned, save_learned
from fuzbai_app.runtime.stopping import uninterrupted

_LOOKS = 20  # in a run, as far as these limits on the seconds between two allow
_SHORTEST_LOOK, _LONGEST_LOOK = 5.0, 60.0
_LEAST_VIGOUR = 0.05


@dataclass(frozen=True)
class Plan:
    output: Path
    minutes: float
    params: Params
    table: Table
    seed: int
    threads: int
    start: Learned | None = None
    command: str = ""


@dataclass(frozen=True)
class Checkpoint:
    """How the learner did in its own training games since the last look."""

    minutes: float  # of training, earlier runs included
    goal_shares: dict[str, float]  # against each fixed rival; NaN if no goal fell
    goals: int  # that those shares rest on
    kept: bool  # whether these are now the weights in the file


class TrainingRun:
    """The file is whole from the start, and is replaced at each look, so a kill costs no more than one."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._best_share = plan, 0.0
        random, start = np.random.default_rng(plan.seed), plan.start or Learned({})
        self._weights = first_weights(random)
        # A file may come without the critic, which is then learned anew.
        for name, fresh in self._weights.items():
            if name in start.weights and start.weights[name].shape == fresh.shape:
                fresh[:] = start.weights[name]
        # Going on with the same seed must not meet the same games again.
        self._seed = int(random.integers(2**61)) + len(start.curve)
        self._minutes_before = start.minutes
        command = f"{start.command}\n{plan.command}".strip()
        self.kept = replace(
            start, weights=self._copy(), params=plan.params, table=table_to_toml(plan.table), command=command
        )
        self.steps = 0
        save_learned(self.kept, plan.output)

    def _copy(self) -> dict[str, np.ndarray]:
        return {name: array.copy() for name, array in self._weights.items()}

    def run(self, tell: Callable[[Checkpoint], None], progress: Callable[[float], None]) -> None:
        """The clock starts after the first round, in which the engine is compiled unless it is cached."""
        plan, seconds = self._plan, self._plan.minutes * 60
        if not seconds:
            return
        between_looks = min(_LONGEST_LOOK, max(_SHORTEST_LOOK, seconds / _LOOKS))
        learner = Learner(self._weights, plan.params, plan.table, self._seed, plan.threads)
        with closing(learner):
            goals = learner.round(1.0)
            began, spent, looked = time.monotonic(), 0.0, 0.0
            try:
                while spent < seconds:
                    progress(spent / seconds)
                    goals += learner.round(max(_LEAST_VIGOUR, min(1.0, 2 * (1 - spent / seconds))))
                    spent, self.steps = time.monotonic() - began, learner.steps
                    if spent - looked >= between_looks and seconds - spent > between_looks / 2:
                        looked, seen, goals = spent, goals, goals * 0
                        tell(self._look(spent, seen))
            finally:
                if goals.any():
                    tell(self._look(spent, goals))

    def _look(self, seconds: float, goals: np.ndarray) -> Checkpoint:
        """Newer weights are kept unless they are clearly worse than the best, which a lucky look may have flattered."""
        fixed = goals[: len(FIXED_RIVALS)]
        shares = [int(own) / int(own + other) if own + other else math.nan for own, other in fixed]
        count = int(fixed.sum())
        share, doubt = fixed[:, 0].sum() / max(1, count), 0.5 / math.sqrt(max(1, count))
        sound = all(np.isfinite(array).all() for array in self._weights.values())
        keep = bool(sound and share + min(0.03, 2 * doubt) >= self._best_share)
        minutes = self._minutes_before + seconds / 60
        with uninterrupted():
            self.kept = replace(self.kept, minutes=minutes, curve=np.vstack([self.kept.curve, [minutes, *shares]]))
            if keep:
                self._best_share = max(self._best_share, share - doubt)
                self.kept = replace(self.kept, weights=self._copy())
            save_learned(self.kept, self._plan.output)
        return Checkpoint(minutes, dict(zip(FIXED_RIVALS, shares, strict=True)), count, keep)
