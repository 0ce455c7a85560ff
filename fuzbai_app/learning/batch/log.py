"""A match log of one game in the batch engine. It has no commands, which stay inside compiled code."""

import math
import warnings

import numpy as np

from fuzbai_app.core.config.params import fit_together
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import MAX_SECONDS, Rules
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import TICK, Frame, Observation
from fuzbai_app.core.table.teams import Team
from fuzbai_app.engines.batch import kernels
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.recording.log import Header
from fuzbai_app.recording.recorder import Recorder


class BatchLog:
    def __init__(self, setup: Setup, cabinets: Records) -> None:
        assert setup.record is not None
        (red, blue), rules, (params, table) = setup.seats, setup.rules, fit_together(setup.params, setup.table)
        header = Header(
            red=red.label,
            blue=blue.label,
            params=params.to_toml(),
            table=table_to_toml(table),
            rules=rules.kind.value,
            seconds=float(rules.seconds),
            goals=rules.goals,
            origin="batch engine",
            built_in=setup.built_in,
        )
        self._recorder = Recorder.into(setup.record, header, warnings.warn)
        self._recorder.game_seconds = math.inf
        self.path = str(self._recorder.path or "")
        self._cabinets, self._written = cabinets, 0
        # The same rules make the same calls. Only the end of the game is left to `close`.
        self._referee = Referee(Rules(rules.kind, MAX_SECONDS, goals=0), table)
        self._referee.start()

    def watch(self, states: Records) -> None:
        """Call after each tick. The game is the first of these."""
        truth, seen = np.empty((1, at.FRAME_SIZE)), np.empty((1, 2, at.SEEN_SIZE))
        kernels.measure(states[:1], truth)
        kernels.observe(states[:1], seen, self._cabinets, int(Team.RED))
        frame = Frame.of(int(states["ticks"][0]) / round(1 / TICK), truth[0])
        self._referee.watch(frame)
        self._write_events()
        self._recorder.frame(frame, Observation(frame.time, seen[0]))
        self._recorder.keep_up()

    def close(self, reason: str = "") -> None:
        """Without the reason why it ended, the game was abandoned."""
        if reason:
            self._referee.finish(reason)
        self._write_events()
        self._recorder.close()

    def _write_events(self) -> None:
        for event in self._referee.events[self._written :]:
            self._recorder.event(event)
        self._written = len(self._referee.events)
