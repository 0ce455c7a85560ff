"""The camera page's controls: the column that guides the set-up, and the strip under a game."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout, QSpinBox

from fuzbai_app.controllers.camera import CameraSession, CameraStage
from fuzbai_app.controllers.settings import MOST_CAMERA_GOALS
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.camera import messages as m
from fuzbai_app.play.hosting.messages import Called
from fuzbai_app.present.calls import is_news
from fuzbai_app.ui.widgets.basic import Act, Stretched, button, column, label, row, shortcuts, show_text
from fuzbai_app.ui.widgets.call_list import CallList
from fuzbai_app.ui.widgets.dialogs import Form
from fuzbai_app.ui.widgets.sides_form import SidesForm


class SetupPanel(QFrame):
    def __init__(self, session: CameraSession) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(300)
        self._session = session
        self.title, self.text = label(style="title", wrap=True), label(wrap=True)
        self.warnings = label(style="warning", wrap=True)
        self.confirm = button("Yes, start", session.confirm, primary=True)
        self.swap = button("Swap the ends", session.swap_ends, "If red's goal is drawn at blue's end")
        self.mark = button("Mark the corners myself", session.mark_corners)
        self.again = button("Look again", session.find_again, "After you have moved the camera")
        buttons = self.confirm, self.swap, self.mark, self.again
        self.setLayout(column(self.title, self.text, self.warnings, None, *buttons, margin=14, spacing=10))

    def refresh(self) -> None:
        session, stage = self._session, self._session.stage
        title, text = session.prompt()
        self.title.setText(title)
        show_text(self.text, text)
        show_text(self.warnings, "\n\n".join(session.warnings()))
        self.confirm.setVisible(stage is CameraStage.CHECKING)
        self.confirm.setEnabled(bool(session.status and (session.status.knows_ball or not session.status.from_file)))
        self.swap.setVisible(stage is CameraStage.CHECKING)
        self.mark.setText("Begin again" if stage is CameraStage.MARKING else "Mark the corners myself")


class GamePanel(QFrame):
    """Its keys work only while it shows."""

    def __init__(self, session: CameraSession, review: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedHeight(150)
        self._session = session
        self._listed: object = None
        keyed: dict[str, tuple[str, Act]] = {
            "R": ("Goal for red", partial(session.send, m.CorrectScore(Team.RED))),
            "B": ("Goal for blue", partial(session.send, m.CorrectScore(Team.BLUE))),
            "Backspace": ("Take back a goal", partial(session.send, m.CorrectScore(None))),
            "V": ("Replay the goal", lambda: session.replays.toggle()),
        }
        shortcuts(self, {key: act for key, (_, act) in keyed.items()})
        red, blue, take_back, self.replay = (button(f"{text} ({key})", act) for key, (text, act) in keyed.items())
        self.record = button("", session.toggle_recording, "Keeps each game's log and video, for Review")
        self.review = button("Review", review, "The last game that was recorded")
        players, new_game = (
            button("Players…", self.ask_for_players),
            button("New game", partial(session.send, m.NextGame())),
        )
        grid = QGridLayout()
        for number, each in enumerate((red, blue, take_back, self.replay, players, new_game, self.record, self.review)):
            grid.addWidget(each, *divmod(number, 4))
        self.warnings, self.calls = label(style="warning", wrap=True, shrinks=True), CallList()
        self.setLayout(
            row(Stretched(column(grid, self.warnings, None), 5), Stretched(self.calls, 3), margin=10, spacing=12)
        )

    def refresh(self) -> None:
        session = self._session
        self.record.setText("■ Stop recording" if session.recording else "● Record")
        self.review.setEnabled(session.log is not None)
        self.replay.setEnabled(session.replays.goal is not None)
        self.warnings.setText("\n".join(session.warnings()[:3]))
        if (listed := (session.calls, session.settings.names)) != self._listed:
            self._listed = listed
            self.calls.clear()
            for event in filter(is_news, session.calls):
                self.calls.add(Called(0, event), session.settings.names)

    def ask_for_players(self) -> None:
        session, sides = self._session, SidesForm()
        goals = QSpinBox(maximum=MOST_CAMERA_GOALS, value=session.settings.goals)
        goals.setSpecialValueText("No limit")
        goals.setMaximumWidth(120)
        sides.show_sides(*session.settings.names)
        rows = ("Players", sides), ("Goals to win", goals)
        Form(self, "Who is playing?", "OK", lambda: session.set_players(sides.sides(), goals.value()), *rows).open()
