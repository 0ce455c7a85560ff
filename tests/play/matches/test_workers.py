import signal
import sys
import time

import numpy as np
import pytest

from fuzbai_app import Command, FuzbaiError, Simulator, Team
from fuzbai_app.runtime import processes
from fuzbai_app.runtime.stopping import Stopped


def test_a_stop_keeps_jobs_that_finished_out_of_turn_and_ends_the_rest():
    kept = {}
    results = processes.parallel_map(time.sleep, [0, 600, 0, 600, 600], 2, kept.__setitem__)
    next(results)
    time.sleep(3)  # for the other worker to start, and get through the third job
    with pytest.raises(Stopped):
        results.throw(Stopped(signal.SIGINT))
    assert list(kept) == [2]


def test_windows_gets_no_more_workers_than_it_takes(monkeypatch):
    sizes = []

    class Pool:
        def __init__(self, count, *_, **__):
            sizes.append(count)

        def shutdown(self, **_):
            pass

    monkeypatch.setattr(processes, "ProcessPoolExecutor", Pool)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with processes.workers(200):
            pass
    assert sizes == [61]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_row_of_an_array_is_a_command(dtype):
    with Simulator() as sim:
        sim.command(Team.RED, [Command(*np.array([1, 0.8, 0, 1, 1], dtype))])
        sim.step(0.5)
        assert sim.state().rod_position[0] == pytest.approx(0.8, abs=0.01)
        with pytest.raises(FuzbaiError, match=r"1\.5"):
            sim.command(Team.RED, [Command(*np.array([1.5, 0.8, 0], dtype))])
