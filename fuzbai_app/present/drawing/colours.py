"""The one palette, for the table, the widgets and every picture."""

from fuzbai_app.present.scene import MARK, TEAM_COLOURS

RED, BLUE = TEAM = TEAM_COLOURS
ACCENT = MARK
ON_ACCENT = "#1a1a1a"
SUCCESS = "#6fdc8c"
BACKGROUND = "#14181d"
PANEL = "#1c2229"
RAISED = "#29313b"
BORDER = "#3a4451"
TEXT = "#e8ecf1"
MUTED = "#9aa7b6"
FIELD = "#2f8a4c"


def rgb(colour: str) -> tuple[float, float, float]:
    red, green, blue = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    return red, green, blue
