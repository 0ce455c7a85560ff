"""What the environments on Bullet do: one episode after another at one table."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import STOPPAGES, Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.teams import Team
from fuzbai_app.learning.options import Folder, Randomiser, Ranges
from fuzbai_app.learning.picture import Pixels, TableImage
from fuzbai_app.learning.policy import ACTIONS, HIGHEST, READY, Vector, commands_of, observation_of
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.remote import Remote
from fuzbai_app.runtime.errors import FuzbaiError

# Why an episode ended.
GOALS, TIME, SUCCESS, FAILURE = "goals", "time", "success", "failure"


def observation_space() -> Any:
    return Box(-HIGHEST, HIGHEST, dtype=np.float32)


def action_space() -> Any:
    return Box(-1.0, 1.0, (ACTIONS,), np.float32)


def truth_of(frame: Frame) -> dict[str, Any]:
    return {
        name: getattr(frame, name).copy() for name in ("ball_position", "ball_velocity", "rod_position", "rod_angle")
    }


class EpisodeRunner:
    """An episode is a game, or one attempt of a drill. The waits for a serve pass by themselves."""

    def __init__(self, setup: Setup, opponent: Player | None, randomise: Ranges | None) -> None:
        self._setup, self._randomiser = setup, Randomiser(setup.params, randomise)
        self._is_drill = isinstance(setup.task, DrillTask)
        self._players = [Remote(), opponent or Remote()]
        self._picture = TableImage(setup.played_table)
        self._touched: set[int] = set()  # in the last step
        self._call: Event | None = None  # that stopped play in the last step
        self._seed: int | None = None
        self._episode = 0  # since that seed
        self._began = (0, 0), 0.0  # the score and the playing time before this episode
        self.match: Match | None = None
        self.over = True

    def close(self) -> None:
        if self.match:
            self.match.close()
        self.match, self.over = None, True
        self._players[1].close()

    def reset(self, random: np.random.Generator, seed: int | None, record: Folder | None = None) -> None:
        """`seed` is the one that `random` has just been given, if any. `record` is a folder for this episode's log."""
        self._seed, self._episode = (self._seed, self._episode + 1) if seed is None else (seed, 1)
        params, folder = self._randomiser.draw(random), Path(record).expanduser() if record else self._setup.record
        self._stand_ready()
        with self._naming_failures():
            # A drill goes on at the same table, since building one takes longer than an attempt.
            if self.match and self.match.referee.running and self.over and seed is None and not folder:
                if self._randomiser.ranges:
                    self.match.set_params(params)
            else:
                self._new_match(replace(self._setup, params=params, seed=int(random.integers(2**62)), record=folder))
            assert self.match is not None
            self._began = self.match.referee.score, self.match.referee.played
            self._touched, self._call, self.over = set(), None, False
            self._await_serve(self.match)

    def _new_match(self, setup: Setup) -> None:
        if self.match:
            self.match.close()
        self.match = None
        if setup.record and isinstance(setup.task, DrillTask):  # a log for each attempt
            setup = replace(setup, task=replace(setup.task, attempts=1))
        self.match = Match(setup, self._players, warnings.warn)
        self.match.sim.watch_contacts()
        self.match.start()

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except FuzbaiError as error:
            if not self._players[1].failed:
                raise
            time = self.match.sim.time if self.match else 0.0
            self.close()
            where = f"at {time:.2f} s of game time, in episode {self._episode} since reset(seed={self._seed})"
            raise FuzbaiError(f"{error}\nThis was {where}.") from None

    def picture(self) -> Pixels:
        return self._picture.of(self.match.frame if self.match else Frame.empty())

    def info(self, team: Team) -> dict[str, Any]:
        """Every value is in the team's own view."""
        assert self.match is not None
        match, order, (score, played) = self.match, -1 if team else 1, self._began
        return truth_of(match.table.view(team, match.frame)) | {
            "touches": np.array([rod in self._touched for rod in range(ROD_COUNT)][::order]),
            "score": np.subtract(match.referee.score, score)[::order],
            "played": match.referee.played - played,
            "call": self._call.call.value if self._call and not self._is_drill else "",
            "reason": self._call.reason if self._call else "",
            "ending": self._why_over(),
            "log": str(match.log or ""),
        }

    def _why_over(self) -> str:
        terminated, truncated = self.ending()
        if terminated and self._is_drill:
            return SUCCESS if self._call and self._call.team is Team.RED else FAILURE
        return GOALS if terminated else TIME if truncated else ""

    def observe(self, team: Team) -> Vector:
        assert self.match is not None
        return observation_of(self.match.sim.observe(team).rows)

    def step(self, actions: Mapping[Team, ArrayLike]) -> int:
        """Plays 20 ms. The actions take effect after 10, as an agent file's do. Returns red's goals less blue's."""
        if self.over or self.match is None:
            raise FuzbaiError("The episode is over: call reset() first.")
        match, commands = self.match, {team: commands_of(action) for team, action in actions.items()}
        (red, blue), called = match.referee.score, len(match.referee.events)
        with self._naming_failures():
            match.tick()
            self._touched = set(match.sim.contacts)
            for team, player in zip(Team, self._players, strict=True):
                if isinstance(player, Remote):
                    player.order(commands.get(team, ()))
            if match.referee.mode is PlayMode.PLAYING:
                match.tick()
                self._touched |= match.sim.contacts
            calls = (event for event in match.referee.events[called:] if event.call in STOPPAGES - {Call.FINISH})
            self._call = next(calls, None)
            if match.referee.mode is not PlayMode.PLAYING:
                self.over = self._is_drill or not match.referee.running
                if not self.over:
                    self._stand_ready()
                    self._await_serve(match)
        return (match.referee.score[0] - red) - (match.referee.score[1] - blue)

    def ending(self) -> tuple[bool, bool]:
        """Returns `terminated` and `truncated`. The clock isn't observed, so running out of time truncates."""
        assert self.match is not None
        time_up = not self._is_drill and self.match.referee.played >= self._setup.rules.seconds
        return self.over and not time_up, self.over and time_up

    def _stand_ready(self) -> None:
        for player in self._players:
            if isinstance(player, Remote):
                player.order(commands_of(READY))

    def _await_serve(self, match: Match) -> None:
        while match.referee.mode is PlayMode.SERVE:
            match.tick()
