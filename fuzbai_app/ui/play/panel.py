"""The column beside the table: the line-up, the game's buttons, the keys and the referee's calls."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget

from fuzbai_app.agents.person import Scheme
from fuzbai_app.agents.roster import HUMAN
from fuzbai_app.hosting.messages import Called
from fuzbai_app.match.setup import Setup
from fuzbai_app.referee.rules import PlayMode, Rules
from fuzbai_app.ui.calls import headline
from fuzbai_app.ui.controls.legend import Legend
from fuzbai_app.ui.play.lineup import Lineup
from fuzbai_app.ui.screen import Desk
from fuzbai_app.ui.view.chooser import view_chooser
from fuzbai_app.ui.view.widget import TableView
from fuzbai_app.ui.widgets import button, clock_text, column, label, row

_MAIN = {PlayMode.WAITING: "Start", PlayMode.PAUSED: "Resume", PlayMode.FINISHED: "Rematch"}
_MOST_CALLS = 200


class Panel(QFrame):
    main_pressed = Signal()
    restart_pressed = Signal()
    end_pressed = Signal()

    def __init__(self, desk: Desk, rules: Rules, view: TableView) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(286)
        self.lineup = Lineup(desk.settings, rules, view_chooser(view))
        self.main = button("Start", self.main_pressed.emit, primary=True)
        self.restart = button("Restart", self.restart_pressed.emit, "Begin this game again")
        self.end = button("End", self.end_pressed.emit, "Leave this game, to change players or rules")
        self.legend = Legend(desk.bindings)
        self.calls = QListWidget()
        self.calls.setWordWrap(True)
        self.calls.setAlternatingRowColors(True)
        self.calls.setAccessibleName("Referee's calls")
        self.calls.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.calls.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.calls.setMinimumHeight(40)
        buttons = row(self.main, self.restart, self.end)
        self.setLayout(
            column(
                self.lineup,
                buttons,
                self.legend,
                label("Referee's calls", "heading"),
                self.calls,
                margin=12,
                spacing=10,
            )
        )

    def show_mode(self, mode: PlayMode, setup: Setup) -> None:
        under_way = mode not in (PlayMode.WAITING, PlayMode.FINISHED)
        self.main.setText(_MAIN.get(mode, "Pause"))
        self.lineup.lock(under_way)
        self.restart.setEnabled(under_way)
        self.end.setEnabled(under_way)
        self.legend.setVisible(any(seat.player == HUMAN for seat in setup.seats))
        self.legend.refresh(key_titles(setup))

    def add_call(self, called: Called, names: tuple[str, str]) -> None:
        event = called.event
        self.calls.insertItem(0, f"{clock_text(called.played)}  {headline(event, names)}\n{event.reason}".strip())
        self.calls.takeItem(_MOST_CALLS)


def key_titles(setup: Setup) -> tuple[str, str]:
    """Whom the left and the right keys serve."""
    people = [seat for seat in setup.seats if seat.player == HUMAN]
    if len(people) == 2:
        return "Red", "Blue"
    return ("Left hand", "Right hand") if people and people[0].scheme is Scheme.TWO_HANDED else ("Keys", "or")
