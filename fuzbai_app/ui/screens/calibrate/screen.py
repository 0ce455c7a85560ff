"""The Calibrate screen."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit

from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.dataset import Dataset, read_dataset
from fuzbai_app.calibration.checking.scores import Score, Scores
from fuzbai_app.calibration.checking.verdicts import Verdicts
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.fitting.result import Fit, provenance
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.controllers.calibration import CalibrationSession, most_telling
from fuzbai_app.controllers.fit_report import write_report
from fuzbai_app.importing.account import without_flags
from fuzbai_app.importing.csv.batch import ImportedFiles, import_alike
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.sheet import Sheet
from fuzbai_app.recording.library import sample_log
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.calibrate.adapt import ADAPT, offer_to_adapt
from fuzbai_app.ui.screens.calibrate.dialogs import AddDialog, FitDialog
from fuzbai_app.ui.screens.calibrate.findings import ErrorTable
from fuzbai_app.ui.screens.calibrate.import_dialog import ImportDialog
from fuzbai_app.ui.screens.calibrate.overlay import Overlay
from fuzbai_app.ui.screens.calibrate.segment_list import SegmentList
from fuzbai_app.ui.screens.calibrate.verdict_board import VerdictBoard
from fuzbai_app.ui.widgets.basic import button, chooser, column, framed, label, row, stacked, timer
from fuzbai_app.ui.widgets.dialogs import file_to_save, files_to_open
from fuzbai_app.ui.widgets.jobs import JobStrip
from fuzbai_app.ui.widgets.notices import Notice, empty_state
from fuzbai_app.ui.widgets.tuning.panel import TuningPanel

_REPORT_KINDS = {".html": "Web page", ".pdf": "PDF"}
_ADVICE = "Add logs from the Live table screen or a CSV file, to see where the simulation differs from them."


class CalibrateScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._tuning, self._library = context, context.tuning, context.logs or logs_folder()
        self.notice = Notice()
        self.session, self.free = CalibrationSession(context.tuning.params, self.notice.say), list(FITTABLE)
        self.fitted: Fit | None = None
        self._judged: Scores | None = None
        self.jobs, self.panel = JobStrip(self.notice), TuningPanel(context.tuning, self.notice.say)
        self.overlay, self.segments, self.summary = Overlay(self.replay), SegmentList(), label(style="muted")
        self.errors = ErrorTable()
        kinds = ("All kinds", ""), *((f"{kind.noun.capitalize()}s", kind.value) for kind in Kind)
        self.kinds = chooser(kinds, self._filter, "Kind of segment")
        self.log_name = QLineEdit(placeholderText="Log name", clearButtonEnabled=True)
        self.log_name.setAccessibleName("Part of a log's name")
        self.view = self.overlay.view
        self._clear, self._fit = button("Clear", self.clear), button("Fit…", self.choose_free, primary=True)
        self._report = button("Save report…", self.save_report)
        self._adapt = button(f"{ADAPT}…", self.adapt)
        self.verdicts = VerdictBoard(self._adapt)
        play = button("Play with these", self.play, "Play with the sliders' values, on the table of these logs")
        adding = button("Add logs…", self.choose_logs), button("Import CSV…", self.choose_trace)
        tools = framed(row(*adding, self._clear, None, self._fit, self._report, play, margin=6), "bar")
        filters = row(self.kinds, self.log_name)
        foot = row(button("Worst first", self.segments.worst_first), button("Add…", self.add_segment))
        side = framed(column(self.errors, filters, self.segments, self.summary, foot, margin=8), "panel")
        side.setFixedWidth(272)
        sample = button("Try the simulated sample game", self.open_sample, primary=True)
        empty = empty_state("No recordings yet", _ADVICE, sample)
        self.pages = stacked(empty, framed(column(self.verdicts, row(side, self.overlay, spacing=0), spacing=0)))
        self.setLayout(row(column(tools, self.notice, self.jobs, self.pages, spacing=0), self.panel, spacing=0))
        self._timer = timer(self, 60, self._poll)
        self._tuning.on_change.append(self._tuned)
        self.segments.chosen.connect(self._choose)
        for plot in self.overlay.kick_plots:
            plot.picked.connect(self._pick_kick)
        self.segments.ticked.connect(self._tick)
        self.log_name.textChanged.connect(lambda _: self._filter())
        self.overlay.tabs.currentChanged.connect(lambda _: self.overlay.show_page(self.session))
        self.jobs.busy_changed.connect(lambda _: self._show_state())
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._tuned()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self.session.rest()

    def shut_down(self) -> None:
        self._timer.stop()
        self.jobs.shut_down()
        self.session.rest()
        self.overlay.release()
        super().shut_down()

    def _tuned(self) -> None:
        if self.isVisible() and self.session.params is not self._tuning.params:
            self.session.outdate(self._tuning.params)
            self._choose(self.overlay.case)
            self.overlay.show_page(self.session)
            self._show_state()

    def _choose(self, case: Case | None) -> None:
        if case:
            self.session.hurry(case)
        self.overlay.show_case(self.session, case)

    def _pick_kick(self, source: int, moment: float) -> None:
        if case := self.session.kick_at(source, moment):
            self.segments.setCurrentItem(self.segments.rows[case])

    def replay(self) -> None:
        if case := self.overlay.case:
            segment = case.segment
            time = segment.start if segment.moment == math.inf else segment.moment
            self._context.shell.open_moment(self.session.paths[case.source], time)

    def _tick(self, case: Case, ticked: bool) -> None:
        self.session.exclude(case, not ticked)
        self.overlay.show_page(self.session)

    def _filter(self) -> None:
        self.segments.show_only(self.kinds.currentData(), self.log_name.text().strip())

    def _poll(self) -> None:
        if not self.jobs.busy and (news := self.session.poll()) is not None:
            self.segments.show_errors(self.session, news)
            if self.overlay.case in news:
                self._choose(self.overlay.case)
            self._show_state()
        self.summary.setText(self.session.summary)

    def _show_state(self) -> None:
        session, busy = self.session, self.jobs.busy
        self.pages.setCurrentIndex(bool(session.paths))
        for control in (self._clear, self._fit):
            control.setEnabled(bool(session.paths) and not busy)
        for control in (self._report, self._adapt):
            control.setEnabled(self.fitted is not None and not busy)
        self.errors.show_scores(session.score)
        self._show_verdicts()
        self.summary.setText(session.summary)

    def _show_verdicts(self) -> None:
        scores, held_out = self.session.judged(self.fitted)
        if scores is not self._judged:
            self._judged = scores
            self.verdicts.show_verdicts(
                Verdicts.of(scores, self.session.dataset.has_rods) if scores else None, held_out
            )
            if scores:
                self.overlay.show_kicks(scores.of(Kind.KICK))

    def choose_logs(self) -> None:
        self.open(files_to_open(self, "Add logs", "Match logs (*.h5 *.hdf5)", self._library))

    def open_sample(self) -> None:
        with reporting(self.notice.say):
            self.open([sample_log(self._library)])

    def open(self, paths: Sequence[Path], account: str = "") -> None:
        new, copies = self.session.new_among(paths)
        if copies:
            self.notice.say(copies)
            account = f"{account} {copies}".strip()
        if new:
            self.jobs.run("Finding segments", partial(read_dataset, new), partial(self._add, new, account))

    def _add(self, paths: Sequence[Path], account: str, dataset: Dataset) -> None:
        with reporting(self.notice.say):
            self.session.add(paths, dataset)
            self._list(most_telling(dataset))
            if remarks := self.session.remarks(dataset, account):
                self.notice.say(remarks)

    def _list(self, current: Case | None) -> None:
        self.segments.load(self.session)
        self._filter()
        self._show_state()
        self.overlay.show_page(self.session)
        if current:
            self.segments.setCurrentItem(self.segments.rows[current])

    def clear(self) -> None:
        self.session.rest()
        self.session, self.overlay.case = CalibrationSession(self._tuning.params, self.notice.say), None
        self.verdicts.clear()
        self.overlay.show_kicks(Score())
        self._list(None)

    def choose_trace(self) -> None:
        if paths := files_to_open(self, "Import tracks", "Tracks (*.csv *.tsv *.txt)"):
            self.import_trace(*paths)

    def import_trace(self, path: Path, *more: Path) -> None:
        """The first is previewed, and what is said of it holds for all."""
        with reporting(self.notice.say):
            dialog = ImportDialog(self, Sheet(path), len(more))
            dialog.accepted.connect(lambda: self._import([path, *more], dialog.options))
            dialog.open()

    def _import(self, paths: Sequence[Path], options: CsvOptions) -> None:
        self.jobs.run("Importing", partial(import_alike, paths, options, self._library), self._take_import)

    def _take_import(self, imported: ImportedFiles) -> None:
        if imported.logs:
            self.open(imported.logs, without_flags(imported.account))
        else:
            self.notice.say(without_flags(imported.account))

    def add_segment(self) -> None:
        shown = self.overlay.case
        dialog = AddDialog(self, self.session.paths, shown.source if shown else 0, shown.segment.end if shown else 0.0)
        dialog.accepted.connect(lambda: self._add_case(dialog.case))
        dialog.open()

    def _add_case(self, case: Case | None) -> None:
        self.session.add_cases([case] if case else [])
        self._list(case)

    def choose_free(self) -> None:
        dialog = FitDialog(self, self.free)
        dialog.accepted.connect(lambda: self.fit(dialog.free))
        dialog.open()

    def fit(self, free: list[str]) -> None:
        self.free = free
        self.jobs.run("Fitting", self.session.fit_job(self._tuning.params, free), self._take_fit)

    def _take_fit(self, fit: Fit) -> None:
        self.fitted = fit
        self._tuning.replace(fit.params, "Fitted", saved=False, provenance=provenance(fit))
        self.overlay.show_fit(fit)
        self._show_state()

    def play(self) -> None:
        self._context.shell.show_play()
        if self.session.paths and (table := self.session.dataset.table).has_rods:
            self._context.shell.play_on(table)

    def adapt(self) -> None:
        self.session.rest()
        offer_to_adapt(self, self.fitted, self.jobs, self.notice)

    def save_report(self) -> None:
        if self.fitted is None:
            self.notice.say("There is no fit to report on yet. Press Fit first.")
        elif path := file_to_save(self, "Save report", Path.home() / "calibration", _REPORT_KINDS):
            self.jobs.save("Writing the report", partial(write_report, self.fitted, path), path, self.session.paths)
