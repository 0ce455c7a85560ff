"""The window's menus."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from fuzbai_app import __version__
from fuzbai_app.controllers.viewpoint import VIEWS
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.screens.home.menu_pages import Entry
from fuzbai_app.ui.widgets.basic import MenuEntry, action, fill_menu
from fuzbai_app.ui.widgets.keys import FULL_SCREEN_KEYS

if TYPE_CHECKING:
    from fuzbai_app.ui.shell.window import MainWindow

_ABOUT = f"FuzbAI {__version__}\n\nThe digital twin of the University of Ljubljana's robot table-football table."


def lab_tools(w: "MainWindow") -> list[Entry]:
    """The home screen's page of them."""
    return [
        ("Calibrate", "Fit the simulator to logs of a real table", w.calibrate),
        ("Live table", "Watch, record or drive the real table", w.live),
        ("Competition", "Run a contest between students' agents", w.competition),
        ("Test an agent", "Seat an agent file, a remote agent or a built-in one", w.set_up_agents),
        ("Import a video", "Turn footage of a real game into a log", lambda: w.review().choose_video()),
        ("Import a CSV track", "Turn another tracker's output into a log", lambda: w.calibrate().choose_trace()),
        ("Parameters", "Move the simulator's sliders over a running game", lambda: w.playing().toggle_sliders()),
        ("Spectators", "Let the room watch from a browser", w.show_spectators),
    ]


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._switches: dict[str, QAction] = {}
        self._controls = action(window, "&Controls…", window.edit_controls)
        self._controls.setShortcuts([QKeySequence("Ctrl+K"), QKeySequence("F1")])
        self.mute, self.record = self._setting("&Mute", "muted", "Ctrl+M"), self._setting("Rec&ord games", "record")
        self._recent = QMenu("Open &recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        window.menuBar().setNativeMenuBar(False)  # the screens' tabs stand in it
        for title, entries in self._entries(window).items():
            menu = window.menuBar().addMenu(title)
            fill_menu(menu, *entries)
            menu.aboutToShow.connect(self._show_settings)
            window.addActions(menu.actions())  # so that shortcuts work in full screen too

    def _entries(self, w: "MainWindow") -> dict[str, list[MenuEntry]]:
        return {
            "&File": [
                ("&Open logs…", w.choose_logs, "Ctrl+O"),
                self._recent.menuAction(),
                ("Open the &sample game", lambda: w.review().library.open_sample()),
                ("&Import CSV…", lambda: w.calibrate().choose_trace(), "Ctrl+I"),
                ("Import vi&deo…", lambda: w.review().choose_video(), "Ctrl+Shift+I"),
                None,
                ("Save r&eport…", w.save_report, "Ctrl+E"),
                ("Export &clip…", lambda: w.review().save_export(".mp4")),
                ("Export CS&V…", lambda: w.review().save_export(".csv")),
                None,
                ("&Quit", w.close, "Ctrl+Q"),
            ],
            "&Game": [
                ("Start or &pause", lambda: w.playing().flow.toggle(), "Ctrl+P"),
                ("&Restart", lambda: w.playing().flow.restart(), "Ctrl+R"),
                ("&End game", lambda: w.playing().flow.end_game(), "Ctrl+N"),
                ("&Serve again", lambda: w.playing().flow.serve_again(), "Ctrl+B"),
                ("Cross or clear the &light curtain", lambda: w.playing().flow.cross_curtain(), "Ctrl+L"),
                None,
                ("P&arameters", lambda: w.playing().toggle_sliders(), "Ctrl+T"),
                self._controls,
                self.mute,
                self.record,
            ],
            "&View": [
                *((w.tabs.tabText(n), partial(w.open_tab, n), f"Ctrl+{n}") for n in range(w.tabs.count())),
                None,
                *((f"&{VIEWS[view]} view", partial(w.set_view, view), f"F{n}") for n, view in enumerate(VIEWS, 2)),
                None,
                ("&Spectators…", w.show_spectators, "Ctrl+Shift+S"),
                ("&Full screen", w.toggle_full_screen, FULL_SCREEN_KEYS),
            ],
            "&Help": [
                ("Take the &lesson", w.take_lesson),
                self._controls,
                ("&About FuzbAI", partial(QMessageBox.about, w, "About FuzbAI", _ABOUT)),
            ],
        }

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in map(Path, self._window.settings.recent):
            text = shortened(path.name, 80).replace("&", "&&")
            fill_menu(self._recent, (text, partial(self._window.open_logs, [path])))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _setting(self, text: str, name: str, keys: str = "") -> QAction:
        """The Play screen may change the setting too, so the tick is only a copy of it."""
        window = self._window

        def toggle() -> None:
            setattr(window.settings, name, not getattr(window.settings, name))
            window.save_settings()
            window.play.show_state()

        switch = action(window, text, toggle, keys)
        switch.setCheckable(True)
        self._switches[name] = switch
        return switch

    def _show_settings(self) -> None:
        for name, switch in self._switches.items():
            switch.setChecked(getattr(self._window.settings, name))
