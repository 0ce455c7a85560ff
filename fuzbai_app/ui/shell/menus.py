"""The window's menus."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from fuzbai_app import __version__
from fuzbai_app.controllers.viewpoint import VIEWS
from fuzbai_app.runtime.wording import shortened
from fuzbai_app.ui.devices.keys import FULL_SCREEN_KEYS
from fuzbai_app.ui.widgets.basic import action

if TYPE_CHECKING:
    from fuzbai_app.ui.shell.window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._controls = action(window, "&Controls…", window.edit_controls)
        self._controls.setShortcuts([QKeySequence("Ctrl+K"), QKeySequence("F1")])
        window.menuBar().setNativeMenuBar(False)  # the screens' tabs stand in it
        for title, fill in (("&File", self._file), ("&Game", self._game), ("&View", self._view), ("&Help", self._help)):
            menu = window.menuBar().addMenu(title)
            fill(menu)
            window.addActions(menu.actions())  # so that shortcuts work in full screen too

    def _file(self, menu: QMenu) -> None:
        w = self._window
        menu.addAction(action(w, "&Open logs…", w.choose_logs, "Ctrl+O"))
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        menu.addAction(action(w, "Open the &sample game", lambda: w.review().library.open_sample()))
        menu.addAction(action(w, "&Import CSV…", lambda: w.calibrate().choose_trace(), "Ctrl+I"))
        menu.addAction(action(w, "Import vi&deo…", lambda: w.review().choose_video(), "Ctrl+Shift+I"))
        menu.addSeparator()
        menu.addAction(action(w, "Save r&eport…", w.save_report, "Ctrl+E"))
        menu.addAction(action(w, "Export &clip…", lambda: w.review().save_export(".mp4")))
        menu.addAction(action(w, "Export CS&V…", lambda: w.review().save_export(".csv")))
        menu.addSeparator()
        menu.addAction(action(w, "&Quit", w.close, "Ctrl+Q"))

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in map(Path, self._window.settings.recent):
            opened = partial(self._window.open_logs, [path])
            self._recent.addAction(action(self._recent, shortened(path.name, 80).replace("&", "&&"), opened))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _game(self, menu: QMenu) -> None:
        w = self._window
        menu.addAction(action(w, "Start or &pause", lambda: w.playing().flow.toggle(), "Ctrl+P"))
        menu.addAction(action(w, "&Restart", lambda: w.playing().flow.restart(), "Ctrl+R"))
        menu.addAction(action(w, "&End game", lambda: w.playing().flow.end_game(), "Ctrl+N"))
        menu.addAction(action(w, "&Serve again", lambda: w.playing().flow.serve_again(), "Ctrl+B"))
        menu.addAction(
            action(w, "Cross or clear the &light curtain", lambda: w.playing().flow.cross_curtain(), "Ctrl+L")
        )
        menu.addSeparator()
        menu.addAction(action(w, "P&arameters", lambda: w.playing().toggle_sliders(), "Ctrl+T"))
        menu.addAction(self._controls)
        self.mute, self.record = self._setting("&Mute", "muted", "Ctrl+M"), self._setting("Rec&ord games", "record")
        menu.addActions([self.mute, self.record])

    def _setting(self, text: str, name: str, keys: str = "") -> QAction:
        w = self._window
        switch = action(w, text, w.save_settings, keys)
        switch.setCheckable(True)
        switch.setChecked(getattr(w.settings, name))
        switch.toggled.connect(partial(setattr, w.settings, name))
        return switch

    def _view(self, menu: QMenu) -> None:
        w = self._window
        for index in range(w.tabs.count()):
            menu.addAction(action(w, w.tabs.tabText(index), partial(w.open_tab, index), f"Ctrl+{index + 1}"))
        menu.addSeparator()
        for key, (view, text) in enumerate(VIEWS.items(), 2):
            menu.addAction(action(w, f"&{text} view", partial(w.set_view, view), f"F{key}"))
        menu.addSeparator()
        menu.addAction(action(w, "&Spectators…", w.show_spectators, "Ctrl+Shift+S"))
        menu.addAction(action(w, "&Full screen", w.toggle_full_screen, FULL_SCREEN_KEYS))

    def _help(self, menu: QMenu) -> None:
        w = self._window
        about = f"FuzbAI {__version__}\n\nThe digital twin of the University of Ljubljana's robot table-football table."
        menu.addAction(action(w, "Take the &lesson", w.take_lesson))
        menu.addAction(self._controls)
        menu.addAction(action(w, "&About FuzbAI", partial(QMessageBox.about, w, "About FuzbAI", about)))
