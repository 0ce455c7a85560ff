"""Keys by where they are on the keyboard, so that W and S stay above each other on AZERTY too."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

# Each key is named after what a US keyboard prints on it. Linux and Windows number the rows alike.
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./"}
_SCAN_CODES = {first + n: key for first, keys in _ROWS.items() for n, key in enumerate(keys)}
_SCAN_CODES |= {42: "Left Shift", 54: "Right Shift"}
_MAC_KEYS = dict(enumerate("ASDFHGZXCV§BQWERYT123465=97-80]OU[IP\nLJ'K;\\,/NM."))  # by virtual key code
CONTROL_KEY = "Cmd" if sys.platform == "darwin" else "Ctrl"  # the name of the key that Qt's shortcuts call Ctrl
FULL_SCREEN_KEYS = "Ctrl+Meta+F" if sys.platform == "darwin" else "F11"  # macOS keeps F11 for showing the desktop
_SPECIAL: dict[int, str] = {
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Escape: "Esc",
    Qt.Key.Key_Shift: "Shift",
}


def takes_the_keyboard(event: QKeyEvent) -> bool:
    """Whether the key leads to a menu or to the system. macOS sends no other key's release while Cmd is down."""
    is_cmd = sys.platform == "darwin" and event.key() == Qt.Key.Key_Control
    return is_cmd or event.key() in (Qt.Key.Key_Alt, Qt.Key.Key_Meta, Qt.Key.Key_Super_L, Qt.Key.Key_Super_R)


def key_label(event: QKeyEvent) -> str:
    """What this keyboard prints on the key."""
    return _SPECIAL.get(event.key()) or QKeySequence(event.key()).toString()


def physical_key(event: QKeyEvent) -> str:
    if event.key() in _SPECIAL and event.key() != Qt.Key.Key_Shift:
        return key_label(event)
    if sys.platform == "darwin":  # no scan codes there
        return _MAC_KEYS.get(event.nativeVirtualKey()) or key_label(event)
    code = event.nativeScanCode() - (0 if sys.platform == "win32" else 8)
    return _SCAN_CODES.get(code) or key_label(event)
