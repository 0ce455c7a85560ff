"""The keys in use, at a glance."""

from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from fuzbai_app.controllers.bindings import SIDES, Bindings
from fuzbai_app.ui.widgets.basic import label, row


class _Line(NamedTuple):
    actions: tuple[str, ...]
    mouse: str = ""
    tip: str = ""


_LINES = {
    "Slide, aim": _Line(("up", "down"), "point", "While you hold the ball, this swings the marker"),
    "Stop the ball": _Line(("stop",), "hold right", "Press as the ball comes. Hold it and slide to move the ball"),
    "Kick": _Line(("kick",), "click", "While you hold the ball, keep it down for power and let go to shoot"),
    "Soft pass": _Line(("pass",), "right-click"),
    "Lift": _Line(("lift",)),
    "Turn": _Line(("left", "right")),
    "Change rod": _Line(("rod_left", "rod_right"), "wheel"),
}
_ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}


class Legend(QWidget):
    def __init__(self, bindings: Bindings, *, mouse: bool = False) -> None:
        super().__init__()
        self._bindings = bindings
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(22 if mouse else 8)
        self._titles = [label(style="muted") for _ in SIDES]
        self._keys: dict[str, QLabel] = {}
        for place, title in enumerate(self._titles + [label("Mouse", "muted")] * mouse, 1):
            grid.addWidget(title, 0, place)
        for line, (text, (actions, with_mouse, tip)) in enumerate(_LINES.items(), 1):
            name = label(text)
            name.setToolTip(tip)
            grid.addWidget(name, line, 0)
            for place, side in enumerate(SIDES, 1):
                keys = {f"{side}.{action}": label(style="key", centred=True) for action in actions}
                grid.addLayout(row(*keys.values(), None, spacing=3), line, place)
                self._keys |= keys
            if mouse:
                grid.addWidget(label(with_mouse), line, 3)
        self.refresh()

    def refresh(self, titles: tuple[str, str] = ("Keys", "or")) -> None:
        for title, text in zip(self._titles, titles, strict=True):
            title.setText(text)
        for binding, key in self._keys.items():
            key.setText(_ARROWS.get(self._bindings.label(binding), self._bindings.label(binding)))
