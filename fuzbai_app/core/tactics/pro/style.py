"""The numbers that self-play tuned. benchmarks/sparring.py tries others."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    trap: float = 0.7  # rad; feet this far back wedge a ball against the floor, and stop it dead
    keeper_trap: float = 0.62
    wound: float = 1.9  # rad
    # Defending
    aim: float = 0.032  # m from the goal's middle, within which a shot is expected
    defence_cover: float = 0.025  # m to the near side of that shot's line
    keeper_cover: float = 0.038  # m to the far side
    shade: float = 0.7  # how far the front rods stand on that line, rather than level with the ball
    # Attacking
    choosy: float = 0.76  # share of the best kick in sight that a kick must be worth
    good: float = 0.7  # the worth of a kick that needs no waiting for
    patience: int = 195  # ticks after which any kick will do
    last_chance: float = 0.04  # the worth of a kick that is better than letting the ball go
    stops_above: float = 0.03  # m/s
    scatter: float = 1.3  # scales the doubt about a kick's heading
    reaction: float = 0.8  # m/s² at which a rival is feared to close a gap
    clearance: float = 0.1  # the worth of getting past the next rival rod, where a goal is 1
    passing: float = 0.3  # the worth of a ball that the attack has caught
    catch: float = 0.78  # rad; the same wedge, feet forward
    catches_up_to: float = 2.9  # m/s
    nudge_below: float = 0.5  # the worth under which a still ball is moved sideways first
    nudge_speed: float = 0.17  # m/s
