"""A second opinion: the table in MuJoCo, with its own soft contacts. Nothing is trained on it or tuned to it.

python benchmarks/mujoco_table.py play RED BLUE [--contacts NAME] [--games N] [--table T] [--csv FOLDER]
python benchmarks/mujoco_table.py speed

It takes Bullet's place under the usual match, so it seats any agent behind the same cameras, commands and referee.
"""

import argparse
import math
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest import mock

import mujoco
import numpy as np

from fuzbai_app import Params, load_table
from fuzbai_app.core.physics import shapes
from fuzbai_app.core.physics.ball import ROOM_FLOOR, Ball
from fuzbai_app.core.physics.drives import MOTOR_FORCE, TORQUE, Drive
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.play.matches.batch import play_game, series
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.win_rate import rate_text, summary_of_first
from fuzbai_app.play.seats.roster import checked
from fuzbai_app.recording.csv_export import export_csv
from fuzbai_app.recording.reader import load_log


@dataclass(frozen=True)
class Contacts:
    """`solref` is MuJoCo's time constant in s and its damping ratio. A lower ratio bounces more."""

    step: float  # s
    figure_solref: tuple[float, float]
    wall_solref: tuple[float, float]
    figure_friction: float
    floor_friction: float = 0.2
    rolling_friction: float = 5e-5  # m
    tip: str = "cylinder"  # or a capsule, which rounds the foot's corners


CONTACTS = {
    "firm": Contacts(0.001, (0.003, 0.25), (0.003, 0.2), 0.5),
    "soft": Contacts(0.002, (0.005, 0.45), (0.005, 0.25), 0.3),
    "slippery": Contacts(0.002, (0.004, 0.35), (0.005, 0.35), 0.15, tip="capsule"),
    "grippy": Contacts(0.001, (0.006, 0.4), (0.004, 0.3), 0.9, 0.3, 2e-4),
}
RULES, PARAMS = Rules(), Params().changed({"cameras.delay": 0.03})
# The motors follow the drives' profiles as servos do: stiffness and damping of a slide in N, and of a turn in N·m.
_SLIDE_GAINS, _TURN_GAINS = (20_000.0, 300.0), (60.0, 0.4)
_STALLED = 0.002, 0.1  # m and rad behind the profile, from where it starts anew


def _words(*numbers):
    return " ".join(f"{number:.6g}" for number in numbers)


def _surface(solref, friction, rolling=0.0):
    """A surface decides its contacts with the ball, and touches nothing else."""
    return (
        f'priority="1" contype="0" conaffinity="1" condim="{6 if rolling else 3}" solref="{_words(*solref)}" '
        f'solimp="0.95 0.99 0.001" friction="{_words(friction, 0.001, rolling)}"'
    )


def _box(centre, half, surface, euler=(0, 0, 0)):
    return f'<geom type="box" pos="{_words(*centre)}" size="{_words(*half)}" euler="{_words(*euler)}" {surface}/>'


def _rod(table, rod, contacts):
    surface = _surface(contacts.figure_solref, contacts.figure_friction)
    (boxes, tip), along = shapes.figure(table.figure), f'euler="{math.pi / 2} 0 0"'
    half_tip = tip.length / 2 - (tip.radius if contacts.tip == "capsule" else 0.0)
    geoms = [f'<geom type="capsule" size="{table.rod_radius} {table.width}" {along} {surface}/>']
    for number in range(rod.figures):
        y = rod.figure_y(0.0, number) - table.middle
        geoms += [_box(np.add(box.centre, (0, y, 0)), box.half, surface, (0, box.pitch, 0)) for box in boxes]
        place = _words(0, y, tip.centre[2])
        geoms.append(f'<geom type="{contacts.tip}" pos="{place}" size="{tip.radius} {half_tip}" {along} {surface}/>')
    return f"""<body pos="{_words(rod.x - table.length / 2, 0, table.rod_height)}">
        <joint name="slide{rod.index}" type="slide" axis="0 1 0" range="0 {rod.travel}"/>
        <joint name="turn{rod.index}" axis="0 1 0"/>
        <inertial pos="0 0 0" mass="{table.moving_mass(rod)}" diaginertia="1 {table.rod_inertia} 1"/>
        {"".join(geoms)}</body>"""


def model_xml(table, contacts):
    floor = _surface((2.5 * contacts.step, 0.7), contacts.floor_friction, contacts.rolling_friction)
    surfaces = {"floor": floor, "wall": _surface(contacts.wall_solref, 0.1), "pocket": _surface((0.005, 1.0), 0.5)}
    solids = [_box(box.centre, box.half, surfaces[box.surface]) for box in shapes.cabinet(table)]
    meshes = []
    if table.ramps:
        solids += [_box(centre, half, floor, (roll, 0, 0)) for centre, half, roll in shapes.side_ramps(table)]
        for number, points in enumerate(shapes.corner_ramps(table)):
            meshes.append(f'<mesh name="corner{number}" vertex="{_words(*np.ravel(points))}"/>')
            solids.append(f'<geom type="mesh" mesh="corner{number}" {floor}/>')
    motors = [
        f'<position joint="{axis}{rod.index}" kp="{kp}" kv="{kv}" forcerange="{-most} {most}"/>'
        for rod in table.rods
        for axis, (kp, kv), most in (("slide", _SLIDE_GAINS, MOTOR_FORCE), ("turn", _TURN_GAINS, TORQUE))
    ]
    return f"""<mujoco><compiler angle="radian"/>
        <option timestep="{contacts.step}" integrator="implicitfast" cone="elliptic"/>
        <asset>{"".join(meshes)}</asset>
        <worldbody>{"".join(solids)}{"".join(_rod(table, rod, contacts) for rod in table.rods)}
        <body><freejoint/><geom size="{table.ball_radius}" mass="{table.ball_mass}" contype="1" conaffinity="0"/></body>
        </worldbody><actuator>{"".join(motors)}</actuator></mujoco>"""


