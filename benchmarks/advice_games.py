"""Games for the advice's baselines and trials, with faults planted between a player and its motors."""

import itertools
from collections import deque
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rod import OWN_INDICES
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.roster import make_agent
from fuzbai_app.recording.library import log_paths
from fuzbai_app.recording.log import Frames, Header, MatchLog
from fuzbai_app.recording.reader import load_log

POSITION, ANGLE, SLIDE, TURN = range(4)
LATE = 20  # ticks
GLANCE = 50  # ticks between the orders that a jerky rod takes
DOZE = 300  # ticks awake, and then as many asleep
WAVER = 50  # ticks for which an unsteady rod keeps each of its errors
ERRORS = np.random.default_rng(0).normal(0, 0.025, 240)  # m


class Fault(NamedTuple):
    role: Role
    kind: str

    def __str__(self):
        return f"{self.role.label} {self.kind}"

    def spoil(self, past, tick, rod=()):
        """One rod's orders, from those of the last ticks. The last axis is position, angle and the two speeds."""
        behind = {"late": LATE, "jerky": tick % GLANCE + 1}.get(self.kind, 1)
        orders = past[-min(behind, len(past))][rod]
        spoilt, travel = orders.copy(), FUZBAI.own_rods[self.role - 1].travel
        if self.kind == "slow":
            spoilt[..., SLIDE] *= 0.15
        elif self.kind == "stuck":
            spoilt[..., POSITION] = 0.5
        elif self.kind == "beside":
            spoilt[..., POSITION] = (orders[..., POSITION] + 0.03 / travel).clip(0, 1)
        elif self.kind == "lifted":
            spoilt[..., ANGLE] = 1.4
        elif self.kind == "soft":
            spoilt[..., TURN] *= 0.2
        elif self.kind == "never kicks":
            spoilt[..., ANGLE] = 0.0
        elif self.kind == "half its travel":
            spoilt[..., POSITION] = orders[..., POSITION].clip(0, 0.5)
        elif self.kind == "mirrored":
            spoilt[..., POSITION] = 1 - orders[..., POSITION]
        elif self.kind == "tilted":
            spoilt[..., ANGLE] += 0.7
        elif self.kind == "dozing" and tick // DOZE % 2:
            spoilt[..., SLIDE], spoilt[..., ANGLE] = 0.01, 0.0
        elif self.kind == "unsteady":
            spoilt[..., POSITION] = (orders[..., POSITION] + ERRORS[tick // WAVER % len(ERRORS)] / travel).clip(0, 1)
        elif self.kind == "timid":
            spoilt[..., POSITION] = 0.5 + 0.35 * (orders[..., POSITION] - 0.5)
        elif self.kind == "overshooting":
            spoilt[..., POSITION] = (0.5 + 2.5 * (orders[..., POSITION] - 0.5)).clip(0, 1)
        elif self.kind == "kicking backward":
            spoilt[..., ANGLE] = -orders[..., ANGLE]
        elif self.kind == "flailing":
            spoilt[..., ANGLE], spoilt[..., TURN] = 1.3 * np.sin(tick / 8), 1.0
        elif self.kind == "frozen":
            spoilt[..., POSITION], spoilt[..., ANGLE] = 0.3, 0.0
        return spoilt


class Faulty(Player):
    """For Bullet."""

    def __init__(self, player, fault):
        self.player, self.fault = player, fault

    def begin(self, seed, table=FUZBAI):
        self.player.begin(seed, table)
        self.past, self.ticks = deque([np.array([0.5, 0.0, 1.0, 1.0])], GLANCE), itertools.count()

    def act(self, seen):
        commands = {command.drive: command for command in self.player.act(seen)}
        ordered = commands.get(self.fault.role)
        self.past.append(np.array(ordered[1:]) if ordered else self.past[-1])
        spoilt = self.fault.spoil(self.past, next(self.ticks))
        commands[self.fault.role] = Command(self.fault.role, *spoilt.tolist())
        return list(commands.values())


class _Spoiler:
    """For red's drives in the batch engine, where a tactic's orders stand until it gives new ones."""

    def __init__(self, states, faults):
        drives = states["drives"]
        self.columns = [drives[axis][name] for name in ("target", "share") for axis in ("slide", "turn")]
        self.moving = [drives[axis]["moving"] for axis in ("slide", "turn")]
        self.tables = {
            fault: np.flatnonzero([one == fault for one in faults]) for fault in dict.fromkeys(faults) if fault
        }
        self.past = deque([np.stack(self.columns, axis=-1)], GLANCE)

    def _write(self, orders):
        for index, column in enumerate(self.columns):
            column[:] = orders[..., index]

    def around(self, tick, *seats):
        self._write(self.past[-1])
        for seated in seats:
            seated.act()
        self.past.append(np.stack(self.columns, axis=-1))
        orders = self.past[-1].copy()
        for fault, tables in self.tables.items():
            rod = tables, OWN_INDICES[fault.role - 1]
            orders[rod] = fault.spoil(self.past, tick, rod)
            for moving in self.moving:
                moving[rod] = True
        self._write(orders)


def batch_logs(red, blue, faults, seed, seconds=120.0):
    """One game for each of red's faults, where None is a sound player. No goals end a game."""
    from fuzbai_app.engines.batch import kernels
    from fuzbai_app.engines.batch.match import BatchMatch
    from fuzbai_app.learning.batch.games import BatchGames, last_call
    from fuzbai_app.learning.batch.roster import batch_seats

    count, ticks, wait = len(faults), round(seconds / TICK), 30
    games = BatchGames(count, BatchMatch(Rules(RuleSet.QUALIFICATION), wait), seed=seed, threads=1)
    reds, blues = (
        batch_seats(games, team, make_agent(name), seed + count * team)
        for team, name in zip(Team, (red, blue), strict=True)
    )
    spoiler = _Spoiler(games.sim.states, faults)
    rows, truth = np.empty((count, ticks, at.FRAME_SIZE), np.float32), np.empty((count, at.FRAME_SIZE))
    events = [[Event(0.0, Call.START), Event(wait * TICK, Call.SERVE)] for _ in faults]
    calls, times = games.matches["decision"], np.arange(1, ticks + 1) * TICK
    for tick, time in enumerate(times.tolist()):
        if spoiler.tables:
            spoiler.around(tick, reds, blues)
        else:
            reds.act()
            blues.act()
        games.tick()
        kernels.measure(games.sim.states, truth)
        rows[:, tick] = truth
        for table in calls.nonzero()[0]:
            events[table] += [last_call(games.matches[table], time), Event(time + wait * TICK, Call.SERVE)]
            calls[table] = 0
    games.close()
    parts = at.FRAME_BALL_POSITION, at.FRAME_BALL_VELOCITY, at.FRAME_ROD_POSITION, at.FRAME_ROD_ANGLE
    return [
        MatchLog(
            Header(red=red, blue=blue, built_in=f"{red} {blue}"),
            Frames(times, *(game[:, part] for part in parts)),
            events=tuple(called),
        )
        for game, called in zip(rows, events, strict=True)
    ]


def bullet_logs(red, blue, faults, seed, folder, goals=5):
    """The same in Bullet. A game that `folder` already holds is not played again."""
    rules = Rules(RuleSet.QUALIFICATION, goals=goals)
    for number, fault in enumerate(faults, seed):
        kept = folder / f"{red} {blue} {fault or 'sound'}" / str(number)
        if not (kept.exists() and log_paths(kept)):
            setup = Setup((Seat(red), Seat(blue)), rules, seed=number, record=kept, unpaced=True)
            players = [Faulty(make_agent(red), fault) if fault else make_agent(red), make_agent(blue)]
            with Match(setup, players) as match:
                match.play()
        yield load_log(log_paths(kept)[0])
