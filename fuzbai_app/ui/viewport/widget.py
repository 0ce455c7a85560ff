"""The widget that shows the table, and the drop-down that follows and sets its view."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QComboBox, QSizePolicy

from fuzbai_app.controllers.viewpoint import VIEWS, View, Viewpoint
from fuzbai_app.present.scene import Scene
from fuzbai_app.ui.viewport.graphics import graphics
from fuzbai_app.ui.viewport.renderer import Renderer
from fuzbai_app.ui.widgets.basic import choose, chooser
from fuzbai_app.ui.widgets.keys import CONTROL_KEY

_DRAG = 0.006  # rad a pixel
_LEAST_DRAG = 12  # pixels before a drag changes to the orbit view


class TableView(QOpenGLWidget):
    """While `playable`, the mouse plays and only the middle button, or Ctrl and a drag, turns the table."""

    pointed = Signal(float)  # y on the table
    clicked = Signal(bool, bool)  # whether with the right button, and whether it went down
    scrolled = Signal(int)
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        found = graphics()
        self._high_quality = found is not None and not found.in_software
        surface = self.format()
        surface.setSamples(4 if self._high_quality else 0)  # in software it more than halves the frame rate
        self.setFormat(surface)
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
        self.update()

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
        self._renderer = Renderer(self._high_quality)

    def resizeGL(self, width: int, height: int) -> None:
        self.viewpoint.aspect = width / max(1, height)

    def paintGL(self) -> None:
        if self._renderer:
            self._renderer.draw(self.scene, self.viewpoint)

    def _plays(self, event: QMouseEvent | QWheelEvent) -> bool:
        return self.playable and not event.modifiers() & Qt.KeyboardModifier.ControlModifier

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._plays(event) and event.button() != Qt.MouseButton.MiddleButton:
            self.clicked.emit(event.button() == Qt.MouseButton.RightButton, True)
        else:
            self._dragged = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None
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
