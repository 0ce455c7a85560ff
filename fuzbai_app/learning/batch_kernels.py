"""The compiled loops that seat agents at a batch's tables and referee them."""

from fuzbai_app.agents import estimator, guard, levels, path, reaction, rivals, sliding, striker, swing, weakness
from fuzbai_app.agents.pro import agent, carrier, lanes, stance, style
from fuzbai_app.learning import batch_referee, batch_seating
from fuzbai_app.learning.batch_seating import look, order
from fuzbai_app.sim.batch import cameras, physics
from fuzbai_app.sim.batch.compiling import as_object, compiler
from fuzbai_app.sim.batch.kernels import ENGINE
from fuzbai_app.sim.batch.records import Records
from fuzbai_app.table.frames import Floats
from fuzbai_app.tracking import merge

# All that these loops are made of.
GAMES = (
    *ENGINE,
    *(merge, estimator, guard, levels, path, reaction, rivals, sliding, striker, swing, weakness),
    *(agent, carrier, lanes, stance, style, batch_referee, batch_seating),
)
compiled = compiler(*GAMES)


@compiled
def tick(twins: Records, referees: Records, cabinets: Records) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        twin = as_object(twins[index])
        physics.tick(cabinet, twin)
        cameras.capture(cabinet, twin)
        as_object(referees[index]).watch(cabinet, twin)


@compiled
def act(twins: Records, tactics: Records, senses: Records, cabinets: Records, team: int, rows: Floats) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        twin, seated, its = as_object(twins[index]), as_object(tactics[index]), as_object(senses[index])
        order(twin, team, seated, its, look(cabinet, twin, team, seated, its, rows))
