"""The video that a log was made from, in step with the playhead, and the means to correct the log."""

from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from fuzbai_app.controllers.review import corrections
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.controllers.video.strokes import Stroke, tracked_strokes
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.kinds import VIDEO_FILES
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.calls import annotations_of
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.screens.review.video_import import tell
from fuzbai_app.ui.widgets.basic import Stretched, button, column, fill_menu, framed, label, row, stacked
from fuzbai_app.ui.widgets.dialogs import file_to_open
from fuzbai_app.ui.widgets.jobs import SHORT_GRACE, JobStrip
from fuzbai_app.ui.widgets.notices import Notice
from fuzbai_app.ui.widgets.video.log_picture import LogPicture


class VideoPane(QWidget):
    corrected = Signal(Path)  # the log's file has changed
    aiming = Signal(bool)

    def __init__(self, playhead: Playhead, jobs: JobStrip, notice: Notice) -> None:
        super().__init__()
        self._playhead, self._jobs, self._notice = playhead, jobs, notice
        self._log: MatchLog | None = None
        self._file: Path | None = None
        self.picture, self.caption = LogPicture(self._strokes), label(style="muted", shrinks=True)
        self.absence = label(style="muted", wrap=True, centred=True, shrinks=True)
        find = row(None, button("Find the video…", self._find), None)
        self._pages = stacked(self.picture, framed(column(None, self.absence, find, None, margin=12)))
        self.ball = button(
            "Fix the ball's place", lambda: self._aim(self.ball.isChecked()), "Where the track went wrong"
        )
        self.ball.setCheckable(True)
        self.correct, self.menu = QPushButton("Corrections"), QMenu(self)
        self.correct.setMenu(self.menu)
        self.menu.aboutToShow.connect(self.fill_menu)
        self.tools = framed(row(Stretched(self.caption), self.ball, self.correct, margin=4))
        self.setLayout(column(self._pages, self.tools, spacing=0))
        self._escape = QShortcut(QKeySequence("Esc"), self, lambda: self._aim(False))
        self.picture.opened.connect(self._check)
        self.picture.failed.connect(self._do_without)
        self.picture.clicked.connect(self._track_on)
        jobs.busy_changed.connect(lambda _: self._enable())
        playhead.on_time.append(self._follow)

    def load(self, log: MatchLog) -> None:
        self._log = log if log.video and len(log.video.time) else None
        self.setVisible(self._log is not None)
        self._aim(False)
        file = log.video.find(log.path) if self._log and log.video else None
        if file is None:
            name = PureWindowsPath(log.video.path).name if log.video else ""
            self._do_without(f"The video {name} is no longer where it was. The log still works without it.")
        else:
            self._file = file
            self._pages.setCurrentWidget(self.picture)
            self.picture.open_for(log, file)
            self._enable()

    def fill_menu(self) -> None:
        assert self._log is not None
        self._playhead.play(0)
        self.menu.clear()
        for text, time, scorer in corrections.goal_choices(self._log, self._playhead.time):
            fill_menu(self.menu, (text, partial(self._set_goal, time, scorer)))
        if (annotations := self._annotations()) and annotations.answers:
            fill_menu(self.menu, ("Take back the last correction", self._take_back))
        if self._file and annotations and len(clicks := annotations.clicks) > 1:
            text = f"Take back the click in frame {clicks[-1].frame}"
            fill_menu(self.menu, (text, partial(self._track, clicks[:-1])))

    def use(self, file: Path) -> None:
        if self._log and (path := self._log.path):
            work = partial(corrections.use_video, path, file)
            self._jobs.run("Checking the video", work, lambda _: self.corrected.emit(path))

    def _find(self) -> None:
        if file := file_to_open(self, "Find the video", VIDEO_FILES):
            self.use(file)

    def _check(self) -> None:
        if self._log and self._log.video and self.picture.info and self._file:
            with reporting(self._do_without):
                corrections.check_same(self._log.video, self.picture.info, self._file)

    def _do_without(self, why: str) -> None:
        self._file = None
        self.picture.release()
        self.absence.setText(why)
        self._pages.setCurrentIndex(1)
        self._enable()

    def _enable(self) -> None:
        self.correct.setEnabled(not self._jobs.busy)
        self.ball.setEnabled(not self._jobs.busy and self._file is not None)

    def _follow(self) -> None:
        if self._log and (video := self._log.video):
            frame = video.index_at(self._playhead.time)
            self.picture.seek(frame)
            if self.picture.aiming:
                self.caption.setText(f"Frame {frame}: click the ball to track on from here. Esc cancels.")
            else:
                unseen = np.isnan(video.ball_pixel[frame, 0])
                self.caption.setText(f"Frame {frame}, ball not seen" if unseen else f"Frame {frame}")

    def _strokes(self, frame: int) -> list[Stroke]:
        return tracked_strokes(self._log, frame) if self._log else []

    def _aim(self, aiming: bool) -> None:
        if aiming:
            self._playhead.play(0)
        self.ball.setChecked(aiming)
        self._escape.setEnabled(aiming)
        self.picture.aim(aiming)
        self.aiming.emit(aiming)
        self._follow()

    def _annotations(self) -> Annotations | None:
        assert self._log is not None
        with reporting(self._notice.say):
            return annotations_of(self._log)
        return None

    def _track_on(self, click: Click) -> None:
        self._aim(False)
        if annotations := self._annotations():
            self._track(corrections.with_click(annotations.clicks, click))

    def _track(self, clicks: tuple[Click, ...]) -> None:
        assert self._log and self._log.path and self._file
        path = self._log.path

        def finish(account: Account) -> None:
            self.corrected.emit(path)
            tell(self._notice, account)

        work = partial(corrections.track_again, path, self._file, clicks)
        self._jobs.run("Tracking again", work, finish, grace=SHORT_GRACE)

    def _take_back(self) -> None:
        assert self._log is not None and self._log.path is not None
        with reporting(self._notice.say, "The correction was not taken back."):
            corrections.take_back_answer(self._log.path)
            self.corrected.emit(self._log.path)

    def _set_goal(self, time: float, scorer: Team | None) -> None:
        assert self._log is not None and self._log.path is not None
        with reporting(self._notice.say, "The goal was not corrected."):
            corrections.correct_goal(self._log.path, time, scorer)
            self.corrected.emit(self._log.path)
