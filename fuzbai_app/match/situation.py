"""Setting the twin up as a frame shows it, as far as the frame knows."""

import numpy as np

from fuzbai_app.sim.simulator import MAX_BALL_SPEED, Simulator
from fuzbai_app.table.angles import wrap_angle
from fuzbai_app.table.frames import Frame


def stand_rods(sim: Simulator, frame: Frame) -> None:
    positions = np.nan_to_num(frame.rod_position, nan=0.5).clip(0, 1)
    angles = np.where(np.isfinite(frame.rod_angle), frame.rod_angle, 0.0)
    for index, (position, angle) in enumerate(zip(positions.tolist(), angles.tolist(), strict=True)):
        sim.place_rod(index, position, wrap_angle(angle))


def put_ball(sim: Simulator, frame: Frame) -> None:
    """A frame has no spin, so the ball rolls."""
    table, radius = sim.table, sim.table.ball_radius
    x, y, z = np.nan_to_num(frame.ball_position).clip(radius, (table.length - radius, table.width - radius, 0.5))
    vx, vy, vz = np.nan_to_num(frame.ball_velocity).clip(-MAX_BALL_SPEED / 2, MAX_BALL_SPEED / 2)
    sim.place_ball(x, y, vx, vy, z=max(z, table.resting_height(x, y)), vz=vz)
