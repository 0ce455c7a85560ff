"""Text whose times are links."""

from PySide6.QtWidgets import QTextBrowser

from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.drawing import colours

_STYLE = f"""
h4 {{ margin: 6px 0 2px }} p {{ margin: 2px 0 }} td {{ padding-right: 6px }}
.red {{ color: {colours.RED} }} .blue {{ color: {colours.BLUE} }} .muted {{ color: {colours.MUTED} }}
"""


class LinkedText(QTextBrowser):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDefaultStyleSheet(_STYLE)
        self.anchorClicked.connect(lambda url: playhead.lead_up_to(float(url.path())))
