"""A rod's turn around a touch, as a drive's profile.

A kick lasts about one frame, so two frames' angles don't give the foot's speed. The whole swing does, since a drive
gathers speed steadily, may cruise, and brakes as steadily.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.config.params import Drives
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

_BEFORE, _AFTER = 0.09, 0.07  # s around the touch, in which the angles count
_MOVED = 4.0  # standard deviations between two frames, above which the rod is turning
_NOISE = 0.003, 0.03  # rad, at least and at most
_AFTER_IMPACT = 0.6  # share of its recoil by which a rod's speed after the touch is unknown
_USUAL_ACCELERATION = Drives().attack.turn_acceleration  # only where the search starts
_OWN_ACCELERATION = 0.1  # share by which one swing's acceleration may differ from its rod's
_PEAK = 1.3  # a first guess of a swing's top speed, over that of its fastest step between frames
_LOST = 1.2  # and of what the rod loses, over its recoil: a foot also presses the ball into the floor
_ROUNDS, _STEPS = 5, 8  # of the rods' accelerations, and of each swing within one
_FEWEST = 8  # swings, for a rod to have an acceleration of its own
_SHARES = np.array([1.0, 0.3, 0.05, 0.0])  # of a step that are tried
# A swing's unknowns: its start in s from the touch, its first angle, and the speed that it loses over its
# recoil, and the logarithms of its length, top speed and acceleration. Each may be this far from its first guess.
_PRIOR = np.array([0.02, 0.3, 0.9, 0.7, 0.2, _OWN_ACCELERATION])


class SwingProfile(NamedTuple):
    """The rod rests at `angle` until `start`, and then turns to rest at `target`."""

    start: float
    angle: float
    target: float
    top_speed: float = 1.0
    acceleration: float = _USUAL_ACCELERATION

    def at(self, time: float) -> tuple[float, float]:
        """Returns the angle and its rate."""
        return advance(self.angle, 0.0, self.target, self.top_speed, self.acceleration, max(0.0, time - self.start))


class SeenTurn(NamedTuple):
    """These are the frames in which a rod keeps turning one way, with one more at each end."""

    rod: int
    moment: float
    way: float  # 1 or -1, and 0 if the rod stands still
    time: Floats
    angle: Floats
    recoil: float = 0.0  # rad/s that the ball took from it
    rested: bool = True  # whether it stood still before. If not, it may have been braking a backswing


def angle_noise(angles: Column) -> float:
    """Returns the standard deviation, from the quietest steps, in which a rod stands still."""
    steps = np.abs(wrap_angle(np.diff(angles, axis=0)))
    steps = steps[np.isfinite(steps)]
    return float(np.clip(np.percentile(steps, 25) / 0.45 if len(steps) else 0.0, *_NOISE))


def seen_turn(rod: int, moment: float, time: Floats, angle: Floats, noise: float, jolt: float) -> SeenTurn | None:
    """`jolt` is what the ball added to the rod's rate. Returns None unless there are frames on both sides of it."""
    near = (time > moment - _BEFORE) & (time < moment + _AFTER)
    time, angle = time[near], np.unwrap(angle[near])
    after = int(np.searchsorted(time, moment))
    if not 0 < after < len(time):
        return None
    angle += wrap_angle(float(np.interp(moment, time, angle))) - np.interp(moment, time, angle)
    steps, first, last = np.diff(angle), after - 1, after
    least = _MOVED * noise
    if abs(steps[first]) < least:
        still = np.abs(angle - angle[first]) < least
        return SeenTurn(rod, moment, 0.0, time[still], angle[still])
    way = float(np.sign(steps[first]))
    while first > 0 and way * steps[first - 1] > least:
        first -= 1
    while last < len(steps) and way * steps[last] > least:
        last += 1
    rested = first > 0 and abs(steps[first - 1]) < least
    rows = slice(first - 1 if rested else first, last + 1)
    return SeenTurn(rod, moment, way, time[rows], angle[rows], max(0.0, -way * jolt), rested)


def _profile(since: Floats, length: Floats, top: Floats, acceleration: Floats) -> tuple[Floats, Floats]:
    """Returns how far a drive has turned, and how fast it turns, on its way from rest to rest. This is
    `motion.advance` for arrays."""
    peak = np.minimum(top, np.sqrt(length * acceleration))
    ramp, brakes = peak / acceleration, length / peak
    a, b, c, d = ((since - corner).clip(0) for corner in (0.0, ramp, brakes, brakes + ramp))
    return acceleration * (a * a - b * b - c * c + d * d) / 2, acceleration * (a - b - c + d)


