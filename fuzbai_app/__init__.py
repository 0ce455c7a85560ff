"""FuzbAI: the digital twin of the University of Ljubljana's robot table-football table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fuzbai_app.runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from fuzbai_app.core.config.params import Params
    from fuzbai_app.core.config.table_file import load_table
    from fuzbai_app.core.table.commands import Command
    from fuzbai_app.core.table.frames import Frame, Observation
    from fuzbai_app.core.table.table import Table
    from fuzbai_app.core.table.teams import Team
    from fuzbai_app.engines.batch.simulator import BatchSimulator
    from fuzbai_app.engines.bullet.simulator import Simulator
    from fuzbai_app.play.seats.lab_agent import load_agent
    from fuzbai_app.runtime.errors import FuzbaiError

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
    "load_agent",
    "load_table",
]

# Loaded on first use, so that a command pays only for what it needs.
_HOMES = {
    "BatchSimulator": "engines.batch.simulator",
    "Command": "core.table.commands",
    "Frame": "core.table.frames",
    "FuzbaiError": "runtime.errors",
    "Observation": "core.table.frames",
    "Params": "core.config.params",
    "Simulator": "engines.bullet.simulator",
    "Table": "core.table.table",
    "Team": "core.table.teams",
    "load_agent": "play.seats.lab_agent",
    "load_table": "core.config.table_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
