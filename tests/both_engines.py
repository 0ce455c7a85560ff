"""The same situations in Bullet and in the batch engine, for the tests and for the benchmark."""

from dataclasses import dataclass, field

import numpy as np

from fuzbai_app import BatchSimulator, Command, Params, Simulator, Team
from fuzbai_app.core.table.table import FUZBAI

LIFTED = np.pi / 2
MIDFIELD = 3


@dataclass
class Situations:
    ball: np.ndarray  # (n, 4): x, y, vx, vy
    seconds: float
    spin: np.ndarray | None = None
    rods: dict = field(default_factory=dict)  # index: (positions, angles); the others are lifted
    order: np.ndarray | None = None  # (n, 4) for red's midfield
    table: object = FUZBAI
    params: Params = field(default_factory=Params)

    def stands(self):
        count = len(self.ball)
        return [[np.broadcast_to(part, count) for part in self.rods.get(rod, (0.5, LIFTED))] for rod in range(8)]

    def in_bullet(self):
        """Packed frames at the end."""
        stands, ends = self.stands(), []
        with Simulator(self.params, table=self.table) as sim:
            for n, ball in enumerate(self.ball):
                for rod, (positions, angles) in enumerate(stands):
                    sim.place_rod(rod, positions[n], angles[n])
                sim.place_ball(*ball, spin=None if self.spin is None else self.spin[n])
                if self.order is not None:
                    sim.command(Team.RED, [Command(3, *self.order[n])])
                sim.step(self.seconds)
                ends.append(sim.state().packed())
        return np.array(ends)

    def begun(self):
        sim, stands = BatchSimulator(len(self.ball), self.params, table=self.table), self.stands()
        for rod, stand in enumerate(stands):
            sim.place_rod(rod, *stand)
        sim.place_ball(*self.ball.T, spin=self.spin)
        if self.order is not None:
            targets = np.ones((len(self.ball), 4, 4))
            targets[..., :2] = np.array([stands[rod] for rod in (0, 1, 3, 5)]).transpose(2, 0, 1)
            targets[:, 2] = self.order
            sim.command(Team.RED, targets)
        return sim

    def in_batch(self):
        with self.begun() as sim:
            sim.step(self.seconds)
            return sim.state().packed()


def draw(count, seed, *ranges):
    return np.random.default_rng(seed).uniform(*np.array(ranges).T, (count, len(ranges))).T


def _ball(x, y, speed, heading):
    return np.column_stack(np.broadcast_arrays(x, y, speed * np.cos(heading), speed * np.sin(heading)))


def rolls(count, seed=0):
    """Some begin with a slip."""
    x, y, speed, heading, slip = draw(count, seed, (0.3, 0.5), (0.25, 0.45), (0.1, 0.55), (-0.35, 0.35), (0, 2))
    ball = _ball(x, y, speed, heading)
    spin = np.column_stack([-ball[:, 3], ball[:, 2], x * 0]) / FUZBAI.ball_radius * np.minimum(1, slip)[:, None]
    return Situations(ball, 1.0, spin)


def ramps(count, seed=0):
    """Too slow to reach the wall, at the side or in a corner."""
    x, speed, heading = draw(count, seed, (0.2, 0.7), (0.15, 0.4), (-2.7, -1.2))
    return Situations(_ball(x, 0.1, speed, heading), 1.0)


def walls(count, seed=0, table=FUZBAI):
    """With spin about the vertical. On FuzbAI's table the way to the wall is up a ramp."""
    y, speed, heading, twist = draw(count, seed, (0.08, 0.09), (0.8, 3.0), (-2.3, -0.8), (-80, 80))
    ball = _ball(0.6, y, speed, heading)
    spin = np.column_stack([-ball[:, 3] / table.ball_radius, ball[:, 2] / table.ball_radius, twist])
    return Situations(ball, 0.2, spin, table=table)


def _at_midfield(ahead, beside):
    rod = FUZBAI.rods[MIDFIELD]
    return rod.x + ahead, rod.figure_y(0.5, 2) + beside


def blocks(count, seed=0):
    beside, speed, angle = draw(count, seed, (-0.024, 0.024), (0.8, 5.0), (-0.3, 0.3))
    return Situations(_ball(*_at_midfield(0.06, beside), speed, np.pi), 0.1, rods={MIDFIELD: (0.5, angle)})


