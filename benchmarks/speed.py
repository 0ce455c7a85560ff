"""The twin against the plain way of simulating the table, on one core."""

import math
import statistics
import tempfile
from pathlib import Path

import pybullet as bullet
from measure import show, timed

from fuzbai_app import Params, Simulator, Team
from fuzbai_app.core.physics.motion import GRAVITY
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.engines.urdf import save_urdf
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player

SECONDS = 40
ROUNDS = 5


def setup(seed):
    return Setup((Seat("pro"), Seat("pro")), Rules(RuleSet.QUALIFICATION, SECONDS, 0), seed=seed)


def script(seed):
    """Each tick's calls on the simulator in a game, and its frames."""
    ticks, frames = [], []
    with Match(setup(seed), [seat_player(seat) for seat in setup(seed).seats]) as match:
        for name in ("command", "place_ball", "remove_ball"):
            call = getattr(match.sim, name)
            setattr(match.sim, name, lambda *given, call=call: (ticks[-1].append((call.__func__, given)), call(*given)))
        match.start()
        while match.referee.running:
            ticks.append([])
            match.tick()
            frames.append(match.frame)
    return ticks, frames


def replay(ticks, last):
    with Simulator() as sim:
        for calls in ticks:
            sim.observe(Team.RED)
            sim.observe(Team.BLUE)
            for call, given in calls:
                call(sim, *given)
            sim.step()
        assert (sim.state().rod_angle == last.rod_angle).all()


def baseline(urdf, frames):
    """All eight jointed rods in Bullet at 1 ms, with the 16 motors set and read each step, in one call each way."""
    bullet.resetSimulation()
    bullet.setGravity(0, 0, -GRAVITY)
    bullet.setTimeStep(0.001)
    table, joints = bullet.loadURDF(str(urdf), useFixedBase=True), list(range(16))
    ball = bullet.createMultiBody(
        FUZBAI.ball_mass, bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=FUZBAI.ball_radius)
    )
    targets = [
        [v for r in FUZBAI.rods for v in (f.rod_position[r.index] * r.travel, f.rod_angle[r.index])] for f in frames
    ]
    targets, forces = [[float(v) for v in row] for row in targets], [13, 2.1] * 8

    def run():
        for tick, row in enumerate(targets):
            if tick % 100 == 0 and not math.isnan(frames[tick].ball_position[0]):  # keeps the ball in the game
                bullet.resetBasePositionAndOrientation(
                    ball, frames[tick].ball_position - (0.605, 0.35, 0), (0, 0, 0, 1)
                )
                bullet.resetBaseVelocity(ball, frames[tick].ball_velocity)
            for _ in range(10):
                bullet.setJointMotorControlArray(table, joints, bullet.POSITION_CONTROL, row, forces=forces)
                bullet.stepSimulation()
                bullet.getJointStates(table, joints)

    return len(frames) / 100 / timed(run)


def main(folder):
    save_urdf(folder / "table.urdf", Params())
    bullet.connect(bullet.DIRECT)
    rounds = []
    for seed in range(ROUNDS):
        ticks, frames = script(seed)
        times = timed(lambda: replay(ticks, frames[-1])), timed(lambda: play_game(setup(seed)))  # noqa: B023
        rounds.append((baseline(folder / "table.urdf", frames), *(len(ticks) / 100 / seconds for seconds in times)))
    show("The baseline", statistics.median(r[0] for r in rounds), "× real time")
    for k, (name, target) in enumerate(
        (("Simulator, replaying pro against pro", 4), ("The whole refereed game", 2)), 1
    ):
        show(name, statistics.median(r[k] for r in rounds), "× real time")
        show("  over the baseline", statistics.median(r[k] / r[0] for r in rounds), "×", f"at least {target}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
