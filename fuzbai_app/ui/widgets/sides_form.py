"""The names of who plays at a real table: one to a side, or two."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.players import LONGEST_NAME, ends_changed, read_sides
from fuzbai_app.ui.widgets.basic import button, label

_POSITIONS = "Defender, or the only player", "Attacker"


class SidesForm(QWidget):
    changed = Signal()  # by the user

    def __init__(self) -> None:
        super().__init__()
        self.fields = [[QLineEdit(maxLength=LONGEST_NAME) for _ in _POSITIONS] for _ in Team]
        self.change_ends = button("Change ends", self._change_ends, "Each side takes the other colour")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, title in enumerate(_POSITIONS, 1):
            grid.addWidget(label(title, "muted"), 0, place)
        for team in Team:
            grid.addWidget(label(team.label.title()), 1 + team, 0)
            for place, field in enumerate(self.fields[team]):
                field.setAccessibleName(f"{team.label.title()}: {_POSITIONS[place].lower()}")
                field.textEdited.connect(lambda _: self.changed.emit())
                grid.addWidget(field, 1 + team, 1 + place)
            grid.addWidget(button("Swap", partial(self._swap, team), "They take each other's rods"), 1 + team, 3)
        grid.addWidget(self.change_ends, 1, 4, 2, 1)

    def show_sides(self, red: str, blue: str) -> None:
        for team, side in zip(Team, (red, blue), strict=True):
            self._fill(team, *("" if side == team.label else side).partition("+")[::2])

    def sides(self) -> tuple[str, str]:
        """Returns them as a log holds them, or refuses names that are unclear."""
        return read_sides(*self.typed())

    def typed(self) -> tuple[str, str]:
        red, blue = ("+".join(filter(None, (one.text().strip() for one in self.fields[team]))) for team in Team)
        return red or Team.RED.label, blue or Team.BLUE.label

    def _fill(self, team: Team, *names: str) -> None:
        for field, name in zip(self.fields[team], names, strict=True):
            field.setText(name)

    def _swap(self, team: Team) -> None:
        self._fill(team, *(field.text() for field in reversed(self.fields[team])))
        self.changed.emit()

    def _change_ends(self) -> None:
        self.show_sides(*ends_changed(*self.typed()))
        self.changed.emit()
