"""Text with links, each of which asks for something by a word and a number."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QTextBrowser

from fuzbai_app.present.drawing import colours

_STYLE = f"""
h4 {{ margin: 8px 0 2px }} p {{ margin: 2px 0 }} td {{ padding-right: 6px }}
.red {{ color: {colours.RED} }} .blue {{ color: {colours.BLUE} }} .muted {{ color: {colours.MUTED} }}
.player {{ margin-top: 12px; font-size: 14px }} .finding {{ margin-top: 7px }}
.spaced {{ padding-top: 3px; padding-bottom: 3px; vertical-align: top }}
.button {{ color: {colours.TEXT}; background-color: {colours.BORDER}; text-decoration: none; white-space: pre }}
"""


class LinkedText(QTextBrowser):
    def __init__(self, actions: Mapping[str, Callable[[str], object]]) -> None:
        """A link to `at:12.5` calls `actions["at"]("12.5")`."""
        super().__init__()
        self._actions = actions
        self.setOpenLinks(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDefaultStyleSheet(_STYLE)
        self.anchorClicked.connect(self._follow)

    def _follow(self, url: QUrl) -> None:
        self._actions[url.scheme()](url.path())
