"""The queue of uncertain moments: a loop of the video, a question, and a key for each answer."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from fuzbai_app.controllers.review.checking import CheckQueue
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.calls import video_of
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import Act, Stretched, button, column, framed, label, row, shortcuts, show_text, timer
from fuzbai_app.ui.widgets.video.log_picture import LogPicture

_MOST_CHOICES = 7
_KEYS = "Space pauses the loop, and the arrow keys step through it."
_CLICK = "If you see it where it has no ring, click it. It is tracked on from there when you are done."
_GOALS = "Red scores in the goal that is marked blue."


class CheckDialog(QDialog):
    """Every answer is saved at once, so there is nothing to cancel."""

    def __init__(self, parent: QWidget, queue: CheckQueue, file: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the uncertain moments")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.queue, self.playhead, self._ticked = queue, Playhead(), time.perf_counter()
        self.picture = LogPicture(queue.strokes)
        self._played = QProgressBar(textVisible=False)
        self._played.setFixedHeight(6)
        self.question, self.detail = label(style="title", wrap=True), label(wrap=True)
        self.status, self.said, self._hint = (label(style="muted", wrap=True) for _ in range(3))
        self.fault = label(style="warning", wrap=True)
        self.answers = [self._keyed("", "", partial(self._choose, place)) for place in range(_MOST_CHOICES)]
        self.undo = self._keyed("U", "Undo", partial(self._act, queue.undo))
        self.skip = self._keyed("S", "Skip", partial(self._act, queue.skip))
        self.finish = button("Done", self.accept, "Your answers are saved already", primary=True)
        self.finish.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        words = self.status, self.question, self.detail, *self.answers, self._hint, self.fault
        panel = framed(column(*words, None, self.said, row(self.undo, self.skip, self.finish), spacing=8))
        panel.setFixedWidth(330)
        self.setLayout(row(Stretched(column(self.picture, self._played)), panel, margin=12, spacing=12))
        head = self.playhead
        head.load(queue.log)
        keys: dict[str, Act] = {"Space": head.toggle, "Left": partial(head.step, -1), "Right": partial(head.step, 1)}
        shortcuts(self, {**keys, "Ctrl+Z": self.undo.click, "Return": self.finish.click})
        head.on_time.append(self._show_time)
        self.picture.clicked.connect(self._place_ball)
        self.picture.failed.connect(partial(show_text, self.fault))
        self.picture.open_for(queue.log, file)
        self._timer = timer(self, 16, self._advance, precise=True)
        self._timer.start()
        self.resize(parent.window().size() * 0.94)
        self.fault.hide()
        self._show()

    def done(self, result: int) -> None:
        self._timer.stop()
        self.picture.release()
        super().done(result)

    def _keyed(self, key: str, text: str, act: Callable[[], object]) -> QPushButton:
        made = button("", act)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or Space would press it
        made.setStyleSheet("text-align: left; padding: 8px 12px")
        _label(made, key, text)
        return made

    def _choose(self, place: int) -> None:
        if question := self.queue.question:
            self._act(partial(self.queue.choose, question.choices[place]))

    def _place_ball(self, click: Click) -> None:
        self._act(partial(self.queue.place_ball, click))

    def _act(self, change: Callable[[], None]) -> None:
        self.fault.hide()
        with reporting(partial(show_text, self.fault), "That was not saved."):
            change()
            self._show()

    def _advance(self) -> None:
        before, self._ticked = self._ticked, time.perf_counter()
        if self.playhead.direction and self.picture.caught_up:  # so that a slow decoder drops none of a shot's frames
            self.playhead.advance(min(0.05, self._ticked - before))

    def _show_time(self) -> None:
        self.picture.seek(video_of(self.queue.log).index_at(self.playhead.time))
        if loop := self.playhead.selection:
            self._played.setValue(round(100 * (self.playhead.time - loop[0]) / (loop[1] - loop[0])))

    def _show(self) -> None:
        queue, question, head = self.queue, self.queue.question, self.playhead
        self.status.setText(queue.status)
        self.question.setText(question.text if question else "That was the last one")
        self.detail.setText(question.detail if question else "Your answers are saved in the log. Press Enter to go on.")
        self.said.setText(queue.said and f"Last answer: {queue.said}")
        self.undo.setEnabled(queue.can_undo)
        self.skip.setEnabled(question is not None)
        choices = question.choices if question else ()
        for place, answer in enumerate(self.answers):
            answer.setVisible(place < len(choices))
            _label(answer, *(choices[place][:2] if place < len(choices) else ("", "")))
        takes_click = question is not None and question.takes_click
        self.picture.aim(takes_click)
        show_text(self._hint, f"{_CLICK if takes_click else _GOALS}\n\n{_KEYS}" if question else "")
        if question is None:
            head.play(0)
            return
        head.select(question.loop)
        head.seek(question.loop[0])
        head.set_speed(question.speed)
        head.loop(True)
        if not head.direction:
            head.play(1)


def _label(answer: QPushButton, key: str, text: str) -> None:
    """A name may have an ampersand, which Qt would take for a key. Setting the text also clears the key."""
    answer.setText(f"{key}\N{EM SPACE}{text.replace('&', '&&')}")
    answer.setShortcut(QKeySequence(key))
