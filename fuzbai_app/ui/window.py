"""The one window: its menus, and the screens that it holds."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox

from fuzbai_app import __version__
from fuzbai_app.errors import FuzbaiError
from fuzbai_app.ui.controls.bindings import Bindings
from fuzbai_app.ui.controls.dialog import ControlsDialog
from fuzbai_app.ui.controls.gamepads import Gamepads
from fuzbai_app.ui.launch import Launch
from fuzbai_app.ui.play.screen import PlayScreen
from fuzbai_app.ui.screen import Desk
from fuzbai_app.ui.settings import Settings
from fuzbai_app.ui.sound import Speaker
from fuzbai_app.ui.view.viewpoint import VIEWS, View
from fuzbai_app.ui.widgets import action


class MainWindow(QMainWindow):
    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.setWindowTitle("FuzbAI")
        self.settings, damage = Settings.load()
        self.speaker = Speaker()
        self._unsaved = ""
        self._closed = False
        self.desk = Desk(self.settings, Bindings(self.settings), Gamepads(), self._sound, self._save_soon)
        self._saver = QTimer(self, singleShot=True, interval=500)
        self._saver.timeout.connect(self._save)
        self.play = PlayScreen(self.desk, launch)
        self.setCentralWidget(self.play)
        self._build_menus()
        self.play.view.view_changed.connect(self._view_changed)
        self.play.view.set_view(self.settings.view)
        self.play.view.setFocus()
        self.resize(self.screen().availableSize().boundedTo(QSize(*self.settings.size)))
        if self.settings.maximised:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if damage:
            self.play.notice.say(damage)

    def _build_menus(self) -> None:
        bar, play = self.menuBar(), self.play
        file = bar.addMenu("&File")
        file.addAction(action(self, "&Quit", self.close, "Ctrl+Q"))
        game = bar.addMenu("&Game")
        game.addAction(action(self, "Start or &pause", play.toggle, "Ctrl+P"))
        game.addAction(action(self, "&Restart", play.restart, "Ctrl+R"))
        game.addAction(action(self, "&End game", play.new_game, "Ctrl+N"))
        game.addAction(action(self, "&Serve again", play.serve_again, "Ctrl+B"))
        game.addSeparator()
        game.addAction(action(self, "&Controls…", self.edit_controls, "Ctrl+K"))
        self.mute = action(self, "&Mute", self._toggle_mute, "Ctrl+M")
        self.mute.setCheckable(True)
        self.mute.setChecked(self.settings.muted)
        game.addAction(self.mute)
        view, group = bar.addMenu("&View"), QActionGroup(self)
        self.views = {}
        for n, (name, text) in enumerate(VIEWS.items()):
            self.views[name] = group.addAction(
                action(self, f"&{text} view", partial(self._set_view, name), f"F{n + 2}")
            )
            self.views[name].setCheckable(True)
        view.addActions(group.actions())
        view.addSeparator()
        view.addAction(action(self, "&Full screen", self._toggle_full_screen, "F11"))
        about = bar.addMenu("&Help")
        about.addAction(action(self, "&Controls…", self.edit_controls, "F1"))
        about.addAction(action(self, "&About FuzbAI", self._about))
        # Shortcuts must work in full screen too, where the menu bar is hidden.
        for menu in (file, game, view, about):
            self.addActions(menu.actions())

    def edit_controls(self) -> None:
        dialog = ControlsDialog(self, self.desk.bindings)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(self._save_soon)
        dialog.finished.connect(lambda: self.play.show_state(anew=True))
        dialog.open()

    def _about(self) -> None:
        text = f"FuzbAI {__version__}\n\nThe digital twin of the University of Ljubljana's robot table-football table."
        QMessageBox.about(self, "About FuzbAI", text)

    def _set_view(self, view: View) -> None:
        self.play.view.set_view(view)

    def _view_changed(self) -> None:
        self.settings.view = self.play.view.viewpoint.view
        self.views[self.settings.view].setChecked(True)

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _toggle_mute(self) -> None:
        self.settings.muted = self.mute.isChecked()
        self._save_soon()

    def _sound(self, name: str, loudness: float) -> None:
        if not self.settings.muted:
            self.speaker.play(name, loudness)

    def _save_soon(self) -> None:
        self._saver.start()

    def _save(self) -> None:
        try:
            self.settings.save()
        except FuzbaiError as error:
            if str(error) != self._unsaved:
                self._unsaved = str(error)
                self.play.notice.say(f"Settings won't be remembered. {error}")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and self.centralWidget():
            self.menuBar().setVisible(not self.isFullScreen())
            self.play.set_full_screen(self.isFullScreen())
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.shut_down()
        super().closeEvent(event)

    def shut_down(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._saver.stop()
        self.settings.maximised = self.isMaximized()
        if self.windowState() == Qt.WindowState.WindowNoState:
            self.settings.size = self.width(), self.height()
        self._save()
        self.play.shut_down()
        self.desk.gamepads.close()
        self.speaker.close()
