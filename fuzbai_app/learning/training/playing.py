"""One thread's tables, at which the learner plays red against a league, and what it went through there."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.rules.rulings import Decision
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tactics.learned.features import SITUATION, Float32Array
from fuzbai_app.core.tactics.learned.tactic import BALL_PERIOD
from fuzbai_app.core.tactics.on_sight import LEVELS, OnSightTactic
from fuzbai_app.core.tactics.pro.agent import ProTactic
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.core.tactics.skilled import Tactic
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.learning.batch.games import BatchGames, BatchSeats
from fuzbai_app.learning.batch.learned_seats import Choices, LearnedSeats
from fuzbai_app.learning.training import kernels, variety
from fuzbai_app.learning.training.kernels import RIVAL_KINDS, TRUTH
from fuzbai_app.play.seats.learned.networks import Weights, through

# Each rival's share of the tables, in 32nds, and its kind as the critic is told. The first three never change.
LEAGUE = {"club": (2, 0), "blitz": (2, 1), "pro": (7, 2), "other blitz": (2, 1), "other pro": (7, 2), "past": (12, 3)}
FIXED_RIVALS = ("club", "blitz", "pro")
STEPS = 72  # of 30 ms, between two updates

_DISCOUNT, _TRACE = 0.997, 0.9
# What a call is worth to the team that it names. Where a dead ball is free, both sides learn to kill it.
_WORTH = np.full(len(Decision), -0.6, np.float32)
_WORTH[: Decision.HELD_TOO_LONG] = 0.0, 0.0, 1.0, -0.02, -0.05, -0.15


class Experience(NamedTuple):
    choices: dict[str, Choices]  # by network; `tables` counts on through the steps
    advantages: Float32Array  # for each step and table
    views: Float32Array  # the critic's
    returns: Float32Array
    goals: np.ndarray  # for and against, for each rival of the league


class League:
    def __init__(self, count: int, weights: Weights, params: Params, table: Table, seed: int) -> None:
        """`count` is a multiple of 32."""
        random = self._random = np.random.default_rng(seed)
        match = BatchMatch(Rules(), serve_wait=21, anywhere=0.4)
        match.rally.rest.in_reach_too = True  # it must do under both sets of rules
        varied = [variety.drawn_params(params, random) for _ in range(count)]
        games = self._games = BatchGames(count, match, varied, self._seed(), table, threads=1)
        ends = [0, *accumulate(count * share // 32 for share, _ in LEAGUE.values())]
        self._tables = {name: slice(*span) for name, span in zip(LEAGUE, pairwise(ends), strict=True)}
        makers: dict[str, Callable[[int], Tactic]] = {
            "club": lambda _: OnSightTactic(LEVELS["club"], table, self._seed()),
            "blitz": lambda _: OnSightTactic(LEVELS["blitz"], table, self._seed()),
            "pro": lambda _: ProTactic(Style(), table),
            "other blitz": lambda _: OnSightTactic(variety.drawn_level(random), table, self._seed()),
            "other pro": lambda _: ProTactic(variety.drawn_style(random), table),
        }
        self.past = LearnedSeats(games, Team.BLUE, weights, params.drives, self._seed(), self._tables["past"])
        self._learner = LearnedSeats(games, Team.RED, weights, params.drives, self._seed())
        rivals = [BatchSeats(games, Team.BLUE, make, self._tables[name]) for name, make in makers.items()]
        self._seats = [self._learner, self.past, *rivals]
        self._views = np.zeros((STEPS + 1, count, SITUATION + TRUTH), np.float32)
        for name, (_, kind) in LEAGUE.items():
            self._views[:, self._tables[name], kind - RIVAL_KINDS] = 1.0
        self._act()
        self._advance(BALL_PERIOD - 1)

    def _seed(self) -> int:
        return int(self._random.integers(2**62))

    def _act(self) -> None:
        for seats in self._seats:
            seats.act()

    def _advance(self, ticks: int) -> None:
        """From just after the seats have acted, to the same point that many ticks later."""
        for _ in range(ticks):
            self._games.tick()
            self._act()

    def _view(self, step: int) -> Float32Array:
        """Note what the critic sees, and give what it makes of it."""
        games, view, questions = self._games, self._views[step], self._learner.questions
        np.multiply(questions["situation"], questions["sees_ball"][:, None], out=view[:, :SITUATION])
        kernels.describe_truth(games.sim.twins, games.matches, games.sim.cabinets, view[:, SITUATION:])
        return through(self._learner.weights, "critic", view)[-1][:, 0]

    def play(self) -> Experience:
        matches = self._games.matches
        count, before = len(matches), matches["keeper"]["score"].copy()
        values, rewards = np.empty((STEPS + 1, count), np.float32), np.empty((STEPS, count), np.float32)
        goes_on = np.empty((STEPS, count), np.float32)
        made: dict[str, list[Choices]] = {"ball": [], "guard": []}
        for step in range(STEPS):
            values[step] = self._view(step)
            for name, chosen in self._learner.chosen.items():
                made[name].append(chosen._replace(tables=chosen.tables + step * count))
            self._advance(BALL_PERIOD)
            # A rally is an episode. Only a goal is the other side's loss or gain; the rest is each side's own.
            call = matches["decision"]
            team = np.where(call == Decision.AT_REST, np.take(ROD_TEAMS, matches["rod"]), matches["team"])
            team = np.where(team < 0, matches["last_touch"], team)
            rewards[step] = _WORTH[call] * np.where(team == 0, 1.0, np.where(call == Decision.GOAL, -1.0, 0.0))
            goes_on[step] = _DISCOUNT * (call == Decision.PLAY_ON)
            call[:] = Decision.PLAY_ON
        values[STEPS] = self._view(STEPS)

        advantages = rewards + goes_on * values[1:] - values[:-1]
        for step in reversed(range(STEPS - 1)):
            advantages[step] += _TRACE * goes_on[step] * advantages[step + 1]
        goals = matches["keeper"]["score"] - before
        return Experience(
            {name: Choices(*map(np.concatenate, zip(*parts, strict=True))) for name, parts in made.items() if parts},
            advantages.ravel(),
            self._views[:STEPS].reshape(STEPS * count, -1),
            (advantages + values[:-1]).ravel(),
            np.array([goals[tables].sum(axis=0) for tables in self._tables.values()]),
        )
