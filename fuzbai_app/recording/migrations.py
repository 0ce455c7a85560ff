"""What older logs lack, filled in as they are read. The rest of the code sees only today's form."""

from contextlib import suppress
from dataclasses import replace

from fuzbai_app.core.config.params import Params, fit_together
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.config.toml_file import MAX_BYTES
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import NOT_BUILT_IN, Header
from fuzbai_app.runtime.errors import FuzbaiError

# Those that existed while logs knew an agent only by its name.
_OLD_NAMES = ("idle", "rookie", "club", "blitz", "pro", *(f"level{n}" for n in range(1, 11)))
_OLD_AGENTS = {name: name for name in _OLD_NAMES} | {"champion": "level10"}  # the champion of that time


def migrated(header: Header) -> Header:
    return replace(header, table=header.table or _table(header), built_in=header.built_in or _built_in(header))


def _table(header: Header) -> str:
    """A log without a table was made on FuzbAI's or, if its parameters have another size, on a field of that size."""
    table = FUZBAI
    with suppress(FuzbaiError):
        table = fit_together(Params.from_toml(header.params[:MAX_BYTES]), None)[1]
    return table_to_toml(table)


def _built_in(header: Header) -> str:
    """In a simulated game, a side that no person played is taken for the built-in agent of its name."""

    def agent(team: Team) -> str:
        name = header.names[team].strip().casefold()
        known = header.source == "simulator" and not header.is_person(team) and name in _OLD_AGENTS
        return _OLD_AGENTS[name] if known else NOT_BUILT_IN

    return " ".join(map(agent, Team))
