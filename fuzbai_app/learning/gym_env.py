"""The Gymnasium environment. Importing this module registers it as FuzbAI-v0."""

from functools import partial
from typing import Any

import gymnasium

from fuzbai_app.agents.roster import checked, make_agent
from fuzbai_app.learning import episodes
from fuzbai_app.learning.policy import Vector
from fuzbai_app.match.drills import SPARRING_PARTNER, drill_named
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.match.task import Task
from fuzbai_app.match.training import Training
from fuzbai_app.referee.rules import Rules, RuleSet
from fuzbai_app.table.params import Params
from fuzbai_app.table.teams import Team


class FuzbaiEnv(gymnasium.Env[Vector, Vector]):
    """You are red. The reward is +1 for a goal or a drill's success, and −1 for the opposite."""

    def __init__(
        self,
        task: str = "game",
        opponent: str = SPARRING_PARTNER,
        params: Params | None = None,
        randomise: episodes.Ranges | None = None,
        seconds: float = 120.0,
        goals: int = 5,
        rules: str = "qualification",
    ) -> None:
        self.observation_space, self.action_space = episodes.observation_space(), episodes.action_space()
        seats, training = (
            (Seat("learner"), Seat(checked(opponent))),
            Task() if task == "game" else Training(drill_named(task), attempts=0),
        )
        setup = Setup(seats, Rules(RuleSet(rules), seconds, goals), params or Params(), task=training)
        self.arena = episodes.EpisodeRunner(setup, make_agent(seats[1].player), randomise)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.reset(self.np_random, reseeded=seed is not None)
        return self.arena.observe(Team.RED), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        reward = self.arena.step({Team.RED: action})
        return self.arena.observe(Team.RED), float(reward), *self.arena.ending(), {}

    def close(self) -> None:
        self.arena.close()


def make_vector(count: int, **options: Any) -> Any:
    """That many tables, each in a process of its own."""
    return gymnasium.vector.AsyncVectorEnv([partial(FuzbaiEnv, **options)] * count, context="spawn")


gymnasium.register("FuzbAI-v0", f"{__name__}:FuzbaiEnv")
