"""The shape of a figure."""

import math
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Figure:
    """Measured from the rod's axis. Width runs along the rod, depth across it. The defaults are FuzbAI's."""

    mass: float = 0.2
    head_top: float = 0.030
    shoulder_width: float = 0.032
    shoulder_depth: float = 0.027
    leg_top: float = 0.013
    leg_bottom: float = 0.0595
    leg_width: float = 0.016
    leg_depth_top: float = 0.017
    leg_depth_bottom: float = 0.009
    foot_bottom: float = 0.0745
    foot_width: float = 0.020
    foot_depth: float = 0.010
    rounding: float = 0.001  # the radius of its edges, which is how Bullet treats a convex shape
    toe: float = field(init=False)  # the centre of the rounded tip

    def __post_init__(self) -> None:
        object.__setattr__(self, "toe", self.foot_bottom - self.foot_depth / 2)

    def gap(self, ahead: float, below: float, angle: float, radius: float) -> float:
        """Seen along the rod: the gap to a ball `ahead` of the axis and `below` it. Never too large."""
        sin, cos = math.sin(angle), math.cos(angle)
        down = below * cos - ahead * sin
        across = ahead * cos + below * sin
        if down > self.toe:
            return math.hypot(down - self.toe, across) - self.foot_depth / 2 - radius
        if down < -self.head_top:
            return math.hypot(down + self.head_top, across) - self.shoulder_depth / 2 - radius
        taper = 1.0 if down < self.leg_bottom - radius else (self.toe - down) / (self.toe - self.leg_bottom + radius)
        return abs(across) - (self.foot_depth + taper * (self.shoulder_depth - self.foot_depth)) / 2 - radius
