"""The window's look."""

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from fuzbai_app.present.drawing import colours as c
from fuzbai_app.runtime.folders import RESOURCES

_TICK = (RESOURCES / "icons" / "tick.svg").as_posix()
_SHEET = f"""
QToolTip {{ color: {c.TEXT}; background: {c.RAISED}; border: 1px solid {c.BORDER}; padding: 4px; }}
QMenuBar, QDialog, #panel, #bar {{ background: {c.PANEL}; }}
QPushButton, QToolButton {{
    background: {c.RAISED}; border: 1px solid {c.BORDER}; border-radius: 5px; padding: 5px 10px; }}
QPushButton:hover, QToolButton:hover {{ background: {c.BORDER}; }}
QPushButton:focus, QToolButton:focus {{ border-color: white; background: #4b5868; }}
QPushButton:checked, QToolButton:checked {{ background: {c.BORDER}; border-color: {c.ACCENT}; }}
QPushButton:disabled, QToolButton:disabled {{ color: #66717f; background: {c.PANEL}; }}
QPushButton#primary:enabled {{ background: {c.ACCENT}; color: {c.ON_ACCENT}; font-weight: 600; }}
QPushButton#primary:enabled:hover {{ background: #ffd569; }}
QPushButton[big="true"] {{
    font-size: 15px; font-weight: 600; padding: 9px 16px; border-radius: 8px; background: rgba(41, 49, 59, 235); }}
QPushButton[big="true"]:hover {{ background: {c.BORDER}; border-color: {c.MUTED}; }}
QPushButton[big="true"]:focus {{ background: {c.ACCENT}; color: {c.ON_ACCENT}; border-color: white; }}
QPushButton[main="true"] {{ font-size: 19px; font-weight: 700; padding: 11px 16px; }}
QPushButton#suggested {{ border-color: {c.ACCENT}; color: {c.ACCENT}; font-weight: 600; }}
#training QPushButton:focus, #training QPushButton#suggested:focus {{ background: {c.ACCENT}; color: {c.ON_ACCENT}; }}
QPushButton#step {{ border-radius: 10px; }}
QPushButton#step:checked {{ border: 3px solid {c.ACCENT}; }}
QPushButton[dim="true"]:enabled, QPushButton[dim="true"]:enabled:focus {{ color: {c.MUTED}; background: {c.PANEL}; }}
QPushButton#stop {{ font-size: 22px; font-weight: 700; padding: 12px; }}
QPushButton#stop:enabled {{ background: #c4161c; color: white; border-color: white; }}
QLabel#warning {{ color: {c.ACCENT}; }}
QLabel#muted {{ color: {c.MUTED}; }}
QLabel#heading {{ color: {c.MUTED}; font-weight: 600; padding-top: 4px; }}
QLabel#title {{ font-size: 24px; font-weight: 700; }}
QLabel#display {{ font-size: 32px; font-weight: 700; }}
QLabel#wordmark {{ font-size: 54px; font-weight: 800; font-style: italic; }}
QLabel#victory {{ font-size: 40px; font-weight: 800; font-style: italic; color: {c.ACCENT}; }}
QLabel#subtitle {{ font-size: 15px; color: {c.MUTED}; }}
QLabel#lead {{ font-size: 16px; }}
QLabel#tip {{ font-size: 15px; color: {c.ACCENT}; }}
QLabel#meaning {{ padding-right: 10px; }}
QLabel#key {{
    background: {c.RAISED}; border: 1px solid #5b6878; border-bottom-width: 3px; border-radius: 5px; padding: 0 5px; }}
#large QLabel#key, #large QLabel#meaning, #hint QLabel {{ font-size: 17px; font-weight: 600; }}
#page {{ background: rgba(12, 15, 19, 222); }}
#front {{ background: qlineargradient(
    x1: 0, y1: 0, x2: 1, y2: 0,
    stop: 0 rgba(12, 15, 19, 245), stop: 0.25 rgba(12, 15, 19, 215), stop: 0.45 transparent); }}
#clear {{ background: transparent; }}
#card, #hint {{ background: rgba(20, 24, 29, 238); border: 1px solid {c.BORDER}; border-radius: 10px; }}
#notice {{ background: #4a3410; border: 1px solid {c.ACCENT}; border-radius: 5px; }}
QCheckBox::indicator, QTreeView::indicator {{
    width: 13px; height: 13px; border: 1px solid {c.MUTED}; border-radius: 3px; }}
QCheckBox::indicator:checked, QTreeView::indicator:checked {{ image: url("{_TICK}"); }}
QCheckBox::indicator:disabled {{ border-color: {c.BORDER}; }}
QTreeView::indicator:indeterminate {{ background: {c.BORDER}; }}
QLineEdit {{ border: 1px solid {c.BORDER}; border-radius: 4px; padding: 3px; }}
QLineEdit#name {{ font-size: 26px; padding: 8px 12px; border-radius: 8px; }}
QComboBox:focus, QCheckBox:focus {{ color: {c.ACCENT}; }}
QSlider:focus {{ background: {c.BORDER}; }}
QLineEdit:focus {{ border-color: {c.TEXT}; }}
QMenuBar::item {{ padding: 6px 9px; }}
QMenuBar::item:selected {{ background: {c.RAISED}; }}
QMenu {{ background: {c.PANEL}; border: 1px solid {c.BORDER}; padding: 3px; }}
QMenu::item {{ padding: 4px 18px 4px 12px; }}
QMenu::item:selected {{ background: {c.BORDER}; }}
QMenu::item:disabled {{ color: #66717f; }}
QMenu::separator {{ height: 1px; background: {c.BORDER}; margin: 3px 6px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QFileDialog QToolButton {{ background: {c.MUTED}; padding: 2px; }}
QAbstractItemView {{ border: 1px solid {c.BORDER}; }}
QTreeView::item {{ padding: 2px 3px; }}
QHeaderView::section {{ background: {c.PANEL}; color: {c.MUTED}; border: none; padding: 4px 6px; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{ color: {c.MUTED}; padding: 6px 11px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {c.TEXT}; border-bottom-color: {c.ACCENT}; }}
QTabBar::tab:selected:focus {{ background: {c.RAISED}; }}
"""


def apply(app: QApplication) -> None:
    app.setStyle("Fusion")
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.RAISED), QColor(c.BACKGROUND))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText), c.TEXT),
        ((role.Base,), "#11151a"),
        ((role.AlternateBase,), c.PANEL),
        ((role.Highlight, role.Accent), "#58708f"),
        ((role.HighlightedText,), "#ffffff"),
        ((role.PlaceholderText,), c.MUTED),
        ((role.Link,), c.ACCENT),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#76818f"))
    app.setPalette(palette)
    font = app.font()
    font.setPixelSize(13)
    app.setFont(font)
    app.setStyleSheet(_SHEET)
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "fuzbai.svg")))
