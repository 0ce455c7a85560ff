"""A competition's standings, bracket and next games, as the page's script reads them."""

from collections.abc import Collection
from itertools import islice

from fuzbai_app.competition.bracket import BYE, Bracket, Tie
from fuzbai_app.competition.listings import ADVANTAGE_LEGEND, ROUNDS, sides, team_name, tie_score
from fuzbai_app.competition.model import Competition, GameState
from fuzbai_app.competition.standings import StandingsRow, standings
from fuzbai_app.runtime.wording import counted, shortened_among
from fuzbai_app.spectators.encoding import Json
from fuzbai_app.spectators.messages import ShownCompetition

_NEXT_GAMES = 4  # as many as can begin at once
_SHORT_NAME = 24  # characters, for a bracket that has little room


class Boards:
    def __init__(self, view: ShownCompetition) -> None:
        competition = self._competition = view.competition
        bracket, games = Bracket(competition), competition.qualification
        blocked = set(view.blocked)
        ready = [game for game in (*games, *bracket.games) if game.to_play and game.key not in blocked]
        self._waiting = sorted(ready, key=lambda game: (game.key not in view.starting, game.state is GameState.PENDING))
        if order := bracket.final_order():
            progress = f"{competition.teams[order[0]].name} wins the competition"
        elif competition.qualified:
            progress = "Knock-out"
        else:
            progress = f"Qualification: {sum(game.settled for game in games)} of {len(games)} games played"
        self._fixed = {
            "name": view.name,
            "progress": progress,
            "qualified": competition.qualified,
            "awaited": [competition.teams[team].name for team in view.awaited],
            "standings": [_standings_row(row) for row in standings(competition)],
            "legend": ADVANTAGE_LEGEND if bracket.shows_advantage else "",
            "rounds": [[_tie(competition, tie) for tie in ties] for ties in bracket.rounds],
            "third_place": _tie(competition, bracket.third_place) if bracket.third_place else None,
        }

    def encoded(self, playing: Collection[tuple[str, str]]) -> Json:
        """`playing` has the names at each table, whose games are left out of the next ones."""
        games = ((game, sides(self._competition, game)) for game in self._waiting)
        coming = ({"round": ROUNDS[game.tie], "names": names} for game, names in games if names not in playing)
        return self._fixed | {"next": list(islice(coming, _NEXT_GAMES))}


def _standings_row(row: StandingsRow) -> Json:
    numbers = row.games, f"{row.goals_for} : {row.goals_against}", row.points
    return {"name": row.team.name, "note": counted(row.forfeits, "forfeit") if row.forfeits else "", "numbers": numbers}


def _tie(competition: Competition, tie: Tie) -> Json:
    teams = [
        {
            "name": (name := team_name(competition, team)),
            "short": shortened_among(name, competition.team_names, _SHORT_NAME),
            "known": team not in (None, BYE),
            "score": tie_score(tie, side),
            "won": competition.qualified and team is not None and team == tie.winner,
        }
        for side, team in enumerate(tie.teams)
    ]
    return {"round": ROUNDS[tie.round], "begun": tie.begun, "teams": teams}
