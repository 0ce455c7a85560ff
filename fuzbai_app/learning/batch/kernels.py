"""The compiled loops that seat agents at a batch's tables and referee them."""

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.engines.batch.seating import look, order


@kernel
def tick(twins: Records, matches: Records, cabinets: Records) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        as_object(matches[index]).tick(cabinet, as_object(twins[index]))


@kernel
def act(twins: Records, tactics: Records, senses: Records, cabinets: Records, team: int, rows: Floats) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        twin, seated, its = as_object(twins[index]), as_object(tactics[index]), as_object(senses[index])
        order(twin, team, seated, its, look(cabinet, twin, team, seated, its, rows))
