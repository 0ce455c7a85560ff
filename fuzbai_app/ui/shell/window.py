"""The one window. It holds the screens, each built when it is first wanted, and leads from one to another."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QTabBar

from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.controllers.home import HomeFlow
from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.old_settings import migrate
from fuzbai_app.controllers.play.activity import Activity
from fuzbai_app.controllers.play.fixture import Fixture, FixtureGame
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.controllers.tuning import Tuning, set_path
from fuzbai_app.controllers.viewpoint import View
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.kinds import VIDEO_SUFFIXES
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.ui.devices.dialog import ControlsDialog
from fuzbai_app.ui.devices.sound import Speaker
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.home.screen import HomeScreen
from fuzbai_app.ui.screens.play.screen import PlayScreen
from fuzbai_app.ui.shell.menus import Menus, lab_tools
from fuzbai_app.ui.shell.navigation import Navigator
from fuzbai_app.ui.widgets.basic import button, framed, row, stacked, timer
from fuzbai_app.ui.widgets.dialogs import files_to_open
from fuzbai_app.ui.widgets.notices import ask

if TYPE_CHECKING:
    from fuzbai_app.controllers.spectator_sources import WindowSources
    from fuzbai_app.ui.screens.calibrate.screen import CalibrateScreen
    from fuzbai_app.ui.screens.competition.screen import CompetitionScreen
    from fuzbai_app.ui.screens.live.screen import LiveScreen
    from fuzbai_app.ui.screens.review.screen import ReviewScreen
    from fuzbai_app.ui.shell.spectators import Spectators

# Each screen's title, by the folder that holds it.
_SCREENS = {
    "home": "Home",
    "play": "Play",
    "review": "Review",
    "calibrate": "Calibrate",
    "live": "Live table",
    "competition": "Competition",
    "drills": "Training",
}
_WATCHED = "play", "live", "competition"  # the screens that spectators can follow
_TITLE_BAR = 40  # pixels, which a small screen must also have room for
_MOST_RECENT = 8


class MainWindow(QMainWindow):
    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self._spectators: Spectators | None = None
        self._watched = "play"
        self.spectators_button = button("Spectators", self.show_spectators, "Let the room watch from a browser")
        if launch.watch:  # first, so that a taken port leaves nothing to put away
            self.spectators().start(*launch.watch)
        self.setWindowTitle("FuzbAI")
        self.setAcceptDrops(True)
        self.settings, damage = Settings.load()
        self.speaker = Speaker()
        self._unsaved = ""
        self._quitting = self._closed = False
        self._saver = timer(self, 500, self._save, once=True)
        self.context = AppContext(self.settings, Bindings(self.settings), Tuning(launch.params), self, launch.record)
        migrate(self.settings, self.context.profiles)
        self.play = PlayScreen(self.context, launch)
        self.home = HomeScreen(self.context, HomeFlow(self.play.flow), lab_tools(self))
        self._screens: dict[str, Screen] = {"home": self.home, "play": self.play}
        self._stack = stacked(self.play, self.home)  # a game that starts at once would pause if it were hidden
        self.setCentralWidget(self._stack)
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        for title in _SCREENS.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self.open_tab)
        self.tabs.tabBarClicked.connect(self.open_tab)  # also the one that is open
        self.menus = Menus(self)
        self.spectators_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Space is for kicking; the menu has it too
        self.spectators_button.setStyleSheet("padding: 3px 6px; margin-right: 6px; min-width: 104px")
        self._corner = framed(row(self.tabs, self.spectators_button))
        self.menuBar().setCornerWidget(self._corner)
        self.navigator = Navigator(self, self.context.gamepads, lambda: self.current)
        self.navigator.home_asked.connect(self.go_home)
        self.navigator.pads_changed.connect(lambda: self.current.show_pads())
        self.play.rearranged.connect(self._show_menu_bar)

        self.resize(self.screen().availableSize().boundedTo(QSize(*self.settings.size)))
        if self.settings.maximised or self.height() + _TITLE_BAR > self.screen().availableSize().height():
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._go("home" if launch.home else "play")
        if damage:
            (self.home if launch.home else self.play).notice.say(damage)
        if launch.review is not None:
            self.open_logs(launch.review)

    def _go(self, name: str) -> Screen:
        if name not in self._screens:
            self.setCursor(Qt.CursorShape.WaitCursor)
            home = import_module(f"fuzbai_app.ui.screens.{name}.screen")
            self._screens[name] = getattr(home, f"{name.title()}Screen")(self.context)
            self.unsetCursor()
            self._stack.addWidget(self._screens[name])
        screen = self._screens[name]
        if name in _WATCHED:
            self._watched = name
        if screen.view:
            screen.view.set_quality(self.settings.quality)
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(_SCREENS).index(name))
        self._show_menu_bar()
        self._stack.setCurrentWidget(screen)
        return screen

    def _show_menu_bar(self) -> None:
        """Its shortcuts work without it."""
        self.menuBar().setVisible(self.current.wants_menu_bar)

    def go_home(self) -> None:
        self._go("home")
        self.home.show_main()

    def show_ladder(self) -> None:
        self._go("home")
        self.home.show_ladder()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat() and not self.current.go_back():
            self.go_home()

    def open_tab(self, index: int) -> None:
        screen = self._go(list(_SCREENS)[index]) if index >= 0 else None
        if screen is self.play:
            self.play.flow.back_to_games()
        elif screen is self.home:
            self.home.show_main()

    @property
    def current(self) -> Screen:
        return self._screens.get(list(_SCREENS)[self.tabs.currentIndex()], self.home)  # a tab's screen is built late

    def playing(self) -> PlayScreen:
        self._go("play")
        return self.play

    def review(self) -> "ReviewScreen":
        return cast("ReviewScreen", self._go("review"))

    def show_play(self) -> None:
        self.playing().view.setFocus()

    def set_up_agents(self) -> None:
        self.playing().flow.back_to_games()
        self.play.show_settings()

    def play_on(self, table: Table) -> None:
        self.playing().flow.prefer_table(table)

    def chosen_table(self) -> Table:
        return self.play.flow.lineup.table

    def show_drills(self) -> None:
        self._go("drills")

    def play_activity(self, activity: Activity, start: bool = False) -> None:
        self.playing().flow.play(activity, start)
        self.play.view.setFocus()

    def take_lesson(self, step: int = 0) -> None:
        self.play_activity(self.play.flow.lesson(step))

    def calibrate(self) -> "CalibrateScreen":
        return cast("CalibrateScreen", self._go("calibrate"))

    def save_report(self) -> None:
        """Of whatever the screen shows."""
        getattr(self.current, "save_report", lambda: self.review().save_report())()

    def competition(self) -> "CompetitionScreen":
        return cast("CompetitionScreen", self._go("competition"))

    def show_competition(self) -> None:
        self.competition()

    def follow_fixture(self, fixture: Fixture) -> None:
        self.live().follow(fixture)

    def live(self) -> "LiveScreen":
        return cast("LiveScreen", self._go("live"))

    def spectators(self) -> "Spectators":
        if self._spectators is None:
            from fuzbai_app.ui.shell.spectators import Spectators

            self._spectators = Spectators(self, self._sources)
            self._spectators.changed.connect(self._count_spectators)
            self._spectators.failed.connect(lambda text: self.play.notice.say(text))
        return self._spectators

    def show_spectators(self) -> None:
        from fuzbai_app.ui.shell.spectators import SpectatorsDialog

        dialog = self.findChild(SpectatorsDialog) or SpectatorsDialog(self, self.spectators())
        dialog.show()  # not modal, or it would block a live table's Stop button
        dialog.activateWindow()

    def _count_spectators(self) -> None:
        page = self.spectators().page
        self.spectators_button.setText(f"● {page.viewers} watching" if page else "Spectators")

    def _sources(self) -> "WindowSources":
        from fuzbai_app.controllers.spectator_sources import WindowSources

        live, competition = (getattr(self._screens.get(name), "session", None) for name in ("live", "competition"))
        plays_fixture = isinstance(self.play.flow.activity, FixtureGame)
        return WindowSources(self._watched, self.play.session, plays_fixture, live, competition)

    def open_logs(self, paths: Sequence[Path]) -> None:
        self.review().open(paths)

    def open_moment(self, log: Path, time: float) -> None:
        self.review().open([log], time)

    def back_to_review(self) -> None:
        self.review()

    def next_opponent(self) -> None:
        self.play_activity(self.play.flow.ladder_game(self.home.flow.next_rung))

    def show_player(self, name: str) -> None:
        self.review().show_player(name)

    def choose_logs(self) -> None:
        recent = Path(self.settings.recent[0]).parent if self.settings.recent else None
        if paths := files_to_open(self, "Open logs", "Match logs (*.h5 *.hdf5)", recent):
            self.open_logs(paths)

    def remember(self, log: Path) -> None:
        self.settings.recent = list(dict.fromkeys([str(log.absolute()), *self.settings.recent]))[:_MOST_RECENT]
        self.save_settings()

    def ask(self, question: str, yes: str, no: str, then: Callable[[], object]) -> None:
        ask(self, question, yes, no, then)

    def has_gamepad(self) -> bool:
        return bool(self.context.gamepads.names())

    def names_changed(self) -> None:
        self.play.flow.follow_names()

    def sound(self, name: str, loudness: float) -> None:
        if not self.settings.muted:
            self.speaker.play(name, loudness)

    def set_view(self, view: View) -> None:
        if self.current.view:
            self.current.view.set_view(view)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def edit_controls(self) -> None:
        dialog = ControlsDialog(self, self.context.bindings)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(self.save_settings)
        dialog.finished.connect(lambda: self.play.show_state())
        dialog.open()

    def save_settings(self) -> None:
        self._saver.start()

    def _save(self) -> None:
        try:
            self.settings.save()
        except FuzbaiError as error:
            if str(error) != self._unsaved:
                self._unsaved = str(error)
                self.play.notice.say(f"Settings won't be remembered. {error}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        suffix = paths[0].suffix.lower() if paths else ""
        if suffix in (".csv", ".tsv", ".txt"):
            self.calibrate().import_trace(*paths)
        elif suffix in VIDEO_SUFFIXES:
            self.review().import_video(paths[0])
        elif suffix == ".toml":
            self.calibrate().panel.load(paths[0])
        elif suffix == ".sqlite" or (paths and paths[0].is_dir()):
            self.competition().open(paths[0])
        elif suffix == ".py":
            self.playing().flow.choose_player(Team.RED, str(paths[0]))
        elif self.current is self._screens.get("calibrate"):
            self.calibrate().open(paths)
        else:
            self.open_logs(paths)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and self.centralWidget():
            self.play.arrange()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._quitting or self._closed):
            self.play.flow.unless_kept(self._quit, "Abandon it and quit")
        if self._quitting:
            self.shut_down()
        event.setAccepted(self._closed)

    def _quit(self) -> None:
        self._quitting = True
        self.close()

    def shut_down(self) -> None:
        """Without asking."""
        if self._closed:
            return
        self._closed = True
        self.settings.maximised = self.isMaximized()
        if self.windowState() == Qt.WindowState.WindowNoState:
            self.settings.size = self.width(), self.height()
        self.hide()  # a screen may take seconds to finish a file
        if self._spectators:
            self._spectators.stop()
        for screen in reversed(self._screens.values()):
            screen.shut_down()
        if self.context.tuning.unsaved:
            with suppress(FuzbaiError):
                self.context.tuning.save(set_path("Last unsaved"), "Last unsaved")
        self.navigator.stop()
        self._saver.stop()
        self._save()
        self.context.gamepads.close()
        self.speaker.close()
