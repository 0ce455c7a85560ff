"""Compiles the batch engine while the window is open, so that Review and Calibrate need not wait for it."""

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics.runs import NO_ROD, START_SIZE
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.jobs import JobRunner, Progress
from fuzbai_app.runtime.processes import use_idle_time_only


class CompilingAhead:
    PERIOD = 2.0  # s before each `poll`, so that the window's first frame comes first

    def __init__(self) -> None:
        self._runner, self._started = JobRunner(), False

    def poll(self) -> None:
        if not self._started:
            self._started = True
            self._runner.start(compile_ahead)
        elif self._runner.poll():
            self.close()

    def close(self) -> None:
        self._runner.close(grace=0.0)


def compile_ahead(_: Progress) -> None:
    """A job. It calls each kernel that a screen needs. Each is cached when it is done, so quitting loses little."""
    use_idle_time_only()
    from fuzbai_app.calibration.cases.batch_twin import BatchTwin
    from fuzbai_app.engines.batch.simulator import BatchSimulator

    with BatchSimulator(2, threads=1) as sim:
        sim.command(Team.RED, np.zeros((4, 4)))
        sim.step()
        sim.state()
    twin, sets, times = BatchTwin([Params()], FUZBAI), np.zeros(2, int), np.zeros(2)
    twin.run_balls(sets, np.zeros((2, START_SIZE)), NO_ROD, times)
    twin.run_drives(sets, np.zeros((2, 3)), 0, False, np.zeros((2, 5)), times)
