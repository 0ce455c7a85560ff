"""The compiled loops that seat agents at a batch's tables and referee them."""

from fuzbai_app.core.skills import estimator, guard, reaction, rivals, sliding, striker, swing
from fuzbai_app.core.skills import trajectory as path
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.tactics import on_sight as levels
from fuzbai_app.core.tactics import weakness
from fuzbai_app.core.tactics.pro import agent, carrier, lanes, stance, style
from fuzbai_app.core.tracking import merge
from fuzbai_app.engines.batch import cameras, physics
from fuzbai_app.engines.batch.compiling import as_object, compiler
from fuzbai_app.engines.batch.kernels import ENGINE
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.learning.batch import referee as batch_referee
from fuzbai_app.learning.batch import seating as batch_seating
from fuzbai_app.learning.batch.seating import look, order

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
