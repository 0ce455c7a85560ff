"""The window for a projector."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fuzbai_app.competition.model import Competition
from fuzbai_app.present.drawing.competition_boards import BracketBoard, StandingsBoard, TablesBoard
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.ui.widgets.basic import Stretched, column, label, row, shortcuts
from fuzbai_app.ui.widgets.keys import FULL_SCREEN_KEYS


class Audience(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("FuzbAI: audience")
        self.title = label(shrinks=True)
        self.tables, self.bracket, self.standings = TablesBoard(), BracketBoard(), StandingsBoard()
        self.title.setStyleSheet("font-size: 30px; font-weight: 700")
        sides = row(Stretched(self.tables, 12), Stretched(self.bracket, 12), Stretched(self.standings, 7), spacing=16)
        self.setLayout(column(self.title, sides, margin=18))
        shortcuts(self, {"Esc": self.close, FULL_SCREEN_KEYS: self._toggle_full_screen})
        self._knock_out = False

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def present(self, beside: QWidget) -> None:
        """On another screen than the organiser's, if there is one."""
        screen = next((s for s in QGuiApplication.screens() if s is not beside.screen()), beside.screen())
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()

    def show_competition(self, name: str, competition: Competition) -> None:
        self.title.setText(name)
        self._knock_out = competition.qualified
        for board in (self.tables, self.bracket, self.standings):
            board.show_competition(competition)

    def show_tables(self, tables: Sequence[ShownTable]) -> None:
        self.tables.show_tables(tables)
        self.tables.setVisible(bool(tables))
        self.bracket.setVisible(self._knock_out or not tables)
        self.standings.setVisible(not (self._knock_out and tables))