def kicks(count, seed=0, beside=(-0.008, 0.008)):
    ahead, aside, wound, power = draw(count, seed, (-0.025, 0.04), beside, (1.0, 1.9), (0.3, 1.3))
    order = np.column_stack(np.broadcast_arrays(0.5, -0.95, 1.0, np.minimum(1, power)))
    return Situations(_ball(*_at_midfield(ahead, aside), 0, 0), 0.11, rods={MIDFIELD: (0.5, wound)}, order=order)


def corner_kicks(count, seed=0):
    return kicks(count, seed, (0.0105, 0.021))


def wedges(count, seed=0):
    """A ball runs in under a foot that is tilted back."""
    beside, speed, angle = draw(count, seed, (-0.008, 0.008), (0.4, 3.0), (0.6, 0.8))
    return Situations(_ball(*_at_midfield(0.05, beside), speed, np.pi), 0.4, rods={MIDFIELD: (0.5, angle)})


def pins(count, seed=0):
    """A foot comes down on a ball that lies far behind the rod."""
    ahead, beside, power = draw(count, seed, (-0.058, -0.048), (-0.006, 0.006), (0.03, 0.2))
    order = np.column_stack(np.broadcast_arrays(0.5, 0.0, 1.0, power))
    return Situations(_ball(*_at_midfield(ahead, beside), 0, 0), 0.5, rods={MIDFIELD: (0.5, 1.3)}, order=order)


def shots(count, seed=0):
    """At blue's standing defence and goalkeeper."""
    x, y, aim, speed, defence, keeper = draw(
        count, seed, (0.8, 0.9), (0.15, 0.55), (0.23, 0.47), (2, 8), (0, 1), (0, 1)
    )
    ball = _ball(x, y, speed, np.arctan2(aim - y, FUZBAI.length - x))
    return Situations(ball, 0.6, np.zeros((count, 3)), {6: (defence, 0.0), 7: (keeper, 0.0)})


def scored(ends):
    return ends[:, 0] > FUZBAI.length + FUZBAI.ball_radius


def differences(situations):
    """For each: the distance between the two balls in m, and the differences in speed (a share) and heading (°)."""
    bullet, batch = situations.in_bullet(), situations.in_batch()
    wanted, got = (ends[:, 3] + 1j * ends[:, 4] + 1e-9 for ends in (bullet, batch))
    distance = np.hypot(*(bullet - batch)[:, :2].T)
    return distance, np.abs(np.abs(got / wanted) - 1), np.abs(np.angle(got / wanted, deg=True))


def through_solids(count, seed=0):
    """How many shots of up to 15 m/s went through a figure, and how many through a wall."""
    beside, speed, heading, angle = draw(count, seed, (-0.01, 0.01), (1, 15), (-0.2, 0.2), (-0.35, 0.35))
    start = _at_midfield(0.07, beside + 0.07 * np.tan(heading))
    # Every other rod swings at the ball as it comes.
    order = np.column_stack(np.broadcast_arrays(0.5, np.where(np.arange(count) % 2, angle, -0.4), 1.0, 1.0))
    aimed = Situations(_ball(*start, speed, np.pi + heading), 0.0, rods={MIDFIELD: (0.5, angle)}, order=order)
    passed = np.zeros(count, bool)
    with aimed.begun() as sim:
        for _ in range(3):
            sim.step()
            x, y, z = sim.state().ball_position.T
            behind = (x < FUZBAI.rods[MIDFIELD].x - 0.07) & (sim.state().ball_velocity[:, 0] < -0.8 * speed)
            passed |= behind
    x, y, speed, heading = draw(count, seed + 1, (0.1, 1.1), (0.1, 0.6), (1, 15), (-np.pi, np.pi))
    escaped, flew = np.zeros(count, bool), np.zeros(count, bool)
    with Situations(_ball(x, y, speed, heading), 0.0).begun() as sim:
        for _ in range(30):
            sim.step()
            x, y, z = sim.state().ball_position.T
            flew |= z > FUZBAI.wall_height  # over a wall is not through it
            in_goal = (np.abs(y - FUZBAI.middle) < FUZBAI.goal_width / 2) & (z < FUZBAI.goal_height)
            ends = np.where(in_goal, FUZBAI.goal_depth, 0.0)
            inside = (x > -ends) & (x < FUZBAI.length + ends) & (y > 0) & (y < FUZBAI.width) & (z > -FUZBAI.goal_drop)
            escaped |= ~inside & ~flew
    return int(passed.sum()), int(escaped.sum())
