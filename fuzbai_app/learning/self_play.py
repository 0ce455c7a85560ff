"""The PettingZoo parallel environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.learning import episodes
from fuzbai_app.learning.options import METADATA, Folder, Ranges, checked_render_mode, setup_of
from fuzbai_app.learning.picture import Pixels
from fuzbai_app.learning.policy import Vector
from fuzbai_app.play.matches.setup import Seat

_TEAMS = {team.label: team for team in Team}


class SelfPlayEnv(ParallelEnv):  # type: ignore[misc]
    """The agents are `red` and `blue`, and each sees itself as red, so one policy serves both."""

    metadata = METADATA | {"name": "fuzbai_v0"}

    def __init__(
        self,
        params: Params | str | Path | None = None,
        randomise: Ranges | None = None,
        seconds: float = 120.0,
        goals: int = 5,
        rules: str = "qualification",
        table: Table | str | Path | None = None,
        render_mode: str | None = None,
        record: Folder | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents, self.agents = list(_TEAMS), list[str]()
        self.observation_spaces = {name: episodes.observation_space() for name in _TEAMS}
        self.action_spaces = {name: episodes.action_space() for name in _TEAMS}
        setup = setup_of((Seat("red"), Seat("blue")), params, table, rules, seconds, goals, record)
        self.arena, self._random = episodes.EpisodeRunner(setup, None, randomise), np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _observations(self) -> dict[str, Vector]:
        return {name: self.arena.observe(team) for name, team in _TEAMS.items()}

    def _infos(self) -> dict[str, Any]:
        return {name: self.arena.info(team) for name, team in _TEAMS.items()}

    def render(self) -> Pixels | None:
        return self.arena.picture() if self.render_mode else None

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Vector], dict[str, Any]]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.arena.reset(self._random, seed, (options or {}).get("record"))
        self.agents = list(_TEAMS)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Vector]) -> tuple[dict[str, Any], ...]:
        lead = float(self.arena.step({_TEAMS[name]: action for name, action in actions.items()}))
        terminated, truncated = (dict.fromkeys(_TEAMS, ended) for ended in self.arena.ending())
        self.agents = [] if self.arena.over else self.agents
        return self._observations(), {"red": lead, "blue": -lead}, terminated, truncated, self._infos()

    def close(self) -> None:
        self.arena.close()
