"""The compiled loops over a batch's tables. Each takes a slice of them, so that threads can share a batch."""

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.engines.batch import cameras, physics
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.memory import prefetch_next
from fuzbai_app.engines.batch.records import Records


@kernel
def step(states: Records, cabinets: Records, ticks: int) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        prefetch_next(states, index)
        state, touched = as_object(states[index]), 0
        for _ in range(ticks):
            physics.tick(cabinet, state)
            cameras.capture(cabinet, state)
            touched |= state.touched
        state.touched = touched


@kernel
def command(states: Records, targets: Floats, team: int) -> None:
    for index in range(len(states)):
        state = as_object(states[index])
        for k in range(4):
            position, angle = targets[index, k, 0], targets[index, k, 1]
            if team:
                position, angle = mirror_rod(position, angle)
            state.drives[TEAM_INDICES[team][k]].order(position, angle, targets[index, k, 2], targets[index, k, 3])


@kernel
def observe(states: Records, reports: Floats, cabinets: Records, team: int) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        cameras.report(cabinet, as_object(states[index]), team, reports[index])


@kernel
def measure(states: Records, packed: Floats) -> None:
    for index in range(len(states)):
        cameras.measure(as_object(states[index]), packed[index])


@kernel
def resting_heights(places: Floats, heights: Floats, cabinets: Records) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(places)):
        heights[index] = cabinet.table.resting_height(places[index, 0], places[index, 1])


@kernel
def retake(states: Records, chosen: Records, cabinets: Records, afresh: bool) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        if chosen[index]:
            cameras.retake(cabinet, as_object(states[index]), afresh)
