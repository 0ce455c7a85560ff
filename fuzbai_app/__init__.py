"""FuzbAI: the digital twin of the University of Ljubljana's robot table-football table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fuzbai_app.runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from fuzbai_app.runtime.errors import FuzbaiError
    from fuzbai_app.sim.batch.simulator import BatchSimulator
    from fuzbai_app.sim.simulator import Simulator
    from fuzbai_app.table.commands import Command
    from fuzbai_app.table.frames import Frame, Observation
    from fuzbai_app.table.params import Params
    from fuzbai_app.table.table import Table
    from fuzbai_app.table.table_file import load_table
    from fuzbai_app.table.teams import Team

__all__ = [
    "BatchSimulator",
    "Command",
    "Frame",
    "FuzbaiError",
    "Observation",
    "Params",
    "Simulator",
    "Table",
    "Team",
    "load_table",
]

# Loaded on first use, so that a command pays only for what it needs.
_HOMES = {
    "BatchSimulator": "sim.batch.simulator",
    "Command": "table.commands",
    "Frame": "table.frames",
    "FuzbaiError": "runtime.errors",
    "Observation": "table.frames",
    "Params": "table.params",
    "Simulator": "sim.simulator",
    "Table": "table.table",
    "Team": "table.teams",
    "load_table": "table.table_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
