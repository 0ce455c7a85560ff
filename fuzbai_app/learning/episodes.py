"""What both environments do: one episode after another at one table."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike

from fuzbai_app.agents.player import Player
from fuzbai_app.agents.remote import Remote
from fuzbai_app.learning.policy import ACTIONS, HIGHEST, Vector, commands_of, observation_of
from fuzbai_app.match.match import Match
from fuzbai_app.match.setup import Setup
from fuzbai_app.match.training import Training
from fuzbai_app.referee.rules import PlayMode
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.teams import Team

Ranges = Mapping[str, tuple[float, float]]
_READY = np.tile([0.0, 0.0, 1.0, 1.0], 4)


def observation_space() -> Any:
    return Box(-HIGHEST, HIGHEST, dtype=np.float32)


def action_space() -> Any:
    return Box(-1.0, 1.0, (ACTIONS,), np.float32)


class EpisodeRunner:
    """An episode is a game, or one attempt of a drill. The waits for a serve pass by themselves."""

    def __init__(self, setup: Setup, opponent: Player | None, randomise: Ranges | None) -> None:
        self._setup, self._ranges = setup, dict(randomise or {})
        for end in (0, 1):  # a bad key or range is refused now
            setup.params.changed({key: span[end] for key, span in self._ranges.items()})
        self._is_drill = isinstance(setup.task, Training)
        self._players = [Remote(), opponent or Remote()]
        self.match: Match | None = None
        self.over = True

    def close(self) -> None:
        if self.match:
            self.match.close()
        self.match, self.over = None, True
        self._players[1].close()

    def reset(self, random: np.random.Generator, reseeded: bool) -> None:
        params = self._setup.params
        if self._ranges:
            params = params.changed({key: float(random.uniform(*span)) for key, span in self._ranges.items()})
        self._stand_ready()
        # A drill goes on at the same table, since building one takes longer than an attempt.
        if self.match and self._is_drill and self.over and not reseeded:
            if self._ranges:
                self.match.set_params(params)
        else:
            if self.match:
                self.match.close()
            setup = replace(self._setup, params=params, seed=int(random.integers(2**62)))
            self.match = Match(setup, self._players, warnings.warn)
            self.match.start()
        self.over = False
        self._await_serve(self.match)

    def observe(self, team: Team) -> Vector:
        assert self.match is not None
        return observation_of(self.match.sim.observe(team).rows)

    def step(self, actions: Mapping[Team, ArrayLike]) -> int:
        """20 ms, in which the actions take effect after 10, as an agent file's do. Returns red's goals less blue's."""
        if self.over or self.match is None:
            raise FuzbaiError("The episode is over: call reset() first.")
        match, commands = self.match, {team: commands_of(action) for team, action in actions.items()}
        red, blue = match.referee.score
        match.tick()
        for team, player in zip(Team, self._players, strict=True):
            if isinstance(player, Remote):
                player.order(commands.get(team, ()))
        if match.referee.mode is PlayMode.PLAYING:
            match.tick()
        if match.referee.mode is not PlayMode.PLAYING:
            self.over = self._is_drill or not match.referee.running
            if not self.over:
                self._stand_ready()
                self._await_serve(match)
        return (match.referee.score[0] - red) - (match.referee.score[1] - blue)

    def ending(self) -> tuple[bool, bool]:
        """Terminated and truncated. The clock isn't observed, so running out of time is the second."""
        assert self.match is not None
        time_up = not self._is_drill and self.match.referee.played >= self._setup.rules.seconds
        return self.over and not time_up, self.over and time_up

    def _stand_ready(self) -> None:
        for player in self._players:
            if isinstance(player, Remote):
                player.order(commands_of(_READY))

    def _await_serve(self, match: Match) -> None:
        while match.referee.mode is PlayMode.SERVE:
            match.tick()
