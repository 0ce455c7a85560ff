"""One parameter's controls."""

import math
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from fuzbai_app.controllers.tuning import Tuning
from fuzbai_app.core.config.params import Spec
from fuzbai_app.ui.widgets.basic import button, column, label, row, slider

_NOTCHES = 500


class NumberField(QDoubleSpinBox):
    """Takes a decimal comma or a point."""

    def __init__(self, low: float, high: float, decimals: int, unit: str = "") -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSuffix(f" {unit}" if unit else "")
        self.setKeyboardTracking(False)

    def validate(self, text: str, position: int) -> Any:
        return super().validate(text.replace(",", "."), position)


class Dial(QWidget):
    explained = Signal(str)

    def __init__(self, spec: Spec, tuning: Tuning) -> None:
        super().__init__()
        self._spec, self._tuning = spec, tuning
        # Most values lie low in their range, so a slider is finer there, or about zero.
        self._origin = 0.0 if spec.low < 0 else spec.low
        title = spec.key.rsplit(".", 1)[1].replace("_", " ").capitalize()
        self.reset = button("↺", self._reset, f"Back to {spec.default}".lower().capitalize())
        self.reset.setStyleSheet("padding: 1px 5px")
        self.switch, self.slider = QCheckBox(title), slider(spec.key, -_NOTCHES * (spec.low < 0), _NOTCHES, 0)
        decimals = max(2 * (spec.high <= 100), 3 - math.floor(math.log10(spec.high)))
        self.number = NumberField(spec.low, spec.high, decimals, spec.unit.replace("of travel", ""))
        self.number.setSingleStep(10.0 ** (1 - decimals))
        self.number.setFixedWidth(104)
        self.slider.setPageStep(_NOTCHES // 20)
        if spec.is_switch:
            self.setLayout(row(self.switch, None, self.reset))
        else:
            self.setLayout(column(row(label(title), None, self.number, self.reset, spacing=4), self.slider, spacing=0))
        self._help = f"{spec.help}." + ("" if spec.is_switch else f" Takes {spec.allowed}.")
        self.setToolTip(self._help)
        for control in (self.switch, self.slider, self.number, self.reset):
            control.setAccessibleName(spec.key + " reset" * (control is self.reset))
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)
        self.switch.clicked.connect(lambda on: tuning.set(spec.key, on))
        self.number.valueChanged.connect(lambda value: tuning.set(spec.key, value))
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(tuning.end_change)
        self._sliding = False
        self._shown: float | None = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.Enter):
            self.explained.emit(self._help)
        if event.type() == QEvent.Type.Wheel:  # scrolling the list must not change what passes under the mouse
            event.ignore()
            return True
        return False

    def _reset(self) -> None:
        self._tuning.end_change()
        self._tuning.set(self._spec.key, self._spec.default)

    def _slid(self, notch: int) -> None:
        value = self._origin + (self._spec.high - self._origin) * notch * abs(notch) / _NOTCHES**2
        self._sliding = True
        self._tuning.set(self._spec.key, round(value, self.number.decimals() + 1), self.slider.isSliderDown())
        self._sliding = False

    def follow(self) -> None:
        value = self._tuning.params.get(self._spec.key)
        if value == self._shown:
            return
        self._shown, share = value, (value - self._origin) / (self._spec.high - self._origin)
        self.switch.setChecked(bool(value))
        with QSignalBlocker(self.number), QSignalBlocker(self.slider):
            self.number.setValue(value)
            if not self._sliding:
                self.slider.setValue(round(math.copysign(math.sqrt(abs(share)), share) * _NOTCHES))
        self.reset.setEnabled(value != self._spec.default)