class _Turns:
    """Many turns are fitted at once. Each is mirrored so that its angle grows."""

    def __init__(self, turns: Sequence[SeenTurn], noise: float, timing: float) -> None:
        shape = len(turns), max(len(turn.time) for turn in turns)
        self.time, self.angle, self.weight = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        self.reversing = np.array([not turn.rested for turn in turns])[:, None]
        self.recoil = np.array([turn.recoil for turn in turns])[:, None]
        self.guess = np.empty((len(turns), len(_PRIOR)))
        for row, turn in enumerate(turns):
            time, angle, count = turn.time - turn.moment, turn.way * turn.angle, len(turn.time)
            speed, fastest = np.abs(np.gradient(angle, time)), float((np.diff(angle) / np.diff(time)).max())
            sigma = np.sqrt(noise**2 + (timing * speed) ** 2 + (_AFTER_IMPACT * turn.recoil * time.clip(0)) ** 2)
            self.time[row, :count], self.angle[row, :count], self.weight[row, :count] = time, angle, 1 / sigma
            sizes = np.log([angle[-1] - angle[0] + noise, _PEAK * fastest, _USUAL_ACCELERATION])
            self.guess[row] = time[int(turn.rested)], angle[0], _LOST, *sizes

    def residuals(self, values: Floats) -> Floats:
        start, first, lost = (values[..., part, None] for part in range(3))
        length, top, acceleration = (np.exp(values[..., part, None]) for part in range(3, 6))
        early = _profile(self.time - start, length, top, acceleration)[0]
        # The ball slows the rod, which then goes on as if it had started from rest elsewhere.
        struck, speed = _profile(-start, length, top, acceleration)
        lead = (speed - lost.clip(0) * self.recoil).clip(0) / acceleration
        anew = struck - acceleration * lead**2 / 2
        late = anew + _profile(self.time + lead, (length - anew).clip(1e-6), top, acceleration)[0]
        off = first + np.where((self.time > 0) & (start < 0), late, early) - self.angle
        off -= off.clip(-acceleration * (start - self.time).clip(0) ** 2 / 2 * self.reversing, 0.0)
        return np.concatenate([off * self.weight, (values - self.guess) / _PRIOR], axis=-1)

    def improved(self, values: Floats) -> Floats:
        """Takes one Gauss–Newton step, as far as it helps."""
        now, nudges = self.residuals(values), np.diag(_PRIOR * 1e-4)[:, None]
        slopes = ((self.residuals(values + nudges) - now) / 1e-4).transpose(1, 0, 2)
        step = -np.linalg.solve(slopes @ slopes.transpose(0, 2, 1), slopes @ now[..., None])[..., 0]
        tried = values + _SHARES[:, None, None] * step.clip(-1.0, 1.0) * _PRIOR
        return np.asarray(tried[(self.residuals(tried) ** 2).sum(axis=2).argmin(axis=0), np.arange(len(values))])


def _fit_moving(turns: Sequence[SeenTurn], noise: float, timing: float) -> list[SwingProfile]:
    """Few frames say little of one swing's acceleration, so a rod's swings lean on their median."""
    problem, rods = _Turns(turns, noise, timing), np.array([turn.rod for turn in turns])
    values = problem.guess.copy()
    for _ in range(_ROUNDS):
        for rod in np.unique(rods):
            own = rods == rod
            problem.guess[own, -1] = np.median(values[own if own.sum() >= _FEWEST else slice(None), -1])
        for _ in range(_STEPS):
            values = problem.improved(values)
    swings = []
    for turn, (start, first), (length, *limits) in zip(
        turns, values[:, :2].tolist(), np.exp(values[:, 3:]).tolist(), strict=True
    ):
        swings.append(SwingProfile(turn.moment + start, turn.way * first, turn.way * (first + length), *limits))
    return swings


def fit_swings(turns: Sequence[SeenTurn], noise: float, timing: float) -> list[SwingProfile]:
    """`noise` is an angle's standard deviation, and `timing` that of a frame's time."""
    moving = [turn for turn in turns if turn.way]
    fitted = iter(_fit_moving(moving, noise, timing) if moving else ())
    return [
        next(fitted) if turn.way else SwingProfile(turn.moment, (angle := float(np.median(turn.angle))), angle)
        for turn in turns
    ]
