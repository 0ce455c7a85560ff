"""The widget that shows the table, and the drop-down that follows and sets its view."""

import time

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QComboBox, QSizePolicy

from fuzbai_app.controllers.viewpoint import VIEWS, View, Viewpoint
from fuzbai_app.present.quality import HIGH, MEDIUM, QUALITIES, Governor, Quality
from fuzbai_app.present.rendering.renderer import Renderer
from fuzbai_app.present.scene import Scene
from fuzbai_app.present.shake import Shake
from fuzbai_app.ui.viewport.graphics import graphics
from fuzbai_app.ui.widgets.basic import choose, chooser
from fuzbai_app.ui.widgets.keys import CONTROL_KEY

_DRAG = 0.006  # rad a pixel
_LEAST_DRAG = 12  # pixels before a drag changes to the orbit view
_REST_MS = 150  # without a new picture, after which the last one is drawn again more finely


class TableView(QOpenGLWidget):
    """While `playable`, the mouse plays and only the middle button, or Ctrl and a drag, turns the table."""

    pointed = Signal(float)  # y on the table
    clicked = Signal(bool, bool)  # whether with the right button, and whether it went down
    scrolled = Signal(int)
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        found = graphics()
        self._best = MEDIUM if found is None or found.in_software else HIGH
        self.quality = self._best  # of the last picture
        self._chosen: Quality | None = None
        # A moving camera costs far more than a still one, so each has its own quality.
        self._governors = {moving: Governor(self._best) for moving in (False, True)}
        self._timed: tuple[Governor, float] | None = None  # whose picture is being drawn, and since when
        self._shake, self._resting = Shake(), False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._draw_at_rest)
        self.frameSwapped.connect(self._note_time)
        self.viewpoint = Viewpoint()
        self.scene = Scene()
        self.playable = False
        self._renderer: Renderer | None = None
        self._dragged: QPointF | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(320, 190)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Table")

    def show_scene(self, scene: Scene) -> None:
        self.scene, self.viewpoint.table = scene, scene.table
        self._resting = False
        self._rest.stop()
        self.update()

    def set_quality(self, choice: str) -> None:
        """One of `QUALITY_CHOICES`."""
        self._chosen = QUALITIES.get(choice)
        self.update()

    def shake(self, loudness: float) -> None:
        """Only a hard hit shakes the picture."""
        self._shake.hit(loudness, time.perf_counter())

    def set_view(self, view: View) -> None:
        self.viewpoint.view = view
        self.view_changed.emit()
        self.update()

    def release(self) -> None:
        """Free what the graphics card holds, before the widget goes."""
        if self._renderer:
            self.makeCurrent()
            self._renderer.release()
            self._renderer = None
            self.doneCurrent()

    def initializeGL(self) -> None:
        self._renderer = Renderer()

    def resizeGL(self, width: int, height: int) -> None:
        self.viewpoint.aspect = width / max(1, height)

    def paintGL(self) -> None:
        if not self._renderer:
            return
        now, scene, pixels = time.perf_counter(), self.scene, self.size() * self.devicePixelRatio()
        size = pixels.width(), pixels.height()
        moving = scene.camera is not None or self._dragged is not None
        governor, offset = self._governors[moving], self._shake.offset(now, size)
        self.quality = quality = self._chosen or (self._best if self._resting and not moving else governor.quality)
        view = scene.camera.matrices(self.viewpoint.aspect) if scene.camera else self.viewpoint.matrices()
        self._renderer.draw(scene, view, quality, self.defaultFramebufferObject(), size, offset)
        typical = quality is governor.quality and (moving or self._renderer.settled)
        self._timed = (governor, now) if typical and not self._chosen else None
        lowered = not (self._resting or self._chosen or quality is self._best)
        if any(offset) or lowered or not self._renderer.settled:
            self._rest.start(0 if self._resting else _REST_MS)

    def _note_time(self) -> None:
        if self._timed:
            (governor, began), self._timed = self._timed, None
            governor.note(time.perf_counter() - began)

    def _draw_at_rest(self) -> None:
        self._resting = self._dragged is None
        self.update()

    def _plays(self, event: QMouseEvent | QWheelEvent) -> bool:
        return self.playable and not event.modifiers() & Qt.KeyboardModifier.ControlModifier

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._plays(event) and event.button() != Qt.MouseButton.MiddleButton:
            self.clicked.emit(event.button() == Qt.MouseButton.RightButton, True)
        else:
            self._dragged = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None
        self.update()
        if event.button() != Qt.MouseButton.MiddleButton:
            self.clicked.emit(event.button() == Qt.MouseButton.RightButton, False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._dragged is None:
            if point := self.viewpoint.to_table(at.x() / self.width(), at.y() / self.height()):
                self.pointed.emit(point[1])
        elif self.viewpoint.view == "orbit" or (at - self._dragged).manhattanLength() > _LEAST_DRAG:
            moved, self._dragged = at - self._dragged, at
            self.viewpoint.orbit(moved.x() * _DRAG, moved.y() * _DRAG)
            self.set_view("orbit")

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta().y()
        if self._plays(event):
            if event.phase() != Qt.ScrollPhase.ScrollMomentum:  # a Mac's trackpad scrolls on after the fingers lift
                self.scrolled.emit(turned)
        elif self.viewpoint.view == "orbit":
            self.viewpoint.zoom(1.001**turned)
            self.update()


def view_chooser(view: TableView) -> QComboBox:
    tip = f"In the orbit view, drag to turn the table and scroll to zoom. Hold {CONTROL_KEY} while you play."
    views = ((f"{text} view", name) for name, text in VIEWS.items())
    box: QComboBox = chooser(views, lambda: view.set_view(box.currentData()), "View", tip)
    view.view_changed.connect(lambda: choose(box, view.viewpoint.view))
    return box
