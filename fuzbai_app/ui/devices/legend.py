"""The keys in use, at a glance."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from fuzbai_app.controllers.bindings import SIDES, Bindings
from fuzbai_app.ui.widgets.basic import label, row

_LINES = {
    "Slide": ("up", "down"),
    "Kick": ("kick",),
    "Soft pass": ("pass",),
    "Lift": ("lift",),
    "Turn": ("left", "right"),
    "Change rod": ("rod_left", "rod_right"),
}
_ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}
_MOUSE = {"Slide": "point", "Kick": "click", "Soft pass": "right-click", "Change rod": "wheel"}


class Legend(QWidget):
    def __init__(self, bindings: Bindings, *, mouse: bool = False) -> None:
        super().__init__()
        self._bindings = bindings
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(22 if mouse else 8)
        self._titles = [label(style="muted") for _ in SIDES]
        self._keys = {
            f"{side}.{action}": label(style="key") for side in SIDES for line in _LINES.values() for action in line
        }
        for key in self._keys.values():
            key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for place, title in enumerate(self._titles + [label("Mouse", "muted")] * mouse, 1):
            grid.addWidget(title, 0, place)
        for line, (text, actions) in enumerate(_LINES.items(), 1):
            grid.addWidget(label(text), line, 0)
            for place, side in enumerate(SIDES, 1):
                grid.addLayout(
                    row(*(self._keys[f"{side}.{action}"] for action in actions), None, spacing=3), line, place
                )
            if mouse:
                grid.addWidget(label(_MOUSE.get(text, "")), line, 3)
        self.refresh()

    def refresh(self, titles: tuple[str, str] = ("Keys", "or")) -> None:
        for title, text in zip(self._titles, titles, strict=True):
            title.setText(text)
        for binding, key in self._keys.items():
            key.setText(_ARROWS.get(self._bindings.label(binding), self._bindings.label(binding)))
