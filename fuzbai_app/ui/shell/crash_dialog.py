"""What the window does about an exception that nothing caught."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from fuzbai_app.runtime.crashes import log_crash
from fuzbai_app.ui.widgets.notices import message_box


class CrashReporter(QObject):
    """Each place is reported once, since a fault in a timer comes 60 times a second."""

    _caught = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._places = window, set[object]()
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)  # from any thread, and never mid-paint

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = kind, *((frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)[-1:])
        if place not in self._places:
            self._places.add(place)
            sys.__excepthook__(kind, error, trace)
            kept = f"The details are in {path}." if (path := log_crash(error)) else "The details could not be saved."
            summary = f"{kind.__name__}: {str(error)[:300]}\n\n{kept}"
            self._caught.emit(summary, "".join(traceback.format_exception(error)))

    def _show(self, text: str, details: str) -> None:
        text = f"Something unexpected went wrong. Recorded games are safe.\n\n{text}"
        box = message_box(self._window, text, QMessageBox.Icon.Critical)
        box.addButton(QMessageBox.StandardButton.Close)
        box.setDetailedText(details)
        box.open()
