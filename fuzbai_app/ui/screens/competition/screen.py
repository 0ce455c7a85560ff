"""The Competition screen."""

import time
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from fuzbai_app.competition import store
from fuzbai_app.competition.model import Competition, CompetitionGame, Format
from fuzbai_app.competition.scheduler_process import SetPaused
from fuzbai_app.controllers.competition import CompetitionSession, create_competition, create_sample
from fuzbai_app.controllers.export import export_competition
from fuzbai_app.controllers.play.fixture import FixtureGame
from fuzbai_app.network.rest.ports import LOOPBACK
from fuzbai_app.present.drawing.competition_boards import BracketBoard, TablesBoard
from fuzbai_app.runtime.errors import FuzbaiError, reporting
from fuzbai_app.runtime.folders import data_folder
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.competition.audience import Audience
from fuzbai_app.ui.screens.competition.dialogs import NewDialog
from fuzbai_app.ui.screens.competition.pages import GamesPage, ListPage, StandingsPage, TeamsPage
from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, row, stacked, tabbed, timer
from fuzbai_app.ui.widgets.dialogs import file_to_open, file_to_save
from fuzbai_app.ui.widgets.jobs import JobStrip
from fuzbai_app.ui.widgets.notices import Notice, confirm, empty_state

_ADVICE = "Register teams, let their agents qualify against each other, and run the knock-out of agents against people."
_LIST_EVERY = 0.4  # s
_EXPORTS = {".html": "Report as a web page", ".pdf": "Report as PDF", ".csv": "Standings as CSV"}


class CompetitionScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._home = context, data_folder() / "competitions"
        self.session: CompetitionSession | None = None
        self._drawn: Competition | None = None
        self._listed = 0.0
        self.notice = Notice()
        self.jobs, self.audience = JobStrip(self.notice), Audience(self)
        self.tables, self.bracket, self._title = TablesBoard(), BracketBoard(), label(shrinks=True)
        self.tables.setFixedWidth(330)
        say = self.notice.say
        self.teams, self.games, self.standings = TeamsPage(say), GamesPage(say, context.shell), StandingsPage(say)
        ways_to_start = ("Play here", self.play_here), ("Follow live", self.follow_live)
        self.knock_out = GamesPage(say, context.shell, self.bracket, *ways_to_start)
        self._pages: list[ListPage] = [self.teams, self.games, self.standings, self.knock_out]
        self.tabs = tabbed(dict(zip(("Teams", "Qualification", "Standings", "Knock-out"), self._pages, strict=True)))
        self.start = button("Start", self.toggle, "Play the qualification, or pause all of it", primary=True)
        self.real_time = QCheckBox("Real time")
        self.real_time.setToolTip("Play the next games at a pace that a room can follow, and not at full speed")
        self.real_time.toggled.connect(self._set_pace)
        audience = button("Audience", self.show_audience, "Show the games in full screen, until Esc")
        self._open_only = [self.real_time, self.start, audience, button("Save report…", self.save_report)]
        files = button("New…", self.ask_new), button("Open…", self.ask_open)
        tools = row(*files, Stretched(self._title), *self._open_only, margin=6)
        new = button("New competition…", self.ask_new, primary=True)
        sample = button("Try one with the built-in agents", self.open_sample)
        empty = empty_state("No competition is open", _ADVICE, new, sample)
        self.stack = stacked(empty, framed(row(self.tabs, self.tables, spacing=0)))
        self.setLayout(column(framed(tools, "bar"), self.notice, self.jobs, self.stack, spacing=0))
        self._timer = timer(self, 40, self.refresh)
        self.tabs.currentChanged.connect(lambda _: self._list())
        self._set_session(None)
        if context.settings.competition and (Path(context.settings.competition) / store.FILE).exists():
            self.open(Path(context.settings.competition))

    def shut_down(self) -> None:
        self.jobs.shut_down()
        self.audience.close()
        self._set_session(None)

    def _set_session(self, session: CompetitionSession | None) -> None:
        if self.session:
            self.session.close()
        self.session, self._drawn = session, None
        self.stack.setCurrentIndex(session is not None)
        self._timer.stop()
        for control in self._open_only:
            control.setEnabled(session is not None)
        if session:
            for page in self._pages:
                page.session = session
            self._set_pace()
            self._timer.start()
            self.refresh()

    def _set_pace(self) -> None:
        if self.session:
            self.session.set_real_time(self.real_time.isChecked())

    def open(self, folder: Path) -> None:
        playing = self.session and self.session.status.running
        if playing and not confirm(self, "Stop the running games? They will be played again.", "Stop"):
            return
        with reporting(self.notice.say):
            store.Store(folder).close()  # a bad folder mustn't close the good one
            self._set_session(None)
            self.notice.hide()
            self._set_session(session := CompetitionSession(folder, LOOPBACK, self.teams.host_names.names))
            self._context.settings.competition = str(session.store.folder)
            self._context.shell.save_settings()

    def ask_open(self) -> None:
        if path := file_to_open(self, "Open a competition", f"Competitions ({store.FILE})", self._home):
            self.open(path)

    def ask_new(self) -> None:
        NewDialog(self, self._context.tuning.name, self.create_new).open()

    def create_new(self, name: str, scoring: int, table_count: int, seconds: float, goals: int) -> None:
        format_ = Format(scoring, table_count, seconds, goals)
        self.open(create_competition(self._home, name, format_, self._context.tuning.params))
        self.tabs.setCurrentWidget(self.teams)

    def open_sample(self) -> None:
        with reporting(self.notice.say):
            self.open(create_sample(self._home))

    def toggle(self) -> None:
        if self.session:
            self.session.send(SetPaused(self.session.status.going))
            self.tabs.setCurrentWidget(self.games)

    def show_audience(self) -> None:
        self.audience.present(self)

    def refresh(self) -> None:
        if (session := self.session) is None:
            return
        try:
            competition = session.read()
        except FuzbaiError as error:
            self._set_session(None)
            self.notice.say(str(error))
            return
        for problem in session.poll():
            self.notice.say(problem)
        if competition is not self._drawn or time.monotonic() - self._listed > _LIST_EVERY:
            self._show_competition(session, competition)
        shown = session.shown_tables()
        self.tables.show_tables(shown)
        self.audience.show_tables(shown)

    def _show_competition(self, session: CompetitionSession, competition: Competition) -> None:
        if competition is not self._drawn:
            self.bracket.show_competition(competition)
            self.tables.show_competition(competition)
            self.audience.show_competition(session.store.folder.name, competition)
        self._drawn, games = competition, competition.qualification
        progress = f"{sum(game.settled for game in games)} of {len(games)} games played"
        advice = "add at least two teams, and then press Start"
        self._title.setText(f"  {session.store.folder.name}: {progress if games else advice}")
        self._title.setToolTip(f"<p style='white-space:pre'>{escape(str(session.store.folder))}</p>")
        self.start.setText("Pause" if session.status.going and not competition.qualified else "Start")
        self.start.setEnabled(bool(games) and not competition.qualified)
        self.tables.setVisible(not competition.qualified)
        self._list()

    def _list(self) -> None:
        self._listed = time.monotonic()
        if self.session and self.isVisible():
            self._pages[self.tabs.currentIndex()].refresh()

    def play_here(self, game: CompetitionGame) -> None:
        if self.session:
            self._context.shell.play_activity(FixtureGame(self.session.fixture(game, self._context.settings.scheme)))

    def follow_live(self, game: CompetitionGame) -> None:
        if self.session:
            self._context.shell.follow_fixture(self.session.fixture(game, self._context.settings.scheme))

    def save_report(self) -> None:
        if self.session is None:
            self.notice.say("Open a competition first.")
        elif path := file_to_save(self, "Save report", Path.home() / self.session.store.folder.name, _EXPORTS):
            kept = self.session.store
            self.jobs.save("Writing the report", partial(export_competition, kept.folder, path), path, kept.files())
