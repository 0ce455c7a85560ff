"""The compiled loops over a batch's tables. Each takes a slice of them, so that threads can share a batch."""

from fuzbai_app.core.physics import ball, drives, motion, optics
from fuzbai_app.core.table import angles, figure, frames, mirror, ramps, rod, rows, table
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.engines.batch import cameras, compiling, contacts, physics, records, solver, state
from fuzbai_app.engines.batch import rng as chance
from fuzbai_app.engines.batch.compiling import as_object, compiler
from fuzbai_app.engines.batch.records import Records

# All that the engine's compiled code is made of.
ENGINE = (
    *(angles, drives, figure, frames, mirror, motion, ramps, rod, rows, table),
    *(ball, optics, cameras, chance, compiling, contacts, physics, records, solver, state),
)
compiled = compiler(*ENGINE)


@compiled
def step(twins: Records, cabinets: Records, ticks: int) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        twin, touched = as_object(twins[index]), 0
        for _ in range(ticks):
            physics.tick(cabinet, twin)
            cameras.capture(cabinet, twin)
            touched |= twin.touched
        twin.touched = touched


@compiled
def command(twins: Records, targets: Floats, team: int) -> None:
    for index in range(len(twins)):
        twin = as_object(twins[index])
        for k in range(4):
            position, angle = targets[index, k, 0], targets[index, k, 1]
            if team:
                position, angle = mirror_rod(position, angle)
            twin.drives[TEAM_INDICES[team][k]].order(position, angle, targets[index, k, 2], targets[index, k, 3])


@compiled
def observe(twins: Records, reports: Floats, cabinets: Records, team: int) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        cameras.report(cabinet, as_object(twins[index]), team, reports[index])


@compiled
def measure(twins: Records, packed: Floats) -> None:
    for index in range(len(twins)):
        cameras.measure(as_object(twins[index]), packed[index])


@compiled
def resting_heights(places: Floats, heights: Floats, cabinets: Records) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(places)):
        heights[index] = cabinet.table.resting_height(places[index, 0], places[index, 1])


@compiled
def retake(twins: Records, chosen: Records, cabinets: Records, afresh: bool) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        if chosen[index]:
            cameras.retake(cabinet, as_object(twins[index]), afresh)
