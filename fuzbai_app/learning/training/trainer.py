"""A run of training: it keeps to its time, trains exploiters in turn, and saves checkpoints."""

import math
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.table.table import Table
from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.gradients import first_weights
from fuzbai_app.learning.training.league import GrowingLeague, League, even_league, frozen
from fuzbai_app.learning.training.output import TrainingOutput
from fuzbai_app.learning.training.ppo import Ppo
from fuzbai_app.play.seats.learned.weights_file import CURVE_RIVALS, Learned
from fuzbai_app.play.seats.skilled import SkilledPlayer
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.stopping import uninterrupted

_CHECKPOINTS = 20  # in a run, as far as the next two limits allow
_LEAST_INTERVAL, _MOST_INTERVAL = 5.0, 60.0  # s between two checkpoints
_MOST_TOLERANCE = 0.05  # of the goals, by which newer weights may trail the best and still be kept


@dataclass(frozen=True)
class Plan:
    minutes: float
    params: Params
    table: Table
    seed: int
    threads: int
    start: Learned | None = None
    command: str = ""
    against: Mapping[str, SkilledPlayer] = field(default_factory=dict)  # if any, these take the league's place
    config: TrainingConfig = field(default_factory=TrainingConfig)


@dataclass(frozen=True)
class Checkpoint:
    """How the learner did in its own training games since the checkpoint before."""

    minutes: float  # of training, earlier runs included
    goal_shares: dict[str, float]  # against each yardstick; NaN if no goal fell
    kept: bool  # whether these weights were saved
    exploiter_share: float  # of the goals against the learner; NaN unless an exploiter finished meanwhile


class TrainingRun:
    def __init__(self, plan: Plan, output: TrainingOutput) -> None:
        self._plan, self._output, self._best_share = plan, output, 0.0
        start = plan.start or Learned({})
        weights = first_weights(np.random.default_rng(plan.seed))
        # A file may come without the critic, which is then learned anew.
        for name, fresh in weights.items():
            if name in start.weights and start.weights[name].shape == fresh.shape:
                fresh[:] = start.weights[name]
        # Going on with the same seed must not meet the same games again.
        self._rng = np.random.default_rng([plan.seed, len(start.curve)])
        command = f"{start.command}\n{plan.command}".strip()
        learner = replace(start, weights=weights, params=plan.params, table=table_to_toml(plan.table), command=command)
        self._learner, self.kept = learner, frozen(learner).learned
        self.league = (
            even_league(plan.against, plan.config) if plan.against else GrowingLeague(learner, plan.config, self._rng)
        )
        self.steps = 0
        self.checkpoints: list[Checkpoint] = []
        self._began, self._exploiter_share = math.inf, math.nan
        output.check_room(learner)

    def run(self, tell: Callable[[Checkpoint], None], progress: Callable[[float], None]) -> None:
        if self._plan.minutes:
            with closing(self._new_ppo(self._learner, self.league)) as ppo:
                self._train(ppo, tell, progress)
        with uninterrupted():
            self._output.save(self.kept, finished=True)

    def _new_ppo(self, learner: Learned, league: League) -> Ppo:
        plan = self._plan
        return Ppo(learner, plan.table, league, plan.config, int(self._rng.integers(2**62)), plan.threads)

    def _seconds(self) -> float:
        return awake_time() - self._began

    def _done(self) -> float:
        return self._seconds() / (self._plan.minutes * 60)

    def _train(self, ppo: Ppo, tell: Callable[[Checkpoint], None], progress: Callable[[float], None]) -> None:
        config, seconds = self._plan.config, self._plan.minutes * 60
        interval = min(_MOST_INTERVAL, max(_LEAST_INTERVAL, seconds / _CHECKPOINTS))
        goals = ppo.update(0.0)
        self._began, due = awake_time(), interval  # only now, since the first update may have to compile
        try:
            while (done := self._done()) < 1:
                progress(done)
                goals += ppo.update(done)
                self.steps = ppo.steps
                exploiter_is_due = ppo.updates % config.updates_per_exploiter == 0 and done < config.last_exploiter
                if due <= self._seconds() < seconds - interval / 2:
                    due, counted, goals = self._seconds() + interval, goals, goals * 0
                    tell(self._checkpoint(counted))
                if exploiter_is_due and isinstance(self.league, GrowingLeague):
                    self._train_exploiter(self.league, progress)
        finally:
            if goals.any():
                tell(self._checkpoint(goals))

    def _train_exploiter(self, league: GrowingLeague, progress: Callable[[float], None]) -> None:
        config, exploiter = self._plan.config, frozen(self._learner).learned
        target = even_league({"learner": frozen(self._learner)}, config)
        with closing(self._new_ppo(exploiter, target)) as ppo:
            while ppo.updates < config.exploiter_updates and self._done() < 1:
                progress(self._done())
                ppo.update(ppo.updates / config.exploiter_updates)
        self._exploiter_share = 1 - target.slots[0].rival.goal_share
        league.add_exploiter(exploiter, self._exploiter_share)

    def _checkpoint(self, goals: np.ndarray) -> Checkpoint:
        """Newer weights are kept unless they are clearly worse than the best, which luck may have flattered."""
        names = self.league.yardsticks
        counted = goals[: len(names)]
        shares = {
            name: scored / (scored + conceded) if scored + conceded else math.nan
            for name, (scored, conceded) in zip(names, counted.tolist(), strict=True)
        }
        count = max(1, int(counted.sum()))
        share, standard_error = counted[:, 0].sum() / count, 0.5 / math.sqrt(count)
        finite = all(np.isfinite(array).all() for array in self._learner.weights.values())
        keep = bool(finite and share + _MOST_TOLERANCE >= self._best_share)
        minutes = self._learner.minutes + self._seconds() / 60
        row = [minutes, *(shares.get(name, math.nan) for name in CURVE_RIVALS)]
        exploiter_share, self._exploiter_share = self._exploiter_share, math.nan
        with uninterrupted():
            self.kept = replace(self.kept, minutes=minutes, curve=np.vstack([self.kept.curve, row]))
            if keep:
                self._best_share = max(self._best_share, share - standard_error)
                self.kept = replace(self.kept, weights=frozen(self._learner).learned.weights)
            self._output.save(self.kept, finished=False)
        self.checkpoints.append(Checkpoint(minutes, shares, keep, exploiter_share))
        return self.checkpoints[-1]
