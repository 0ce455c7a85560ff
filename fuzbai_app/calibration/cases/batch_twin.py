"""The batch engine, run many times over one stretch. The fit works on it."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Self

import numpy as np

from fuzbai_app.calibration.cases import kernels
from fuzbai_app.core.config.params import Drives, Params
from fuzbai_app.core.physics.runs import NO_ROD
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.engines.batch.records import Records, packed, packed_each
from fuzbai_app.engines.batch.state import Cabinet, PhysicsParams, TableState
from fuzbai_app.recording.log import Column


@lru_cache(8)
def _cabinet(table: Table, rods: bool) -> Records:
    cabinet = Cabinet(table)
    cabinet.has_rods &= rods
    return packed(cabinet)


@lru_cache(16)
def _twin(drives: Drives, table: Table) -> Records:
    return packed(TableState(Params(drives=drives), table))


class BatchTwin:
    """Holds several sets of parameters. Each run names its set by number."""

    def __init__(self, sets: Sequence[Params], table: Table) -> None:
        self._table = table
        self._twins = np.concatenate([_twin(params.drives, table) for params in sets])
        self._twins["settings"] = packed_each(lambda index: PhysicsParams(sets[index], table), len(sets))
        self._delays = np.array([params.cameras.delay for params in sets])

    def for_thread(self) -> Self:
        other = copy(self)
        other._twins = self._twins.copy()
        return other

    def run_balls(self, sets: Column, starts: Floats, rod: int, times: Floats) -> Floats:
        paths = np.empty((len(starts), len(times), 6))
        cabinet = _cabinet(self._table, rod != NO_ROD)
        kernels.run_balls(self._twins, cabinet, sets, np.ascontiguousarray(starts), rod, times, paths)
        return paths

    def run_drives(self, sets: Column, starts: Floats, rod: int, turns: bool, orders: Floats, times: Floats) -> Floats:
        """A start is the axis's place and speed, and by how much its orders came later than usual."""
        paths, lags = np.empty((len(starts), len(times), 2)), self._delays[sets] + starts[:, 2]
        kernels.run_drives(self._twins, sets, np.ascontiguousarray(starts), lags, rod, turns, orders, times, paths)
        return paths
