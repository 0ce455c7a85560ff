"""Text with links, and advice, whose links lead to moments, drills and players."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QTextBrowser

from fuzbai_app.analysis.advice.results import Advice, LogMoment, PracticeKind, Progress, RodFinding
from fuzbai_app.analysis.coaching import Count
from fuzbai_app.controllers.review.advice import advice_html, counts_html, listed
from fuzbai_app.core.table.teams import Role
from fuzbai_app.present.drawing import colours

_STYLE = f"""
h4 {{ margin: 8px 0 2px }} p {{ margin: 2px 0 }} td {{ padding-right: 6px }}
.red {{ color: {colours.RED} }} .blue {{ color: {colours.BLUE} }} .muted {{ color: {colours.MUTED} }}
.player {{ margin-top: 12px; font-size: 14px }} .finding {{ margin-top: 7px }}
.spaced {{ padding-top: 3px; padding-bottom: 3px; vertical-align: top }}
.apart {{ padding-left: 10px; white-space: nowrap }} .striped {{ background-color: {colours.PANEL} }}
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


class AdviceLinks(NamedTuple):
    """Where advice leads."""

    show_moment: Callable[[LogMoment], None]
    practise: Callable[[Sequence[LogMoment], Role, PracticeKind], None]
    show_player: Callable[[str], None]


class CountsText(LinkedText):
    """The coaches' numbers over a player's games. A number lists its moments, and a moment opens its game."""

    def __init__(self, links: AdviceLinks) -> None:
        super().__init__({"count": self._list, "moment": lambda number: links.show_moment(self._listed[int(number)])})
        self._listed: Sequence[LogMoment] = ()

    def load(self, progress: Progress) -> None:
        self._progress = progress
        self.setHtml(counts_html(progress))

    def _list(self, key: str) -> None:
        place, count = self.verticalScrollBar().value(), Count(key)
        self._listed = self._progress.coaching[count]
        self.setHtml(counts_html(self._progress, count))
        self.verticalScrollBar().setValue(place)


class AdviceText(LinkedText):
    def __init__(self, links: AdviceLinks) -> None:
        super().__init__({"moment": self._show_moment, "drill": self._practise, "player": self._show_player})
        self._links = links
        self.players: Sequence[Advice] = ()

    def show_advice(self, players: Sequence[Advice], progress: Progress | None = None) -> None:
        self.players = players
        self.setHtml(advice_html(players, progress))

    def _finding(self, place: str) -> RodFinding:
        player, number = map(int, place.split("."))
        return listed(self.players[player])[number]

    def _show_moment(self, place: str) -> None:
        finding, _, number = place.rpartition(".")
        self._links.show_moment(self._finding(finding).moments[int(number)])

    def _practise(self, place: str) -> None:
        finding = self._finding(place)
        if finding.practice:
            self._links.practise(finding.moments, finding.role, finding.practice)

    def _show_player(self, number: str) -> None:
        self._links.show_player(self.players[int(number)].player)
