"""The Review screen: the library, one game, or several side by side."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.review.replay import frame_to_play_from
from fuzbai_app.export import logs as exports
from fuzbai_app.importing.kinds import VIDEO_FILES
from fuzbai_app.recording.library import describe
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.ui.screens.review.compare_page import ComparePage
from fuzbai_app.ui.screens.review.library_page import LibraryPage
from fuzbai_app.ui.screens.review.match_page import MatchPage
from fuzbai_app.ui.shell.screen import AppContext, Screen
from fuzbai_app.ui.widgets.basic import action, button, column
from fuzbai_app.ui.widgets.file_dialogs import file_to_open, file_to_save
from fuzbai_app.ui.widgets.jobs import JobStrip
from fuzbai_app.ui.widgets.notices import Notice

if TYPE_CHECKING:  # they load the video libraries, so they wait until a video comes
    from fuzbai_app.ui.screens.review.video_import import VideoImport
    from fuzbai_app.ui.screens.review.video_pane import VideoPane

_QUICK_SECONDS = 900  # of logs, which open at once; more is read in the background


class ReviewScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.notice = Notice()
        self.jobs = JobStrip(self.notice)
        self.video: VideoPane | None = None
        self.importer: VideoImport | None = None
        folder = context.logs or logs_folder()
        self.library = LibraryPage(folder, context.shell.choose_logs, self.choose_video, self.notice.say)
        self.library.chosen.connect(self.open)
        self._back = button("‹ Library", self.go_back)
        take_over = button("Play from here", self.play_from_here, "Take over at this frame, against an agent")
        self.match = MatchPage(self._back, [take_over, self._export_button()], self.notice.say)
        report = button("Save report…", self.save_report)
        self.compare = ComparePage(button("‹ Library", self.go_back), report, self._replay)
        self.view = self.match.view
        self.pages = QStackedWidget()
        for page in (self.library, self.match, self.compare):
            self.pages.addWidget(page)
        self.setLayout(column(self.notice, self.jobs, self.pages, spacing=0))

    def _export_button(self) -> QPushButton:
        made, menu = QPushButton("Export"), QMenu(self)
        menu.addAction(action(self, "Save r&eport…", self.save_report))
        menu.addAction(action(self, "Export &clip…", partial(self.save_export, ".mp4")))
        menu.addAction(action(self, "Export CS&V…", partial(self.save_export, ".csv")))
        made.setMenu(menu)
        return made

    def shut_down(self) -> None:
        self.jobs.shut_down()
        if self.importer:
            self.importer.shut_down()
        if self.video:
            self.video.picture.release()
        self.library.model.watch(False)
        self.match.playhead.play(0)
        super().shut_down()

    def open(self, paths: Sequence[Path], time: float = 0.0) -> None:
        """One log is replayed and several are compared. Those that can't be read are named and left out."""
        entries = [describe(path) for path in paths]
        sound = [entry.path for entry in entries if not entry.fault]
        self.notice.hide()
        if not paths:
            self.pages.setCurrentWidget(self.library)
        elif sum(entry.seconds for entry in entries) > _QUICK_SECONDS:
            self.jobs.run("Opening", partial(exports.analyse, sound), partial(self._show, time=time))
        elif sound:
            try:
                self._show(exports.analyse(sound, lambda _: None), time)
            except FuzbaiError as error:
                self.notice.say(str(error))
        if faults := [entry.fault for entry in entries if entry.fault]:
            self.notice.say("\n".join(faults))

    def _show(self, analyses: Sequence[Analysis], time: float) -> None:
        self.compare.analyses = ()
        if len(analyses) > 1:
            self.compare.load(analyses)
            self.pages.setCurrentWidget(self.compare)
        else:
            self._replay(analyses[0])
            self.match.playhead.seek(time)

    def _replay(self, analysis: Analysis) -> None:
        self._back.setText("‹ Comparison" if self.compare.analyses else "‹ Library")
        self.pages.setCurrentWidget(self.match)
        if analysis.log.video and self.video is None:
            self._add_video_pane()
        if self.video:
            self.video.load(analysis.log)
        self.match.load(analysis)
        if analysis.log.path:
            self._context.shell.remember(analysis.log.path)

    def _add_video_pane(self) -> None:
        from fuzbai_app.ui.screens.review.video_pane import VideoPane

        self.video = VideoPane(self.match.playhead, self.jobs, self.notice)
        self.video.corrected.connect(self._read_again)
        self.video.aiming.connect(self.match.view.setHidden)  # a larger picture is easier to aim at
        self.match.put_beside_table(self.video)

    def _read_again(self, path: Path) -> None:
        """At the same moment, unless the user has gone on to something else."""
        if self.pages.currentWidget() is self.match and self._paths() == [path]:
            self.open([path], self.match.playhead.time)

    def choose_video(self) -> None:
        if path := file_to_open(self, "Import a video", VIDEO_FILES):
            self.import_video(path)

    def import_video(self, path: Path) -> None:
        from fuzbai_app.ui.screens.review.video_import import VideoImport

        if self.importer is None:
            self.importer = VideoImport(self.jobs, self.notice, self.library.model.folder, lambda log: self.open([log]))
        self.importer.begin(self, path)

    def go_back(self) -> None:
        comparing = self.compare.analyses and self.pages.currentWidget() is self.match
        self.pages.setCurrentWidget(self.compare if comparing else self.library)

    def play_from_here(self) -> None:
        assert self.match.analysis is not None
        log = self.match.analysis.log
        try:
            frame = frame_to_play_from(log, self.match.playhead.time)
        except FuzbaiError as error:
            self.notice.say(str(error))
            return
        self._context.shell.play_from(frame, log)

    def _paths(self) -> list[Path]:
        page = self.pages.currentWidget()
        if page is self.library:
            return [entry.path for entry in self.library.selected()]
        analyses = self.compare.analyses if page is self.compare else [self.match.analysis]
        return [analysis.log.path for analysis in analyses if analysis and analysis.log.path]

    def save_report(self) -> None:
        if not (paths := self._paths()):
            self.notice.say("Open or select a log first.")
        elif target := file_to_save(self, "Save report", Path.home() / paths[0].stem, exports.REPORT_KINDS):
            self.jobs.save("Writing the report", partial(exports.report_logs, paths, target), target)

    def save_export(self, suffix: str) -> None:
        head, paths = self.match.playhead, self._paths()
        if self.pages.currentWidget() is not self.match:
            self.notice.say("Open one log first.")
            return
        video = suffix == ".mp4"
        span = head.clip_span if video else head.span
        if target := file_to_save(self, "Export", Path.home() / paths[0].stem, {suffix: "Video" if video else "CSV"}):
            work = partial(exports.export_log, paths[0], target, span, head.speed)
            self.jobs.save("Exporting", work, target)
