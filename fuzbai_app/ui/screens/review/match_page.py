"""One game: its table, and beside that the guided review or else the details."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from fuzbai_app.analysis.advice.games import advice_for
from fuzbai_app.analysis.advice.results import PracticeKind
from fuzbai_app.analysis.coaching import Count
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.review.advice import rods_html
from fuzbai_app.controllers.review.chance_worker import ChanceWorker
from fuzbai_app.controllers.review.guide import Guide, GuideHost
from fuzbai_app.controllers.review.moments import MomentKind, TimelineMoment, counted_moments, moments
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.controllers.review.second_opinion import SecondOpinion
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.present.plots.maps import MAPS
from fuzbai_app.present.plots.traces import TRACES, BallSpeed
from fuzbai_app.present.review.guide_marks import GuideMarks
from fuzbai_app.present.review.replay import scene_at, score_at, with_advice
from fuzbai_app.present.review.story import goals_conceded, statistics_html, story_html
from fuzbai_app.ui.screens.review.bookmarks import Bookmarks
from fuzbai_app.ui.screens.review.event_list import EventList
from fuzbai_app.ui.screens.review.guide_panel import GuidePanel, TableLabels
from fuzbai_app.ui.screens.review.linked_text import AdviceLinks, AdviceText, LinkedText
from fuzbai_app.ui.screens.review.plot_tabs import PlotTabs
from fuzbai_app.ui.screens.review.timeline import PlaybackBar
from fuzbai_app.ui.viewport.widget import TableView, view_chooser
from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, row, shortcuts, split, tabbed, timer


class MatchPage(QWidget):
    retry_asked = Signal(float)  # from this moment
    details_asked = Signal(bool)  # to open them, or to close them

    def __init__(
        self,
        before: QWidget,
        after: list[QWidget],
        twin: ChanceWorker,
        links: AdviceLinks,
        models: SharedModels,
        host: GuideHost,
    ) -> None:
        """`before` stands to the left of the score, and `after` to its right while the details are open."""
        super().__init__()
        self._models, self._host = models, host
        self.tour: Guide | None = None
        self.guide, self.detailed = GuidePanel(), False
        self.analysis: Analysis | None = None
        self.playhead = head = Playhead()
        self.view, self.strip = TableView(), ScoreStrip(50)
        self.ghosts = QCheckBox("Cameras")
        self.ghosts.setToolTip("Show where the two cameras reported the ball, which is all that an agent saw (G)")
        self.lanes = QCheckBox("Lanes")
        self.lanes.setChecked(True)
        self.lanes.setToolTip("Show the open lanes, and where a rod should have stood (O)")
        self.caption = label(wrap=True, centred=True)
        self.caption.setMinimumHeight(2 * self.caption.fontMetrics().lineSpacing() + 6)
        self.caption.setContentsMargins(8, 0, 8, 0)
        self._twin, self._links, self._status = twin, links, ""
        self.opinion = SecondOpinion(head, twin, self._show_judgement, self._show_time)
        self.playback = PlaybackBar(head, self.lanes, self.ghosts, view_chooser(self.view))
        story_links: dict[str, Callable[[str], object]] = {
            "point": lambda number: self.opinion.play_turning_point(int(number)),
            "retry": lambda number: self.retry_asked.emit(self.opinion.turning_point(int(number)).retry_time),
            "goal": lambda number: self.opinion.play_goal(int(number)),
            "keep": self._keep_goal,
            "at": lambda seconds: head.lead_up_to(float(seconds)),
        }
        self.story = LinkedText(story_links)
        self.advice, self.rods = AdviceText(links), LinkedText({})
        self.statistics = LinkedText({"count": self._list_counted})
        self.events, self.bookmarks = EventList(head), Bookmarks(head, host.say)
        texts = {"Story": self.story, "Advice": self.advice, "Rods": self.rods, "Statistics": self.statistics}
        self.tabs = tabbed({**texts, "Events": self.events, "Bookmarks": self.bookmarks})
        self.traces, self.maps = PlotTabs(head, TRACES), PlotTabs(head, MAPS)
        self._moments: list[TimelineMoment] = []
        self._advised = False

        self.labels = TableLabels(self.view)
        self.details = button("", lambda: self.details_asked.emit(not self.detailed))
        self.keep_details = QCheckBox("Always open Details")
        self.keep_details.setChecked(models.settings.review_details)
        self.keep_details.toggled.connect(self._keep_details)
        self._lay_out(before, after)

        self._timer = timer(self, 16, self._advance, precise=True)
        self._ticked = 0.0
        self.ghosts.toggled.connect(lambda _: self._show_time())
        self.lanes.toggled.connect(lambda _: self._show_time())
        self.tabs.currentChanged.connect(lambda _: self._fill_tab())
        self.bookmarks.changed.connect(self._mark_timeline)
        head.on_time.append(self._show_time)
        head.on_state.append(self._run_clock)
        head.on_state.append(self._show_time)
        head.on_range.append(self._show_range)
        self._bind_keys()
        self._arrange()

    def _lay_out(self, before: QWidget, after: list[QWidget]) -> None:
        self._bar = row()
        top = row(before, Stretched(self.strip), self._bar, self.keep_details, *after, self.details)
        top.setContentsMargins(8, 0, 8, 0)
        self._stage = split(Qt.Orientation.Horizontal, (self.view, 1))
        replay = framed(column(self._stage, self.caption, self.playback, spacing=0))
        left = split(Qt.Orientation.Vertical, (replay, 480), (self.traces, 160))
        right = split(Qt.Orientation.Vertical, (self.tabs, 350), (self.maps, 290))
        body = split(Qt.Orientation.Horizontal, (left, 810), (right, 470))
        self.setLayout(column(top, row(Stretched(body), self.guide, spacing=0), spacing=0))
        self._detail_parts: list[QWidget] = [self.playback, self.traces, right, self.keep_details, *after]

    def _bind_keys(self) -> None:
        head = self.playhead
        keys: dict[str, Callable[[], object]] = {
            "Space": head.toggle,
            "R": partial(head.play, -1),
            "Left": partial(head.step, -1),
            "Right": partial(head.step, 1),
            "Shift+Left": partial(head.step, -100),
            "Shift+Right": partial(head.step, 100),
            "-": partial(head.change_speed, -1),
            "+": partial(head.change_speed, 1),
            "=": partial(head.change_speed, 1),
            "PgUp": partial(self.events.jump, -1),
            "PgDown": partial(self.events.jump, 1),
            "A": head.mark_a,
            "B": head.mark_b,
            "L": head.toggle_loop,
            "X": partial(head.select, None),
            "G": self.ghosts.click,
            "O": self.lanes.click,
            "M": self._begin_note,
        }
        for n in range(10):  # Left and Right step frames, so tabs get keys of their own
            tabs, index = (self.traces, n) if n < len(TRACES) else (self.maps, n - len(TRACES))
            keys[str((n + 1) % 10)] = partial(tabs.setCurrentIndex, index)
        shortcuts(self, keys)

    def show_details(self, shown: bool) -> None:
        if shown != self.detailed:
            self.detailed = shown
            self._arrange()
            self.playhead.set_speed(1.0)
            self._settle()

    def _arrange(self) -> None:
        """The replay's keys belong to the details, since the guide's buttons need the arrows and Space."""
        leaving, coming = ([self.guide], self._detail_parts) if self.detailed else (self._detail_parts, [self.guide])
        for part in leaving:
            part.hide()
        self._stage.setOrientation(Qt.Orientation.Horizontal if self.detailed else Qt.Orientation.Vertical)
        # The splitters must give up their old least width first, or the window would grow to hold both.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for part in coming:
            part.show()
        self._share_stage()
        for key in self.findChildren(QShortcut, options=Qt.FindChildOption.FindDirectChildrenOnly):
            key.setEnabled(self.detailed)
        self.details.setText("Guided review" if self.detailed else "Details")
        self.details.setToolTip("" if self.detailed else "The timeline, the statistics and the plots")

    def _settle(self) -> None:
        if self.detailed:
            self.playhead.play(0)
            if self.playhead.time == self.playhead.end:  # where the guide stands, outside a moment
                self.playhead.seek(self.playhead.start)
            self.view.setFocus()
        elif self.tour:
            self.tour.rest()
            self.guide.focus_main_button()

    def _keep_details(self, keep: bool) -> None:
        self._models.settings.review_details = keep
        self._models.shell.save_settings()

    def put_in_bar(self, control: QWidget) -> None:
        self._bar.addWidget(control)

    def load(self, analysis: Analysis) -> None:
        self.tour = None
        self.analysis = self.traces.analysis = self.maps.analysis = analysis
        self._moments = moments(analysis)
        self.events.load(self._moments, analysis.log.clock)
        self.ghosts.setEnabled(analysis.log.cameras is not None)
        self._advised = False
        self.opinion.load(analysis)
        self._hand_on_chances()
        self.lanes.setEnabled(self.opinion.has_lanes)
        if not analysis.log.table.has_rods:
            self.traces.setCurrentIndex(TRACES.index(BallSpeed))  # the others would be empty
        self.playhead.load(analysis.log)
        self.bookmarks.load(analysis.log)
        self.tour = Guide(analysis, self.playhead, self.opinion, self._models, self._host, self._show_guide)
        self._settle()

    def follow_twin(self) -> None:
        """Says so when the wait for it turns into a long one, or into a problem."""
        if self._status and self._status != self._twin.status:
            self._show_judgement()
        self._show_guide()

    def _show_guide(self) -> None:
        if self.tour and not self.detailed:
            self.guide.show_card(self.tour.card())

    def _hand_on_chances(self) -> None:
        waiting = self.opinion.judgement is None and self.analysis is not None and self.analysis.attributed
        self._status = self._twin.status if waiting else ""
        for tabs in (self.traces, self.maps):
            tabs.take_chances(self.opinion.chances, self._status)

    def _show_judgement(self) -> None:
        self._hand_on_chances()
        for tabs in (self.traces, self.maps):
            tabs.refresh()
        self._show_range()
        self._show_time()

    def _keep_goal(self, team: str) -> None:
        assert self.analysis is not None
        self._links.practise(goals_conceded(self.analysis, Team(int(team))), Role.GOALKEEPER, PracticeKind.CONCEDED)

    def _list_counted(self, link: str) -> None:
        assert self.analysis is not None
        seat, key = link.split("/")
        count = Count(key)
        self.events.show_only(count.label, *counted_moments(self.analysis, self.playhead.span, int(seat), count))
        self.tabs.setCurrentWidget(self.events)

    def put_beside_table(self, video: QWidget) -> None:
        self._stage.insertWidget(0, video)
        self._stage.setStretchFactor(0, 1)
        self._share_stage()

    def _share_stage(self) -> None:
        self._stage.setSizes([5000, 3300] if self.detailed else [5000, 5000])

    def showEvent(self, event: QShowEvent) -> None:
        if not self.detailed:
            self._settle()

    def hideEvent(self, event: QHideEvent) -> None:
        self.playhead.play(0)

    def _begin_note(self) -> None:
        self.playhead.play(0)
        self.tabs.setCurrentWidget(self.bookmarks)
        self.bookmarks.note.setFocus()

    def _mark_timeline(self) -> None:
        marks = [TimelineMoment(mark.time, MomentKind.BOOKMARK, None, mark.note) for mark in self.bookmarks.marks]
        self.playback.timeline.mark(self._moments + marks)

    def _run_clock(self) -> None:
        self._ticked = time.perf_counter()
        if self.playhead.direction:
            self._timer.start()
        else:
            self._timer.stop()

    def _advance(self) -> None:
        before, self._ticked = self._ticked, time.perf_counter()
        self.playhead.advance(min(0.25, self._ticked - before))

    def _show_time(self) -> None:
        if self.analysis:
            log, now = self.analysis.log, self.playhead.time
            scene = scene_at(log, now, self.ghosts.isChecked())
            marks = self.tour.marks() if self.tour and not self.detailed else GuideMarks()
            with_lanes = self.detailed and self.lanes.isChecked() and self.lanes.isEnabled()
            if with_lanes:
                options, cover = self.opinion.at_cursor()
                scene = with_advice(scene, options, cover)
                self.caption.setText(self.opinion.words(options, cover))
            self.caption.setVisible(with_lanes)
            self.view.show_scene(marks.on(scene))
            self.labels.show(marks.labels)
            clock = log.clock.text(now)
            if self.detailed:
                clock += f".{int((log.clock.played(now) + 1e-6) % 1 * 100):02d}"
            self.strip.show_moment(log.header.titles, score_at(log, now), clock, f"of {log.clock.text(log.end)}")

    def _show_range(self) -> None:
        if self.analysis:
            span, judgement = self.playhead.span, self.opinion.judgement
            self.story.setHtml(story_html(self.analysis, span, judgement, self._status))
            self.statistics.setHtml(statistics_html(self.analysis, span, self.opinion.chances))
            self._fill_tab()

    def _fill_tab(self) -> None:
        """These two take a while, so they wait until they are looked at."""
        tab = self.tabs.currentWidget()
        if self.analysis and tab is self.rods:
            self.rods.setHtml(rods_html(self.analysis, self.playhead.span, self.opinion.chances))
        elif self.analysis and tab is self.advice and not self._advised:
            self._advised = True
            self.advice.show_advice(advice_for([self.analysis]))
