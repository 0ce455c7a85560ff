"""Small logs to calibrate on."""

import numpy as np
import pytest

from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.core.table.table import Table
from fuzbai_app.recording.log import Frames, Header, MatchLog
from tests.support import ROOT

TRACES = sorted((ROOT.parent / "shared" / "traces").glob("*.csv"))
needs_traces = pytest.mark.skipif(not TRACES, reason="the real tracks have no licence, so they are not in the project")


def log_of(paths, table, rate=60):
    """The ball is lifted between the paths."""
    path = np.vstack([part for path in paths for part in (path, np.full((20, 2), np.nan))])
    unknown = np.full((len(path), 8), np.nan)
    frames = Frames(np.arange(len(path)) / rate, np.pad(path, ((0, 0), (0, 1))), unknown[:, :3], unknown, unknown)
    return MatchLog(Header("import"), frames, table)


def rolled_by_hand(count, deceleration=0.1, drag=0.25, noise=0.001):
    """Straight rolls from the exact solution of v' = −a − kv."""
    random, time, paths = np.random.default_rng(3), np.arange(80) / 60, []
    for _ in range(count):
        speed, heading, brake = random.uniform(0.22, 0.8), random.uniform(0, 2 * np.pi), deceleration / drag
        way = np.maximum.accumulate((speed + brake) * (1 - np.exp(-drag * time)) / drag - brake * time)
        along = np.outer(way - way[-1] / 2, (np.cos(heading), np.sin(heading)))
        paths.append(along + np.array([1.0, 0.7]) + random.uniform(-noise, noise, along.shape))
    return log_of(paths, Table.bare(2.0, 1.4))


def dataset_of(log):
    dataset = Dataset()
    dataset.add_log(log)
    return dataset
