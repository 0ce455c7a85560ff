"""The compiled loops over many runs of one segment."""

from fuzbai_app.core.physics import runs
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.engines.batch import physics
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.recording.log import Column


@kernel
def run_balls(
    states: Records, cabinets: Records, sets: Column, starts: Floats, rod: int, times: Floats, paths: Floats
) -> None:
    """Each run is on the twin that `sets` names. Its path has x, y, z, vx, vy and vz at each time."""
    cabinet = as_object(cabinets[0])
    for run in range(len(starts)):
        state = as_object(states[sets[run]])
        ball, path = state.ball, paths[run]
        runs.lay_ball(ball, cabinet.table, starts[run])
        for index in range(ROD_COUNT):
            runs.set_rod(state.drives[index], rod, starts[run])
        before = after = (ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz)
        ticks = 0
        for sample in range(len(times)):
            while ticks < times[sample] / TICK - 1e-6:
                runs.spin_ball(ball, starts[run], ticks)
                if rod != runs.NO_ROD:
                    runs.swing_rod(state.drives[rod], starts[run], ticks)
                physics.tick(cabinet, state)
                before, after = after, (ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz)
                ticks += 1
            back = ticks - times[sample] / TICK
            for part in range(6):
                path[sample, part] = after[part] + (before[part] - after[part]) * back


@kernel
def run_drives(
    states: Records,
    sets: Column,
    starts: Floats,
    lags: Floats,
    rod: int,
    turns: bool,
    orders: Floats,
    times: Floats,
    paths: Floats,
) -> None:
    for run in range(len(starts)):
        drive = as_object(states[sets[run]]).drives[rod]
        runs.follow_orders(drive, turns, starts[run], orders, times, lags[run], paths[run])
