"""The window's page for spectators: what feeds it, and the dialog with its switch, address and QR code."""

import io
from collections.abc import Callable

import segno
from PySide6.QtCore import QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QSpinBox, QWidget

from fuzbai_app.controllers.spectator_sources import WindowSources
from fuzbai_app.network.rest.ports import EVERYWHERE, LOOPBACK
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.spectators.broadcast import Broadcast
from fuzbai_app.spectators.messages import MAX_VIEWERS
from fuzbai_app.ui.widgets.basic import button, chooser, column, label, row, timer

DEFAULT_PORT = 23300
_CODE_SIZE = 264  # pixels
_ABOUT = "A page for a projector, a stream or a phone. It shows the games, and viewers cannot change anything."
_LOCAL = "Only this computer can open the page. Tick this for phones."
_OPEN = (
    "Anyone on this network can watch. Phones must be on the same Wi-Fi, and the firewall must let the port through."
)
_STREAM_TIP = "Copy the address of the scoreboard alone, on a transparent background"
_NO_NETWORK = "This computer is on no network, so no phone can reach it."


class Spectators(QObject):
    changed = Signal()  # it was switched, or a viewer came or went
    failed = Signal(str)

    def __init__(self, parent: QObject, sources: Callable[[], WindowSources]) -> None:
        super().__init__(parent)
        self._sources = sources
        self.page: Broadcast | None = None
        self.host, self.port = LOOPBACK, DEFAULT_PORT  # as last asked for
        self._timer = timer(self, 18, self._feed, precise=True)

    def start(self, host: str, port: int) -> None:
        self.host, self.port = host, port
        self.stop()
        self.page = Broadcast(host, port, self.failed.emit)
        self.port = self.page.port
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        self._timer.stop()
        page, self.page = self.page, None
        if page:
            page.close(grace=0.0)  # a window that waits would disarm a live table
            self.changed.emit()

    def _feed(self) -> None:
        assert self.page is not None
        sources, viewers = self._sources(), self.page.viewers
        self.page.show(sources.tables(), sources.competition_view())
        if not self.page.process.alive:
            self.stop()
        elif self.page.viewers != viewers:
            self.changed.emit()


def _qr_code(text: str) -> QPixmap:
    code, png, picture = segno.make_qr(text), io.BytesIO(), QPixmap()
    code.save(png, kind="png", scale=_CODE_SIZE // int(code.symbol_size()[0]))  # whole pixels keep it sharp
    picture.loadFromData(png.getvalue())
    return picture


class SpectatorsDialog(QDialog):
    """Closing it leaves the page as it is."""

    def __init__(self, parent: QWidget, spectators: Spectators) -> None:
        super().__init__(parent)
        self.setWindowTitle("Spectators")
        self._spectators = spectators
        self.switch = QCheckBox("Serve the spectators' page")
        self.network = QCheckBox("Let phones and other computers in")
        self.network.setChecked(spectators.host != LOOPBACK)
        self.port = QSpinBox(minimum=1, maximum=65535, value=spectators.port)
        self.port.setKeyboardTracking(False)  # or each digit typed would open a port
        self.port.setAccessibleName("Port")
        self.addresses = chooser([], self._show_address, "This computer's addresses")
        self.code = label(style="muted", centred=True)
        self.address, self.viewers = label(style="title"), label(style="muted")
        self.code.setFixedSize(_CODE_SIZE, _CODE_SIZE)
        self.code.setAccessibleName("QR code of the address")
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reach, self.fault = label(style="muted", wrap=True), label(style="warning", wrap=True)
        self._links = [
            button("Open in browser", lambda: QDesktopServices.openUrl(QUrl(self.address.text()))),
            button("Copy", lambda: self._copy(""), "Copy the address"),
            button("Copy for a stream", lambda: self._copy("scoreboard"), _STREAM_TIP),
        ]
        controls = column(
            label(_ABOUT, wrap=True),
            row(self.switch, None, label("Port"), self.port),
            self.network,
            self.reach,
            self.fault,
            None,
            self.addresses,
            self.address,
            row(*self._links, None),
            spacing=8,
        )
        foot = row(self.viewers, None, button("Close", self.accept))
        self.setLayout(column(row(self.code, controls, spacing=18), foot, margin=16, spacing=12))
        self.setMinimumWidth(740)
        self.switch.clicked.connect(self._apply)
        self.network.clicked.connect(self._apply_if_on)
        self.port.valueChanged.connect(self._apply_if_on)
        spectators.changed.connect(self._show)
        spectators.failed.connect(self.fault.setText)
        self._show()

    def _apply_if_on(self) -> None:
        if self.switch.isChecked():
            self._apply()
        self._show()

    def _apply(self) -> None:
        self.fault.clear()
        host = self._spectators.host
        if self.network.isChecked() != (host != LOOPBACK):
            host = EVERYWHERE if self.network.isChecked() else LOOPBACK
        with reporting(self.fault.setText):
            if self.switch.isChecked():
                self._spectators.start(host, self.port.value())
            else:
                self._spectators.stop()
        self._show()

    def _show(self) -> None:
        page = self._spectators.page
        addresses = page.addresses if page else []
        self.switch.setChecked(page is not None)
        if addresses != [self.addresses.itemText(n) for n in range(self.addresses.count())]:
            self.addresses.clear()
            self.addresses.addItems(addresses)
        self.addresses.setVisible(len(addresses) > 1)
        self.viewers.setText(f"{page.viewers} watching, of at most {MAX_VIEWERS}" if page else "")
        for link in self._links:
            link.setEnabled(page is not None)
        if not self.network.isChecked():
            self.reach.setText(_LOCAL)
        else:
            self.reach.setText(_NO_NETWORK if addresses and f"//{LOOPBACK}:" in addresses[0] else _OPEN)
        self._show_address()

    def _show_address(self) -> None:
        self.address.setText(self.addresses.currentText())
        if self.address.text():
            self.code.setPixmap(_qr_code(self.address.text()))
        else:
            self.code.setText("The page is off")

    def _copy(self, route: str) -> None:
        QGuiApplication.clipboard().setText(self.address.text() + route)
