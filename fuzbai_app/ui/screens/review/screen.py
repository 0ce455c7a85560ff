"""The Review screen: the library, one game, several together, or one player over time."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from fuzbai_app.analysis.advice.results import LogMoment, PracticeKind, Progress
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers import export as exports
from fuzbai_app.controllers.play.own_round import OwnRound
from fuzbai_app.controllers.play.practice import practice_at
from fuzbai_app.controllers.review.advice import drill_from, player_page
from fuzbai_app.controllers.review.chance_worker import ChanceWorker
from fuzbai_app.controllers.review.opening import Opened, is_quick, read_logs
from fuzbai_app.controllers.review.pages import ReviewNavigation, ReviewPage
from fuzbai_app.controllers.sharing import ClipJob
from fuzbai_app.core.table.teams import Role
from fuzbai_app.importing.kinds import VIDEO_FILES
from fuzbai_app.recording.games import game_at, path_of
from fuzbai_app.recording.library import log_paths
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.review.compare_page import ComparePage
from fuzbai_app.ui.screens.review.library_page import LibraryPage
from fuzbai_app.ui.screens.review.linked_text import AdviceLinks
from fuzbai_app.ui.screens.review.match_page import MatchPage
from fuzbai_app.ui.screens.review.player_page import PlayerPage
from fuzbai_app.ui.widgets.basic import button, column, fill_menu, stacked, timer
from fuzbai_app.ui.widgets.dialogs import file_to_open, file_to_save
from fuzbai_app.ui.widgets.jobs import SHORT_GRACE, JobStrip
from fuzbai_app.ui.widgets.notices import Notice

if TYPE_CHECKING:  # they load the video libraries, so they wait until a video comes
    from fuzbai_app.ui.screens.review.recording_tools import RecordingTools
    from fuzbai_app.ui.screens.review.video_import import VideoImport
    from fuzbai_app.ui.screens.review.video_pane import VideoPane


class ReviewScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.notice = Notice()
        self.jobs = JobStrip(self.notice)
        self._opening = False  # whether that is the job in progress
        self.jobs.busy_changed.connect(self._forget_opening)
        self._timer = timer(self, 30, self._poll_twin)
        self.twin = ChanceWorker(self._timer.start)
        self.video: VideoPane | None = None
        self.importer: VideoImport | None = None
        self.recording: RecordingTools | None = None
        folder = context.logs or logs_folder()
        self.library = LibraryPage(folder, context, self.choose_video, self.notice.say)
        self.library.chosen.connect(self.open)
        self.library.player_asked.connect(self.show_player)
        links = AdviceLinks(self.show_moment, self.practise, self.show_player)
        self.navigation = ReviewNavigation(context.settings, self._show_page)
        self._back = button("", self.leave_page)
        take_over = button("Play from here", self.play_from_here, "Take over at this frame, against an agent")
        self.match = MatchPage(self._back, [take_over, self._export_button()], self.twin, links, context, self)
        self.match.details_asked.connect(self.navigation.show_details)
        self.match.retry_asked.connect(self._play_from)
        saving: list[QWidget] = [button("Export reel…", self.save_reel), button("Save report…", self.save_report)]
        self.compare = ComparePage(button("‹ Library", self.leave_page), saving, self.twin, links, self._replay)
        self.player = PlayerPage(button("‹ Library", self.leave_page), button("Save page…", self.save_report), links)
        self.view = self.match.view
        self.pages = stacked(self.library, self.match, self.compare, self.player)  # in the order of `ReviewPage`
        self.setLayout(column(self.notice, self.jobs, self.pages, spacing=0))

    def _export_button(self) -> QPushButton:
        made, menu = QPushButton("Export"), QMenu(self)
        fill_menu(menu, ("Save r&eport…", self.save_report))
        fill_menu(menu, ("Export &reel of goals and turning points…", self.save_reel))
        fill_menu(menu, ("Export &clip…", partial(self.save_export, ".mp4")))
        fill_menu(menu, ("Export CS&V…", partial(self.save_export, ".csv")))
        made.setMenu(menu)
        return made

    def say(self, text: str) -> None:
        self.notice.say(text)

    def save_clip(self, job: ClipJob) -> None:
        self.jobs.save(job.title, job.work, job.path, [])

    def _show_page(self) -> None:
        self._back.setText(f"‹ {self.navigation.previous.name.title()}")
        self.match.show_details(self.navigation.details)
        if self.video:
            self.video.tools.setVisible(self.navigation.details)
        self.pages.setCurrentIndex(self.navigation.page)

    def show_details(self) -> None:
        self.navigation.show_details(True)

    def leave_page(self) -> None:
        self.navigation.leave_page()

    def go_back(self) -> bool:
        """One step, as Esc does. Returns False at the library, from which Review has nowhere to go."""
        return self.navigation.go_back(self.match.tour)

    def _poll_twin(self) -> None:
        self.twin.poll()
        self.match.follow_twin()
        self.compare.follow_twin()
        if not self.twin.busy:
            self._timer.stop()

    def shut_down(self) -> None:
        self.jobs.shut_down()
        if self.importer:
            self.importer.shut_down()
        if self.recording:
            self.recording.shut_down()
        if self.video:
            self.video.picture.release()
        self.library.model.watch(False)
        self.match.playhead.play(0)
        self._timer.stop()
        self.compare.clear()
        self.twin.close()
        super().shut_down()

    def open(self, paths: Sequence[Path], time: float | None = None, near: float = 0.0) -> None:
        """One log is reviewed and several are compared. Those that can't be read are named and left out.

        With a `time`, the game opens in its details, at that moment. Without one, a recording opens on the game that
        is `near` this time.
        """
        read = partial(read_logs, paths, time=near if time is None else time)
        if self._opening:
            self.jobs.cancel()
        self.notice.hide()
        if not paths:
            self.navigation.go(ReviewPage.LIBRARY)
        elif is_quick(paths):
            self._show(read(lambda _: None), time)
        else:
            title, was_free = "Opening" if len(paths) == 1 else f"Comparing {len(paths):,} games", not self.jobs.busy
            self.jobs.run(title, read, partial(self._show, time=time), grace=0.0)
            self._opening = was_free

    def _forget_opening(self) -> None:
        self._opening = False

    def _show(self, opened: Opened, time: float | None) -> None:
        if len(opened.analyses) > 1:
            self.compare.load(opened)
            self.navigation.go(ReviewPage.COMPARISON)
        elif opened.analyses:
            self.compare.clear()
            self._replay(opened.analyses[0], ReviewPage.LIBRARY, time)
        if opened.faults:
            self.notice.say("\n".join(opened.faults))

    def _replay(self, analysis: Analysis, came_from: ReviewPage | None = None, time: float | None = None) -> None:
        """Back leads to `came_from`, or else to the page that shows now."""
        self.navigation.open_game(self.navigation.page if came_from is None else came_from, time is not None)
        if analysis.log.video and self.video is None:
            self._add_video_pane()
        if self.video:
            self.video.load(analysis.log)
        self.match.load(analysis)
        if time is not None:
            self.match.playhead.seek(time)
        if self.recording or analysis.log.header.source == "import":
            self._recording_tools().load(analysis)
        if analysis.log.path:
            self._context.shell.remember(analysis.log.path)

    def _add_video_pane(self) -> None:
        from fuzbai_app.ui.screens.review.video_pane import VideoPane

        self.video = VideoPane(self.match.playhead, self.jobs, self.notice)
        self.video.corrected.connect(self.read_again)
        self.video.aiming.connect(self.match.view.setHidden)  # a larger picture is easier to aim at
        self.video.tools.setVisible(self.navigation.details)
        self.match.put_beside_table(self.video)

    def _recording_tools(self) -> "RecordingTools":
        from fuzbai_app.ui.screens.review.recording_tools import RecordingTools

        if self.recording is None:
            self.recording = RecordingTools(self.match.playhead, self.jobs, self.notice)
            self.recording.corrected.connect(self.read_again)
            self.recording.game_chosen.connect(self._open_again)
            self.match.put_in_bar(self.recording)
        return self.recording

    def _open_again(self, time: float) -> None:
        said = not self.notice.isHidden()
        self.open(self._paths(), time if self.navigation.details else None, near=time)
        if said:  # such as an import's account, which a dialog may have covered
            self.notice.show()

    def _open_import(self, log: Path) -> None:
        self._recording_tools().expect_import()
        self.open([log])

    def read_again(self, path: Path) -> None:
        """At the same moment, unless the user has gone on to something else."""
        if self.navigation.page is ReviewPage.GAME and self._paths() == [path]:
            self._open_again(self.match.playhead.time)

    def choose_video(self) -> None:
        if path := file_to_open(self, "Import a video", VIDEO_FILES):
            self.import_video(path)

    def import_video(self, path: Path) -> None:
        from fuzbai_app.ui.screens.review.video_import import VideoImport

        if self.importer is None:
            self.importer = VideoImport(self.jobs, self.notice, self.library.model.folder, self._open_import)
        self.importer.begin(self, path)

    def show_player(self, name: str = "") -> None:
        """From the library's games, and any others that are open."""
        shown = [] if self.navigation.page is ReviewPage.LIBRARY else self._paths()
        paths = sorted({path.resolve() for path in (*log_paths(self.library.model.folder), *shown)})
        title = "Reading the games. This is slow only the first time."
        self.jobs.run(title, partial(player_page, name, paths), self._show_progress, grace=SHORT_GRACE)

    def _show_progress(self, page: tuple[list[str], Progress]) -> None:
        self.player.load(*page)
        self.navigation.go(ReviewPage.PROGRESS)
        if self.player.progress and self.player.progress.unreadable:
            self.notice.say("\n".join(self.player.progress.unreadable))

    def show_moment(self, moment: LogMoment) -> None:
        with reporting(self.notice.say):
            if self.navigation.page is not ReviewPage.GAME and moment.log:
                self._replay(Analysis(game_at(load_log(moment.log), moment.time)), time=moment.time)
            self.match.playhead.play_around(moment.time)

    def practise(self, moments: Sequence[LogMoment], role: Role, practice: PracticeKind) -> None:
        with reporting(self.notice.say):
            drill, table = drill_from(moments, role, practice)
            self._context.shell.play_activity(OwnRound(drill, table, self._context.settings))

    def play_from_here(self) -> None:
        self._play_from(self.match.playhead.time)

    def _play_from(self, time: float) -> None:
        assert self.match.analysis is not None
        with reporting(self.notice.say):
            self._context.shell.play_activity(practice_at(self.match.analysis.log, time, self._context.tuning.params))

    def _paths(self) -> list[Path]:
        page = self.navigation.page
        if page is ReviewPage.LIBRARY:
            return [entry.path for entry in self.library.selected()]
        if page is ReviewPage.PROGRESS and self.player.progress:
            return list(dict.fromkeys(game.log for game in self.player.progress.games if game.log))
        if page is ReviewPage.COMPARISON:
            return list(dict.fromkeys(map(path_of, self.compare.results)))
        analysis = self.match.analysis
        return [analysis.log.path] if analysis and analysis.log.path else []

    def save_report(self) -> None:
        if self.navigation.page is ReviewPage.PROGRESS and self.player.progress:
            self._save_page(self.player.progress)
        elif not (paths := self._paths()):
            self.notice.say("Open or select a log first.")
        elif target := file_to_save(self, "Save report", Path.home() / paths[0].stem, exports.REPORT_KINDS):
            self.jobs.save("Writing the report", partial(exports.report_logs, paths, target), target, paths)

    def _save_page(self, page: Progress) -> None:
        kinds = {suffix: kind for suffix, kind in exports.REPORT_KINDS.items() if suffix != ".json"}
        if target := file_to_save(self, "Save page", Path.home() / "progress", kinds):
            self.jobs.save("Writing the page", partial(exports.save_player_page, page, target), target, self._paths())

    def save_reel(self) -> None:
        paths = self._paths()
        if target := file_to_save(self, "Export reel", Path.home() / f"{paths[0].stem}-reel", {".mp4": "Video"}):
            work = partial(exports.reel_of_logs, paths, target, exports.REEL_MOMENTS)
            self.jobs.save("Making the video", work, target, paths)

    def save_export(self, suffix: str) -> None:
        head, paths = self.match.playhead, self._paths()
        if self.navigation.page is not ReviewPage.GAME:
            self.notice.say("Open one log first.")
            return
        video = suffix == ".mp4"
        span = head.clip_span if video else head.selection or (head.start, head.end)
        if target := file_to_save(self, "Export", Path.home() / paths[0].stem, {suffix: "Video" if video else "CSV"}):
            work = partial(exports.export_log, paths[0], target, span, head.speed)
            self.jobs.save("Exporting", work, target, paths)
