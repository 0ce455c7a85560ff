"""The next game as the person chose it: who plays, on which table, and under which rules."""

from dataclasses import replace

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.config.table_file import DEFAULT
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.ladder import LADDER
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import BUILT_IN, CHAMPION, HUMAN, REMOTE, is_path


class Lineup:
    """The settings hold the person's own choice of players. An activity may seat others here for a while."""

    def __init__(self, settings: Settings, launch: Launch) -> None:
        self._settings = settings
        self.table, self.table_source = FUZBAI, DEFAULT
        self.rules = launch.rules
        if launch.keeps_length:
            self.rules = replace(
                launch.rules, goals=settings.goals, seconds=settings.seconds, golden_goal=settings.quick_golden_goal
            )
        self.players = settings.players
        for team in Team:
            self.seat(team, launch.players[team] or settings.players[team])
        settings.players = self.players

    def seat(self, team: Team, player: str) -> None:
        if player == CHAMPION:  # another name for the top level
            player = LADDER[-1].key
        elif player not in (*BUILT_IN, REMOTE) and not is_path(player):
            player = HUMAN
        self.players = (self.players[0], player) if team else (player, self.players[1])

    @property
    def people(self) -> list[Team]:
        return [team for team in Team if self.players[team] == HUMAN]

    @property
    def scheme(self) -> Scheme:
        """One keyboard has no room for four hands."""
        scheme = self._settings.scheme
        return Scheme.MANUAL if scheme is Scheme.TWO_HANDED and len(self.people) == 2 else scheme

    def seats(self) -> tuple[Seat, Seat]:
        """An agent's seat has the controls too, since a drill may put the person there."""
        settings = self._settings
        red, blue = (
            Seat(player, settings.name(team) if player == HUMAN else "", self.scheme, settings.assist)
            for team, player in zip(Team, self.players, strict=True)
        )
        return red, blue
