"""The compiled loops that seat agents at a batch's tables and referee them."""

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.memory import prefetch_next
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.engines.batch.seating import look, order


@kernel
def tick(states: Records, matches: Records, cabinets: Records) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        prefetch_next(states, index)
        prefetch_next(matches, index)
        as_object(matches[index]).tick(cabinet, as_object(states[index]))


@kernel
def act(states: Records, tactics: Records, senses: Records, cabinets: Records, team: int, rows: Floats) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        prefetch_next(tactics, index)
        state, seated, its = as_object(states[index]), as_object(tactics[index]), as_object(senses[index])
        order(state, team, seated, its, look(cabinet, state, team, seated, its, rows))
