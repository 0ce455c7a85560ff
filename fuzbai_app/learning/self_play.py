"""The PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from fuzbai_app.learning import episodes
from fuzbai_app.learning.policy import Vector
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.referee.rules import Rules, RuleSet
from fuzbai_app.table.params import Params
from fuzbai_app.table.teams import Team

_TEAMS = {team.label: team for team in Team}


class SelfPlayEnv(ParallelEnv):  # type: ignore[misc]
    """The agents are `red` and `blue`, and each sees itself as red, so one policy serves both."""

    metadata = {"name": "fuzbai_v0", "render_modes": []}  # noqa: RUF012
    render_mode = None

    def __init__(
        self,
        params: Params | None = None,
        randomise: episodes.Ranges | None = None,
        seconds: float = 120.0,
        goals: int = 5,
        rules: str = "qualification",
    ) -> None:
        self.possible_agents, self.agents = list(_TEAMS), list[str]()
        self.observation_spaces = {name: episodes.observation_space() for name in _TEAMS}
        self.action_spaces = {name: episodes.action_space() for name in _TEAMS}
        setup = Setup((Seat("red"), Seat("blue")), Rules(RuleSet(rules), seconds, goals), params or Params())
        self.arena, self._random = episodes.EpisodeRunner(setup, None, randomise), np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _observations(self) -> dict[str, Vector]:
        return {name: self.arena.observe(team) for name, team in _TEAMS.items()}

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Vector], dict[str, Any]]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.arena.reset(self._random, reseeded=True)
        self.agents = list(_TEAMS)
        return self._observations(), {name: {} for name in _TEAMS}

    def step(self, actions: Mapping[str, Vector]) -> tuple[dict[str, Any], ...]:
        lead = float(self.arena.step({_TEAMS[name]: action for name, action in actions.items()}))
        terminated, truncated = (dict.fromkeys(_TEAMS, ended) for ended in self.arena.ending())
        self.agents = [] if self.arena.over else self.agents
        return self._observations(), {"red": lead, "blue": -lead}, terminated, truncated, {name: {} for name in _TEAMS}

    def close(self) -> None:
        self.arena.close()
