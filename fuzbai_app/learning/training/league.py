"""Whom the learner plays. Rivals that score more against it are drawn more often, as in AlphaStar's league."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.randomisation import varied_blitz, varied_pro
from fuzbai_app.play.seats.learned.player import LearnedPlayer
from fuzbai_app.play.seats.learned.weights_file import Learned
from fuzbai_app.play.seats.roster import is_file, make_agent
from fuzbai_app.play.seats.skilled import SkilledPlayer
from fuzbai_app.runtime.errors import FuzbaiError

TABLE_SHARES = 32
_PRIOR_GOALS = 20.0  # for each side, so that a new rival counts as an even match


@dataclass(eq=False)
class Rival:
    name: str
    player: SkilledPlayer
    # Its recent goals against the learner.
    scored: float = _PRIOR_GOALS
    conceded: float = _PRIOR_GOALS

    @property
    def goal_share(self) -> float:
        return self.scored / (self.scored + self.conceded)


@dataclass
class Slot:
    share: int  # of the tables, out of TABLE_SHARES
    rival: Rival
    pool: Sequence[Rival] = ()  # from which it draws its next rival; empty if it keeps this one


def _trainable(name: str) -> SkilledPlayer:
    player = None if is_file(name) else make_agent(name)
    if not isinstance(player, SkilledPlayer):
        raise FuzbaiError(f"{name} can't play in the batch engine. Name a built-in agent that moves, or a .npz file.")
    return player


def frozen_rivals(names: Sequence[str]) -> dict[str, SkilledPlayer]:
    if len(names) > TABLE_SHARES:
        raise FuzbaiError(f"One run trains against at most {TABLE_SHARES} rivals, not {len(names)}.")
    return {name: _trainable(name) for name in names}


def frozen(learner: Learned) -> LearnedPlayer:
    return LearnedPlayer(replace(learner, weights={name: array.copy() for name, array in learner.weights.items()}))


class League:
    """This one never changes."""

    def __init__(self, slots: list[Slot], yardsticks: int, config: TrainingConfig) -> None:
        """Progress is measured by the goals in that many of the first slots."""
        self.slots, self._config = slots, config
        self.yardsticks = [slot.rival.name for slot in slots[:yardsticks]]

    def record(self, goals: np.ndarray) -> None:
        """Call after each rollout, with each slot's goals for and against the learner."""
        for slot, (conceded, scored) in zip(self.slots, goals.tolist(), strict=True):
            rival = slot.rival
            kept = min(1.0, self._config.goals_remembered / (rival.scored + rival.conceded))
            rival.scored, rival.conceded = rival.scored * kept + scored, rival.conceded * kept + conceded


def even_league(rivals: Mapping[str, SkilledPlayer], config: TrainingConfig) -> League:
    """The rivals share the tables evenly, and each is a yardstick."""
    shares = map(len, np.array_split(range(TABLE_SHARES), len(rivals)))
    slots = [Slot(share, Rival(*rival)) for share, rival in zip(shares, rivals.items(), strict=True)]
    return League(slots, len(slots), config)


class GrowingLeague(League):
    """Scripted agents, the learner itself, its past selves, and exploiters."""

    def __init__(self, learner: Learned, config: TrainingConfig, rng: np.random.Generator) -> None:
        self._learner, self._config, self._rng, self._updates = learner, config, rng, 0
        self._snapshots: list[Rival] = []  # all but the first, which is kept
        self._frozen = [Rival("first self", frozen(learner))]
        scripts = [
            Rival("varied pro", SkilledPlayer(varied_pro)),
            Rival("pro", _trainable("pro")),
            Rival("varied blitz", SkilledPlayer(varied_blitz)),
        ]
        slots = [
            *(Slot(share, Rival(name, _trainable(name))) for name, share in config.yardsticks.items()),
            *(Slot(share, Rival("self", LearnedPlayer(learner))) for share in config.self_play_slots),
            *(Slot(share, self._draw(scripts), scripts) for share in config.scripted_slots),
            *(Slot(share, self._frozen[0], self._frozen) for share in config.frozen_slots),
        ]
        super().__init__(slots, len(config.yardsticks), config)

    def add_exploiter(self, exploiter: Learned, goal_share: float) -> None:
        goals = self._config.goals_remembered
        self._frozen.append(Rival("exploiter", frozen(exploiter), goals * goal_share, goals * (1 - goal_share)))

    def record(self, goals: np.ndarray) -> None:
        super().record(goals)
        config, self._updates = self._config, self._updates + 1
        if self._updates % config.updates_per_snapshot == 0:
            self._take_snapshot()
        if self._updates % config.updates_per_draw == 0:
            drawing = [slot for slot in self.slots if slot.pool]
            slot = drawing[self._updates // config.updates_per_draw % len(drawing)]
            slot.rival = self._draw(slot.pool)

    def _take_snapshot(self) -> None:
        if len(self._snapshots) == self._config.most_snapshots:
            weakest = min(self._snapshots, key=lambda rival: rival.goal_share)
            self._snapshots.remove(weakest)
            self._frozen.remove(weakest)
        self._snapshots.append(Rival("past self", frozen(self._learner)))
        self._frozen.append(self._snapshots[-1])

    def _draw(self, pool: Sequence[Rival]) -> Rival:
        priorities = np.array([rival.goal_share for rival in pool]) ** self._config.priority_exponent
        return pool[self._rng.choice(len(pool), p=priorities / priorities.sum())]
