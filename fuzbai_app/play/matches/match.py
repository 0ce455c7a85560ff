"""One game or other task, a tick at a time. It knows nothing of the wall clock."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.engines.bullet.simulator import Simulator
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.matches.task import game_seeds
from fuzbai_app.play.seats.person.seat import Person
from fuzbai_app.play.seats.player import Player
from fuzbai_app.recording.log import Header, ParameterChange
from fuzbai_app.recording.recorder import Recorder
from fuzbai_app.runtime.closing import Closable


class Match(Closable):
    """Its players belong to the caller, who may seat them again."""

    def __init__(self, setup: Setup, players: Sequence[Player], warn: Callable[[str], None] = warnings.warn) -> None:
        self.setup, self.players, self._warn = setup, players, warn
        self.log: Path | None = None
        self._recorder: Recorder | None = None
        self._events_recorded = 0
        cameras, serves, *seats = game_seeds(setup.seed)
        self.sim = Simulator(setup.params, cameras, setup.table)
        self.referee = setup.task.referee(setup.rules, self.table)
        self.sim.remove_ball()
        self._serves = np.random.default_rng(serves)
        self._ticks_waited = 0
        self._score = (0, 0)
        self.curtain = False
        self._slowest = 1.0
        self._seated = list(zip(Team, players, strict=True))
        for team, player in self._seated:
            self.sim.set_human(team, isinstance(player, Person))
            player.begin(seats[team], self.table)
        setup.task.set_up(self.sim, players)
        self._standing_still = setup.task.opening is not None
        self.frame = self.sim.state()

    @property
    def table(self) -> Table:
        return self.sim.table

    @property
    def serve_left(self) -> float:
        """This is the share of the wait for a serve that is still to come, or 0."""
        return 1 - self._ticks_waited / self.setup.task.serve_wait if self._ticks_waited else 0.0

    def close(self) -> None:
        self._stop_recording()
        self.sim.close()

    def start(self) -> None:
        setup = self.setup
        self.referee.start()
        if setup.record is not None:
            (red, blue), rules = setup.seats, setup.rules
            header = Header(
                "simulator",
                red.label,
                blue.label,
                params=self.sim.params.to_toml(),
                table=table_to_toml(self.table),
                seed=setup.seed,
                built_in=setup.built_in,
                rules=rules.kind.value,
                seconds=float(rules.seconds),
                goals=rules.goals,
                drill=setup.task.drill_code,
                people=" ".join(team.label for team, player in self._seated if isinstance(player, Person)),
                assist=" ".join(player.assist for player in self.players if isinstance(player, Person)),
                speed=self._slowest,
            )
            self._recorder = Recorder.into(setup.record, header, self._warn)
            if setup.unpaced:
                self._recorder.game_seconds = math.inf
            self._recorder.frame(self.frame, self.sim.observe(Team.RED))
            self.log = self._recorder.path

    def set_params(self, params: Params) -> None:
        old, self.sim.params = self.sim.params, params
        for key in specs():
            if self._recorder and (value := self.sim.params.get(key)) != old.get(key):
                self._recorder.change(ParameterChange(self.sim.time, key, value))

    def note_speed(self, share: float) -> None:
        """Notes the game's speed as a share of real time. The log keeps the slowest."""
        if share < self._slowest:
            self._slowest = share
            if self._recorder:
                self._recorder.amend_header(speed=share)

    def rename(self, red: str, blue: str) -> None:
        seats = replace(self.setup.seats[0], name=red), replace(self.setup.seats[1], name=blue)
        self.setup = replace(self.setup, seats=seats)
        if self._recorder:
            self._recorder.amend_header(red=seats[0].label, blue=seats[1].label)

    def set_curtain(self, blocked: bool) -> None:
        """While the light curtain is crossed, every motor stands and commands are dropped."""
        if blocked != self.curtain and self.referee.running:
            self.referee.note("The light curtain stopped the motors" if blocked else "The light curtain is clear")
        self.curtain = blocked
        for team, player in self._seated:
            if blocked and not isinstance(player, Person):
                own = self.table.view(team, self.frame)
                stands = [
                    Command(r.role, own.rod_position[r.index], own.rod_angle[r.index], 0.0, 0.0)
                    for r in self.table.own_rods
                ]
                self._order(team, stands)
                self.sim.halt(team)

    def _order(self, team: Team, commands: Sequence[Command]) -> None:
        commands = self.setup.task.allowed(team, commands)
        self.sim.command(team, commands)
        if self._recorder:
            for command in commands:
                self._recorder.command(self.sim.time, team, command)

    def keep_up(self) -> None:
        """In real time, call this each tick."""
        if self._recorder:
            self._record_events(self._recorder)
            self._recorder.keep_up()

    def play(self) -> None:
        """Play to the end, as fast as it goes."""
        self.start()
        while self.referee.running:
            self.tick()

    def tick(self) -> None:
        """A paused game stands still. Before and after a game the rods move, with no ball."""
        sim, mode = self.sim, self.referee.mode
        if mode is PlayMode.PAUSED:
            return
        if mode is not PlayMode.PLAYING:
            self._count_down_to_serve(mode)
        if not self._standing_still:
            self._ask_players()
        sim.step()
        self.frame = sim.state()
        self.referee.watch(self.frame)
        if self.referee.mode is not PlayMode.PLAYING and self.referee.score != self._score:
            red, blue = self._score = self.referee.score
            for team, player in self._seated:
                player.scored((blue, red) if team else (red, blue))
        if self._recorder:
            self._record_events(self._recorder)
            self._recorder.frame(self.frame, sim.observe(Team.RED))
            if self.referee.mode is PlayMode.FINISHED:
                self._stop_recording()

    def _ask_players(self) -> None:
        for team, player in self._seated:
            if isinstance(player, Person):
                commands = player.move(self.table.view(team, self.frame))
            else:
                commands = player.act(self.sim.observe(team))
                if self.curtain:
                    continue
            if commands:
                self._order(team, commands)

    def _record_events(self, recorder: Recorder) -> None:
        for event in self.referee.events[self._events_recorded :]:
            recorder.event(event)
            self._events_recorded += 1

    def _stop_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            self._record_events(recorder)
            recorder.close()

    def _count_down_to_serve(self, mode: PlayMode) -> None:
        if not self._ticks_waited:
            self.sim.remove_ball()
        self._ticks_waited = self._ticks_waited + 1 if mode is PlayMode.SERVE else 0
        if self._ticks_waited >= self.setup.task.serve_wait:
            self._ticks_waited = 0
            self.setup.task.serve(self.sim, self._serves)
            self._standing_still, self.frame = False, self.sim.state()
            for player in self.players:
                player.served()
