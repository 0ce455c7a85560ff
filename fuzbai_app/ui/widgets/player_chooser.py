"""A drop-down of who can take a seat, which ends with a picker for agent files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from fuzbai_app.agents.roster import BUILT_IN, is_path
from fuzbai_app.ui.widgets.file_dialogs import file_to_open


class PlayerChooser(QComboBox):
    def __init__(self, chosen: Callable[[], object], *others: tuple[str, str]) -> None:
        """The first of `others` leads the list, and the rest follow the built-in agents."""
        super().__init__()
        self._chosen, self._player = chosen, ""
        for text, value in (
            *others[:1],
            *((name.title(), name) for name in BUILT_IN),
            *others[1:],
            ("Agent file…", ""),
        ):
            self.addItem(text, value)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.view().setMinimumWidth(180)
        self.activated.connect(self._activated)

    def select(self, player: str) -> None:
        if is_path(player) and self.findData(player) < 0:
            self.insertItem(self.count() - 1, Path(player).name, player)
        self.setCurrentIndex(max(0, self.findData(player or None)))
        self._player = self.currentData()

    def _activated(self) -> None:
        player = self.currentData()
        if not player:
            folder = Path(self._player).parent if is_path(self._player) else None
            player = str(file_to_open(self, "Choose an agent file", "Agents (*.py *.npz)", folder) or "")
            player = player if is_path(player) else self._player
        self.select(player)
        self._chosen()
