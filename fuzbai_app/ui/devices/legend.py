"""The keys in use, at a glance."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from fuzbai_app.controllers.bindings import SIDES, Bindings
from fuzbai_app.ui.widgets.basic import label, row

_LINES = {
    "Slide, aim": ("up", "down"),
    "Stop the ball": ("stop",),
    "Kick": ("kick",),
    "Soft pass": ("pass",),
    "Lift": ("lift",),
    "Turn": ("left", "right"),
    "Change rod": ("rod_left", "rod_right"),
}
_ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}
_MOUSE = {
    "Slide, aim": "point",
    "Stop the ball": "hold right",
    "Kick": "click",
    "Soft pass": "right-click",
    "Change rod": "wheel",
}
_TIPS = {
    "Slide, aim": "While you hold the ball, this swings the marker",
    "Stop the ball": "Press as the ball comes. Keep it down and slide to move the ball along the rod",
    "Kick": "While you hold the ball, keep it down for power and let go to shoot",
}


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
            name = label(text)
            name.setToolTip(_TIPS.get(text, ""))
            grid.addWidget(name, line, 0)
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