class MujocoWorld:
    """What `Simulator` needs of a world. Only the drives' profiles and the solids' sizes are the twin's."""

    def __init__(self, contacts, params, table):
        self.ball, self.drives = Ball(), [Drive(rod, params.drives) for rod in table.rods]
        self._model = mujoco.MjModel.from_xml_string(model_xml(table, contacts))
        self._data, self._step, self._shown = mujoco.MjData(self._model), contacts.step, None
        self._origin = np.array([table.length / 2, table.middle, 0.0])
        self._axes = [axis for drive in self.drives for axis in (drive.slide, drive.turn)]
        self._scale = np.ravel([(rod.travel, 1.0) for rod in table.rods])
        inertia = np.ravel([(table.moving_mass(rod), table.rod_inertia) for rod in table.rods])
        stiffness, damping = np.array([_SLIDE_GAINS, _TURN_GAINS] * len(table.rods)).T
        self._per_speed, self._per_acceleration = damping / stiffness, inertia / stiffness
        self._data.qpos[:16] = self._profile()[0]

    def close(self):
        """MuJoCo holds nothing that needs closing."""

    def _profile(self):
        return np.array([(axis.place, axis.speed) for axis in self._axes]).T * self._scale

    def tick(self):
        data, ball = self._data, self.ball
        in_play = ball.z > ROOM_FLOOR
        if not in_play:
            data.qpos[16:19], data.qvel[16:] = (0.0, 0.0, 5.0), 0.0
        elif ball is not self._shown:
            self._shown = ball
            data.qpos[16:] = (*((ball.x, ball.y, ball.z) - self._origin), 1.0, 0.0, 0.0, 0.0)
            data.qvel[16:] = ball.vx, ball.vy, ball.vz, ball.wx, ball.wy, ball.wz
        places, speeds = self._profile()
        for _ in range(round(TICK / self._step)):
            for drive in self.drives:
                drive.advance(self._step)
            later, faster = self._profile()
            data.ctrl = places + faster * self._per_speed + (faster - speeds) / self._step * self._per_acceleration
            mujoco.mj_step(self._model, data)
            places, speeds = later, faster
        for index in np.flatnonzero(np.abs(data.qpos[:16] - places) > np.tile(_STALLED, 8)):
            axis, scale = self._axes[index], self._scale[index]
            axis.place, axis.speed, axis.moving = data.qpos[index] / scale, data.qvel[index] / scale, True
        if in_play:
            ball.x, ball.y, ball.z = (data.qpos[16:19] + self._origin).tolist()
            ball.vx, ball.vy, ball.vz = data.qvel[16:19].tolist()


def in_mujoco(contacts):
    """In this block, every `Simulator` runs on MuJoCo."""
    return mock.patch("fuzbai_app.engines.bullet.simulator.World", partial(MujocoWorld, CONTACTS[contacts]))


def play(red, blue, contacts, games, table, csv, seed):
    with tempfile.TemporaryDirectory() as logs, in_mujoco(contacts):
        seats, folder = (Seat(checked(red)), Seat(checked(blue))), Path(logs) if csv else None
        first = Setup(seats, RULES, PARAMS, seed=seed, table=load_table(table), record=folder)
        results = [play_game(setup) for setup in series(first, games, swap=True)]
        for result in results if csv else ():
            log = load_log(Path(result.log))
            export_csv(log, csv / f"{result.seed}.csv", 0.0, log.end, lambda _: None)
    summary = summary_of_first(results, swap=True)
    print(
        f"{Path(red).stem} against {Path(blue).stem}, {contacts} contacts: wins {rate_text(summary.won, games)} of "
        f"{games}, {summary.drawn} drawn, goals {summary.goals_for} : {summary.goals_against}"
    )


def record_csv(players, contacts, seconds, path, seed=7):
    """One game without a limit on goals, as the lab's CSV."""
    with tempfile.TemporaryDirectory() as logs, in_mujoco(contacts):
        setup = Setup(tuple(map(Seat, players)), Rules(seconds=seconds, goals=0), PARAMS, seed=seed, record=Path(logs))
        export_csv(load_log(Path(play_game(setup).log)), path, 0.0, seconds, lambda _: None)


def times_real_time(contacts="soft"):
    """Of a whole game of pro against pro, by the processor's time."""
    with in_mujoco(contacts):
        began = time.process_time()
        result = play_game(Setup((Seat("pro"), Seat("pro")), Rules(seconds=20), PARAMS))
        return result.simulated_seconds / (time.process_time() - began)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("speed")
    playing = commands.add_parser("play")
    playing.add_argument("red")
    playing.add_argument("blue")
    playing.add_argument("--contacts", choices=CONTACTS, default="soft")
    playing.add_argument("--games", type=int, default=20)
    playing.add_argument("--seed", type=int, default=30_000)
    playing.add_argument("--table", default="fuzbai")
    playing.add_argument("--csv", type=Path, help="a folder for each game as the lab's CSV")
    options = vars(parser.parse_args())
    if options.pop("command") == "play":
        play(**options)
    else:
        print(f"A whole game in MuJoCo runs at {times_real_time():.1f} times real time.")
