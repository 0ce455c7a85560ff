"""What a person's hand is doing, as marks on the table."""

import math

import numpy as np

from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.seats.person.hand_state import HandState
from fuzbai_app.present.scene import MARK, Ribbon, ring

_FLOOR = 0.003  # m, at which marks lie
_BRACKET = 0.022  # m to each side of a foot
_POWER = "#ff7a2f"
_MISSED = "#ffffff"
_SHADE = "#14181d"


def hand_marks(hand: HandState, frame: Frame, table: Table) -> list[Ribbon]:
    marks: list[Ribbon] = []
    x, y, _ = frame.ball_position.tolist()
    above = table.rod_height + table.figure.head_top
    if hand.holding and math.isfinite(x + y):
        marks.append(ring(x, y, table.ball_radius + 0.007, MARK, 0.004, table.ball_radius))
        if hand.power:
            dial = ring(x, y, table.ball_radius + 0.024, _SHADE, 0.014, above)
            marks += [dial, Ribbon(dial.points[: 1 + math.ceil(hand.power * (len(dial.points) - 1))], _POWER, 0.01)]
    if len(hand.marker) > 1:
        path = np.array([(*point, table.ball_radius) for point in hand.marker])
        marks += [Ribbon(path[k : k + 2], MARK, 0.003 + 0.006 * hand.power) for k in range(len(path) - 1)]
        marks.append(ring(*hand.marker[-1], 0.013, MARK, 0.005, above))
    if hand.recovering or (hand.stopping and not hand.holding):
        marks += _at_the_feet(hand, frame, table)
    return marks


def _at_the_feet(hand: HandState, frame: Frame, table: Table) -> list[Ribbon]:
    """A cross that shrinks until the feet are back, or two bars while they wait to stop the ball."""
    rod, marks = table.rods[hand.rod], []
    for figure in range(rod.figures):
        y = rod.figure_y(float(frame.rod_position[hand.rod]), figure)
        for side in (-1, 1):
            if hand.recovering:
                arm, z = 0.008 + 0.02 * hand.recovering, table.rod_height + table.figure.head_top
                ends = [(rod.x - arm, y - side * arm, z), (rod.x + arm, y + side * arm, z)]
            else:
                ends = [(rod.x + side * 0.032, y + along, _FLOOR) for along in (-_BRACKET, _BRACKET)]
            marks.append(Ribbon(np.array(ends), _MISSED if hand.recovering else MARK, 0.005))
    return marks
