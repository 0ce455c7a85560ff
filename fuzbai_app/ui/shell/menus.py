"""The window's menus."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from fuzbai_app import __version__
from fuzbai_app.controllers.viewpoint import VIEWS
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.widgets.basic import MenuEntry, action, fill_menu
from fuzbai_app.ui.widgets.keys import FULL_SCREEN_KEYS

if TYPE_CHECKING:
    from fuzbai_app.ui.shell.window import MainWindow

_ABOUT = f"FuzbAI {__version__}\n\nThe digital twin of the University of Ljubljana's robot table-football table."


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._controls = action(window, "&Controls…", window.edit_controls)
        self._controls.setShortcuts([QKeySequence("Ctrl+K"), QKeySequence("F1")])
        self.mute, self.record = self._setting("&Mute", "muted", "Ctrl+M"), self._setting("Rec&ord games", "record")
        self._recent = QMenu("Open &recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        window.menuBar().setNativeMenuBar(False)  # the screens' tabs stand in it
        for title, entries in self._entries(window).items():
            menu = window.menuBar().addMenu(title)
            fill_menu(menu, *entries)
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
                *((w.tabs.tabText(n), partial(w.open_tab, n), f"Ctrl+{n + 1}") for n in range(w.tabs.count())),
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
        switch = action(self._window, text, self._window.save_settings, keys)
        switch.setCheckable(True)
        switch.setChecked(getattr(self._window.settings, name))
        switch.toggled.connect(partial(setattr, self._window.settings, name))
        return switch
