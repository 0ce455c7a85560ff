"""The tables and rivals that training draws, so that what is learned holds on others too."""

from dataclasses import replace

import numpy as np

from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.tactics.on_sight import LEVELS, Level
from fuzbai_app.core.tactics.pro.style import Style

# Each is multiplied by a number from this range.
_FACTORS = {
    "floor.rolling_deceleration": (0.5, 2.5),
    "floor.drag": (0.6, 1.6),
    "floor.friction": (0.7, 1.5),
    "floor.restitution": (0.7, 1.3),
    "wall.restitution": (0.8, 1.2),
    "wall.friction": (0.5, 2.0),
    "figure.restitution": (0.85, 1.15),
    "figure.friction": (0.65, 1.35),
    "cameras.delay": (0.7, 1.7),
}
_AS_GIVEN = 0.3  # of the tables


def drawn_params(around: Params, random: np.random.Generator) -> Params:
    if random.random() < _AS_GIVEN:
        return around
    return around.changed(
        {key: min(specs()[key].high, around.get(key) * random.uniform(*span)) for key, span in _FACTORS.items()}
    )


def drawn_style(random: np.random.Generator) -> Style:
    """Pro, with other habits."""
    return replace(
        Style(),
        trap=random.uniform(0.55, 0.78),
        aim=random.uniform(0.0, 0.06),
        defence_cover=random.uniform(0.0, 0.04),
        keeper_cover=random.uniform(0.01, 0.055),
        shade=random.uniform(0.0, 1.0),
        good=random.uniform(0.3, 0.8),
        patience=int(random.uniform(60, 250)),
    )


def drawn_level(random: np.random.Generator) -> Level:
    """Blitz, with other habits."""
    return replace(LEVELS["blitz"], aims=random.uniform(0.3, 1.0), cover=random.uniform(0.0, 0.05))
