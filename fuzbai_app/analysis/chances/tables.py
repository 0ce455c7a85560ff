"""The batch engine's tables, as tries use them. Importing this loads Numba."""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.engines.batch.simulator import BatchSimulator
from fuzbai_app.engines.batch.threads import Threads


class TrialTables(BatchSimulator):
    """It starts with one table, since copying a table is far quicker than building it."""

    def __init__(self, table: Table, params: Params, against_person: bool) -> None:
        super().__init__(1, params.sized_for(table), table=table, threads=1)
        if against_person:
            self.set_human(Team.BLUE)

    def copies(self, rows: NDArray[np.intp]) -> Self:
        """Returns a batch of these tables as they are now."""
        batch = copy(self)
        batch.states, batch.count, batch._params = self.states.take(rows), len(rows), self._params[:1] * len(rows)
        # One thread: a batch this small gains little from more, and the window keeps a core.
        batch.threads = Threads(len(rows), 1)
        return batch
