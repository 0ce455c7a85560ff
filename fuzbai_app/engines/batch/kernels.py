"""The compiled loops over a batch's tables. Each takes a slice of them, so that threads can share a batch."""

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.engines.batch import cameras, physics
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.records import Records


@kernel
def step(twins: Records, cabinets: Records, ticks: int) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        twin, touched = as_object(twins[index]), 0
        for _ in range(ticks):
            physics.tick(cabinet, twin)
            cameras.capture(cabinet, twin)
            touched |= twin.touched
        twin.touched = touched


@kernel
def command(twins: Records, targets: Floats, team: int) -> None:
    for index in range(len(twins)):
        twin = as_object(twins[index])
        for k in range(4):
            position, angle = targets[index, k, 0], targets[index, k, 1]
            if team:
                position, angle = mirror_rod(position, angle)
            twin.drives[TEAM_INDICES[team][k]].order(position, angle, targets[index, k, 2], targets[index, k, 3])


@kernel
def observe(twins: Records, reports: Floats, cabinets: Records, team: int) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        cameras.report(cabinet, as_object(twins[index]), team, reports[index])


@kernel
def measure(twins: Records, packed: Floats) -> None:
    for index in range(len(twins)):
        cameras.measure(as_object(twins[index]), packed[index])


@kernel
def resting_heights(places: Floats, heights: Floats, cabinets: Records) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(places)):
        heights[index] = cabinet.table.resting_height(places[index, 0], places[index, 1])


@kernel
def retake(twins: Records, chosen: Records, cabinets: Records, afresh: bool) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        if chosen[index]:
            cameras.retake(cabinet, as_object(twins[index]), afresh)
