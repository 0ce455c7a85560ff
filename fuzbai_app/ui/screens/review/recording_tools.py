"""For an imported log: choosing among its games, cutting and naming them, and checking its uncertain moments."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QWidget

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.uncertain import UncertainMoment
from fuzbai_app.controllers.review import corrections
from fuzbai_app.controllers.review.checking import CheckQueue, moments_to_check, to_ask
from fuzbai_app.controllers.review.opening import is_quick
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.log import GameSpan, MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.wording import clock_text, counted, shortened
from fuzbai_app.ui.screens.review.check_dialog import CheckDialog
from fuzbai_app.ui.screens.review.games_dialog import GamesDialog
from fuzbai_app.ui.widgets.basic import button, fill_menu, row
from fuzbai_app.ui.widgets.jobs import SHORT_GRACE, JobStrip
from fuzbai_app.ui.widgets.notices import Notice


class RecordingTools(QWidget):
    corrected = Signal(Path)  # the log's file has changed
    game_chosen = Signal(float)  # by a time in it

    def __init__(self, playhead: Playhead, jobs: JobStrip, notice: Notice) -> None:
        super().__init__()
        self._playhead, self._jobs, self._notice = playhead, jobs, notice
        self._next: Callable[[], object] | None = None  # once the log has been read, which may take a while
        self._log: MatchLog | None = None
        self.dialog: QDialog | None = None
        self.games, self.menu = QPushButton(), QMenu(self)
        self.games.setMenu(self.menu)
        self.check = button("", self._check_this_game, "Answer what the video leaves open, with one key each")
        self.setLayout(row(self.games, self.check))
        jobs.busy_changed.connect(self.setDisabled)

    def load(self, analysis: Analysis) -> None:
        self._log = log = analysis.log
        self.setVisible(log.header.source == "import" and log.path is not None)
        following, self._next = self._next, None
        if log.path and not self.isHidden():
            self._show(log, describe(log.path).games, len(to_ask(analysis)))
            if following:
                following()

    def _show(self, log: MatchLog, games: Sequence[GameSpan], waiting: int) -> None:
        self.games.setText(f"Game {log.game_number} of {len(games)}" if log.game_number else "Players")
        self.check.setText(f"Check {counted(waiting, 'moment')}")
        self.check.setVisible(waiting > 0)
        self.menu.clear()
        for number, game in enumerate(games, 1):
            text = f"Game {number}, from {clock_text(game.start)}: {shortened(game.red)} against {shortened(game.blue)}"
            fill_menu(self.menu, (text.replace("&", "&&"), partial(self.game_chosen.emit, game.start + 1e-3)))
        fill_menu(self.menu, None, ("Games and players…", self.edit_games))
        if len(games) > 1 and log.video:
            fill_menu(self.menu, ("Check every game…", self.check_moments))

    def expect_import(self) -> None:
        """The log that is loaded next is a new one, for the user to check."""
        self._next = self._check_import

    def _check_import(self) -> None:
        """The cuts come first, since only what lies within a game is asked about."""
        if self._log and self._log.game_number:
            self.edit_games(then=partial(self.check_moments, quietly=True))
        else:
            self.check_moments(quietly=True)

    def edit_games(self, then: Callable[[], object] | None = None) -> None:
        assert self._log is not None and self._log.path is not None
        path = self._log.path

        def saved() -> None:
            self._next = then
            self.corrected.emit(path)

        with reporting(self._notice.say):
            dialog = GamesDialog(self.window(), load_log(path), self._video_file(), self._playhead.time)
            self._open(dialog)
            dialog.accepted.connect(saved)

    def check_moments(self, number: int = 0, quietly: bool = False) -> None:
        """`number` is a game's, or 0 for all. `quietly` says nothing if there is nothing to check."""
        assert self._log is not None and self._log.path is not None
        path, file = self._log.path, self._video_file()

        def begin(moments: list[UncertainMoment]) -> None:
            if moments and file:
                with reporting(self._notice.say):
                    self._ask(CheckQueue(path, moments), path, file)
            elif not quietly:
                self._notice.say("Find the video first." if moments else "There is nothing left to check.")

        work = partial(moments_to_check, path, number)
        if is_quick([path]):
            with reporting(self._notice.say):
                begin(work(lambda _: None))
        else:
            self._jobs.run("Finding the uncertain moments", work, begin, grace=0.0)

    def shut_down(self) -> None:
        if self.dialog:
            self.dialog.blockSignals(True)  # so that no work follows
            self.dialog.reject()

    def _check_this_game(self) -> None:
        assert self._log is not None
        self.check_moments(self._log.game_number)

    def _video_file(self) -> Path | None:
        return self._log.video.find(self._log.path) if self._log and self._log.video else None

    def _ask(self, queue: CheckQueue, path: Path, file: Path) -> None:
        def track() -> None:
            work, title = partial(corrections.track_from, path, file, queue.clicks), "Tracking on from your clicks"
            self._jobs.run(title, work, lambda _: self.corrected.emit(path), grace=SHORT_GRACE)

        def finish() -> None:
            if queue.changed:
                self._next = track if queue.clicks else None
                self.corrected.emit(path)

        dialog = CheckDialog(self.window(), queue, file)
        self._open(dialog)
        dialog.finished.connect(lambda _: finish())

    def _open(self, dialog: QDialog) -> None:
        def forget() -> None:
            if self.dialog is dialog:
                self.dialog = None

        self._playhead.play(0)
        self.dialog = dialog
        dialog.finished.connect(lambda _: forget())
        dialog.open()
