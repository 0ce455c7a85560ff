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
QPushButton:focus, QToolButton:focus {{ border-color: {c.TEXT}; }}
QPushButton:checked, QToolButton:checked {{ background: {c.BORDER}; border-color: {c.ACCENT}; }}
QPushButton:disabled, QToolButton:disabled {{ color: #66717f; background: {c.PANEL}; }}
QPushButton#primary:enabled {{ background: {c.ACCENT}; color: #1a1a1a; font-weight: 600; }}
QPushButton#primary:enabled:hover {{ background: #ffd569; }}
QPushButton[dim="true"], QPushButton#primary[dim="true"]:enabled {{ color: {c.MUTED}; background: {c.PANEL}; }}
QPushButton#stop {{ font-size: 22px; font-weight: 700; padding: 12px; }}
QPushButton#stop:enabled {{ background: #c4161c; color: white; border-color: white; }}
QLabel#warning {{ color: {c.ACCENT}; }}
QLabel#muted {{ color: {c.MUTED}; }}
QLabel#heading {{ color: {c.MUTED}; font-weight: 600; padding-top: 4px; }}
QLabel#title {{ font-size: 24px; font-weight: 700; }}
QLabel#key {{ background: {c.RAISED}; border: 1px solid {c.BORDER}; border-radius: 4px; padding: 0 5px; }}
#card {{ background: rgba(20, 24, 29, 232); border: 1px solid {c.BORDER}; border-radius: 10px; }}
#notice {{ background: #4a3410; border: 1px solid {c.ACCENT}; border-radius: 5px; }}
QCheckBox::indicator, QTreeView::indicator {{
    width: 13px; height: 13px; border: 1px solid {c.MUTED}; border-radius: 3px; }}
QCheckBox::indicator:checked, QTreeView::indicator:checked {{ image: url("{_TICK}"); }}
QCheckBox::indicator:disabled {{ border-color: {c.BORDER}; }}
QTreeView::indicator:indeterminate {{ background: {c.BORDER}; }}
QLineEdit {{ border: 1px solid {c.BORDER}; border-radius: 4px; padding: 3px; }}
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
