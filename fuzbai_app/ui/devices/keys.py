"""Keys by where they are on the keyboard, so that W and S stay above each other on AZERTY too."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

# Each key is named after what a US keyboard prints on it. Linux and Windows number the rows alike.
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./"}
_SCAN_CODES = {first + n: key for first, keys in _ROWS.items() for n, key in enumerate(keys)}
_SCAN_CODES |= {42: "Left Shift", 54: "Right Shift"}
_MAC_KEYS = dict(enumerate("ASDFHGZXCV.BQWERYT123465=97-80]OU[IP\nLJ'K;\\,/NM."))
_SPECIAL: dict[int, str] = {
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Escape: "Esc",
    Qt.Key.Key_Shift: "Shift",
}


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
