"""Findings, each with links to its moments and a button for its drill."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fuzbai_app.analysis.advice.results import Advice, LogMoment, PracticeKind, Progress, RodFinding
from fuzbai_app.controllers.review.advice import advice_html, listed
from fuzbai_app.core.table.teams import Role
from fuzbai_app.ui.screens.review.linked_text import LinkedText


class AdviceLinks(NamedTuple):
    """Where advice leads."""

    show_moment: Callable[[LogMoment], None]
    practise: Callable[[Sequence[LogMoment], Role, PracticeKind], None]
    show_player: Callable[[str], None]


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
