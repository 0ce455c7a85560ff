"""What the home screen's pages share."""

from PySide6.QtWidgets import QFrame, QLayout

from fuzbai_app.ui.widgets.basic import Act, Stretched, column, label, row
from fuzbai_app.ui.widgets.menu_parts import KeyCaps, big_button

MARGIN = 30  # pixels


class MenuPage(QFrame):
    """A title over the dimmed table, with a way back and the menu's keys at the foot."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("page")
        self.keys, self.title, self.subtitle = KeyCaps(), label(style="display"), label(style="subtitle", shrinks=True)

    def lay_out(self, title: str, subtitle: str, body: QLayout, back: Act) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)
        foot = row(big_button("‹  Back", back), None, self.keys)
        head = column(self.title, self.subtitle, spacing=0)
        self.setLayout(column(head, Stretched(body), foot, margin=MARGIN, spacing=14))

    def enter(self) -> None:
        """Bring the page up to date, and give one of its controls the focus."""

    def show_keys(self, gamepad: bool) -> None:
        self.keys.show_menu_keys(gamepad)
