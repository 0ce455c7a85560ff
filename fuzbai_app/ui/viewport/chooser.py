"""A drop-down that follows, and sets, a table's view."""

from PySide6.QtWidgets import QComboBox

from fuzbai_app.controllers.viewpoint import VIEWS
from fuzbai_app.ui.devices.keys import CONTROL_KEY
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import choose, chooser


def view_chooser(view: TableView) -> QComboBox:
    tip = f"In the orbit view, drag to turn the table and scroll to zoom. Hold {CONTROL_KEY} while you play."
    views = ((f"{text} view", name) for name, text in VIEWS.items())
    box: QComboBox = chooser(views, lambda: view.set_view(box.currentData()), "View", tip)
    view.view_changed.connect(lambda: choose(box, view.viewpoint.view))
    return box
