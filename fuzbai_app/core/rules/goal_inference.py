"""Inferring a goal from a track that loses the ball."""

from fuzbai_app.core.table.table import Table

LOST = 3.0  # s that a ball may go unseen on the field
_LOOK_AHEAD = 0.03  # s; a camera loses a shot up to three frames before the line


def went_in(table: Table, x: float, y: float, vx: float, vy: float) -> bool:
    """Whether a ball that was last seen like this was about to cross a goal line between the posts."""
    to_line = x if x < table.length / 2 else table.length - x
    closing = -vx if x < table.length / 2 else vx
    at_the_line = closing > 0 and to_line < table.ball_radius + closing * _LOOK_AHEAD
    return at_the_line and table.between_posts(y + vy * max(0.0, to_line) / closing)
