"""Pro's habits, as self-play tuned them. benchmarks/sparring.py tries others."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    """A kick's worth is its chance of a goal, with something added for a clearance or a pass."""

    trap: float = 0.7  # rad that the feet lean back while they wait for a ball
    aim: float = 0.032  # m from the goal's middle, within which a shot is expected
    defence_cover: float = 0.025  # m to the near side of that shot's line
    keeper_cover: float = 0.038  # m to the far side
    shade: float = 0.7  # 1 puts the front rods on that line, and 0 level with the ball
    choosy: float = 0.76  # the share of the best kick in sight that a kick must be worth
    good: float = 0.7  # the worth of a kick that it takes at once
    patience: int = 195  # ticks after which any kick will do
    last_chance: float = 0.04  # the worth of a kick that is better than letting the ball go
    scatter: float = 1.3  # scales the uncertainty of a kick's heading
    reaction: float = 0.8  # m/s² at which a rival is expected to close a gap
    clearance: float = 0.1  # the worth of getting past the next rival rod
    passing: float = 0.3  # the worth of a ball that the attack has caught
    nudge_below: float = 0.5  # the worth under which a still ball is nudged sideways first
