"""A compiled agent gives the commands that the same agent gives in Python."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Observation, Team
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tactics.on_sight import LEVELS
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.learning.batch.games import BatchGames, BatchSeats
from fuzbai_app.play.seats.roster import make_agent
from fuzbai_app.play.seats.skilled import OnSightPlayer

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]
# Compiled code has its own random numbers, so club plays without its scatter.
PLAYERS = {"pro": lambda: make_agent("pro"), "club": lambda: OnSightPlayer(replace(LEVELS["club"], scatter=0.0))}


@pytest.mark.parametrize(("red", "blue"), [("pro", "club"), ("club", "pro")])
def test_on_the_same_reports_they_give_the_same_commands(red, blue):
    players = [PLAYERS[name]() for name in (red, blue)]
    with closing(BatchGames(1, BatchMatch(Rules(), 20), seed=3)) as games:
        seats = [BatchSeats(games, team, lambda _, team=team: players[team].make(FUZBAI, 0)) for team in Team]
        touched = np.zeros(8, bool)
        for _ in range(2000):
            for team, player, seat in zip(Team, players, seats, strict=True):
                player.act(Observation(0.0, games.sim.observe(team).rows[0]))
                seat.act()
                compiled = seat.tactics["estimator"]["drives"][0]
                for axis in ("slide", "turn"):
                    axes = [getattr(drive, axis) for drive in player.tactic.estimator.drives]
                    assert compiled[axis][["target", "share"]].tolist() == [(a.target, a.share) for a in axes]
            games.tick()
            touched |= games.sim.contacts[0]
    assert touched.sum() >= 4
