"""How long a game lasts."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from fuzbai_app.runtime.wording import counted
from fuzbai_app.ui.widgets.basic import choose, chooser, row

_GOALS = (1, 3, 5, 7, 10)
_SECONDS = (60.0, 120.0, 180.0, 300.0, 600.0)


def _time_text(seconds: float) -> str:
    return f"{seconds:g} s" if seconds % 60 else f"{seconds / 60:g} min"


class LengthChooser(QWidget):
    def __init__(self, goals: int, seconds: float, chosen: Callable[[], object]) -> None:
        """The present length is offered too, whatever it is."""
        super().__init__()
        limits = [(counted(count, "goal"), count) for count in sorted({*_GOALS, goals} - {0})]
        self.goals = chooser([*limits, ("No limit", 0)], chosen)
        self.seconds = chooser(((_time_text(each), each) for each in sorted({*_SECONDS, float(seconds)})), chosen)
        for box, value, name in ((self.goals, goals, "Goals to win"), (self.seconds, float(seconds), "Playing time")):
            choose(box, value)
            box.setAccessibleName(name)
            box.setToolTip(name)
        self.setLayout(row(self.goals, self.seconds))
