"""A new competition, a new team, and a score."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from fuzbai_app.competition import model
from fuzbai_app.play.seats.roster import REMOTE
from fuzbai_app.ui.widgets.basic import chooser, label
from fuzbai_app.ui.widgets.dialogs import Form
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser


def _spin_box(low: int, high: int, value: int, lowest_means: str = "") -> QSpinBox:
    box = QSpinBox()
    box.setRange(low, high)
    box.setValue(value)
    box.setSpecialValueText(lowest_means)
    return box


class NewDialog(Form):
    def __init__(self, parent: QWidget, params: str, create: Callable[[str, int, int, float, int], None]) -> None:
        self.name = QLineEdit(maxLength=40)
        scoring = chooser((("2026: points for each pair of games", 2026), ("2024: points for each game", 2024)))
        tables = _spin_box(1, model.MAX_TABLES, model.MAX_TABLES)
        seconds, goals = _spin_box(1, 3600, 120), _spin_box(0, 99, 5, "No limit")
        super().__init__(
            parent,
            "New competition",
            "Create",
            lambda: create(
                self.name.text().strip(), scoring.currentData(), tables.value(), seconds.value(), goals.value()
            ),
            ("Name", self.name),
            ("Scoring", scoring),
            ("Tables", tables),
            ("Seconds a game", seconds),
            ("Goals to win", goals),
            ("Parameters", label(params, "muted")),
        )


class TeamDialog(Form):
    def __init__(self, parent: QWidget, register: Callable[[str, str, int | None], None]) -> None:
        self.name, self.port = QLineEdit(maxLength=model.MAX_NAME), _spin_box(0, 65535, 0, "Any that is free")
        self.agent = PlayerChooser(
            lambda: self.port.setEnabled(self.agent.currentData() == REMOTE), ("Remote agent", REMOTE)
        )
        self.agent.select(REMOTE)
        super().__init__(
            parent,
            "Add a team",
            "Add",
            lambda: register(self.name.text(), self.agent.currentData(), self.port.value() or None),
            ("Name", self.name),
            ("Agent", self.agent),
            ("Port", self.port),
        )


class ScoreDialog(Form):
    def __init__(
        self, parent: QWidget, sides: tuple[str, str], score: model.Score, enter: Callable[[model.Score], None]
    ) -> None:
        red, blue = self.goals = [_spin_box(0, model.MAX_SCORE, goals) for goals in score]
        rows = (f"Red: {sides[0]}", red), (f"Blue: {sides[1]}", blue)
        super().__init__(parent, "Score", "Enter", lambda: enter((red.value(), blue.value())), *rows)
        red.selectAll()
