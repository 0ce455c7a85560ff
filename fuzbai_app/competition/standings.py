"""The qualification's table."""

from dataclasses import dataclass, field
from itertools import combinations

from fuzbai_app.competition.model import Competition, Entrant, TeamStatus


@dataclass
class Tally:
    won: int = 0
    drawn: int = 0
    lost: int = 0

    def add(self, own: int, other: int) -> None:
        self.won += own > other
        self.drawn += own == other
        self.lost += own < other

    def __str__(self) -> str:
        return f"{self.won}W {self.drawn}D {self.lost}L"


@dataclass
class StandingsRow:
    team: Entrant
    games: int = 0
    goals_for: int = 0
    goals_against: int = 0
    forfeits: int = 0
    results: Tally = field(default_factory=Tally)  # of games in 2024, and of pairs of games in 2026

    @property
    def points(self) -> int:
        return 3 * self.results.won + self.results.drawn


def standings(competition: Competition) -> list[StandingsRow]:
    """Ranks the teams by points, goal difference, goals scored, and then the order of registration."""
    rows = {
        team.id: StandingsRow(team) for team in competition.teams.values() if team.standing is not TeamStatus.STRUCK
    }
    for game in competition.qualification:
        if score := game.counted:
            for row, (own, other) in ((rows[game.red], score), (rows[game.blue], score[::-1])):
                row.games += 1
                row.forfeits += game.forfeited_by == row.team.id
                row.goals_for += own
                row.goals_against += other
                if not competition.format.by_pairs:
                    row.results.add(own, other)
    for a, b in combinations(rows, 2) if competition.format.by_pairs else ():
        pair = competition.pair(a, b)
        if all(game.settled for game in pair) and any(game.counted for game in pair):
            own, other = competition.pair_goals(a, b)
            rows[a].results.add(own, other)
            rows[b].results.add(other, own)
    return sorted(rows.values(), key=lambda row: (-row.points, row.goals_against - row.goals_for, -row.goals_for))
