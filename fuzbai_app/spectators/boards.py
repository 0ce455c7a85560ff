"""A competition's standings, bracket and next games, as the page's script reads them."""

from collections.abc import Collection
from itertools import islice

from fuzbai_app.competition.bracket import BYE, Bracket, Tie
from fuzbai_app.competition.listings import ROUNDS, sides, team_name
from fuzbai_app.competition.model import Competition, GameState
from fuzbai_app.competition.standings import standings
from fuzbai_app.spectators.encoding import Json
from fuzbai_app.spectators.messages import ShownCompetition

_NEXT_GAMES = 4  # as many as can begin at once


class Boards:
    def __init__(self, view: ShownCompetition) -> None:
        competition = self._competition = view.competition
        bracket, games = Bracket(competition), competition.qualification
        waiting = [game for game in (*games, *bracket.games) if game.state in (GameState.PENDING, GameState.FORCED)]
        self._waiting = sorted(waiting, key=lambda game: game.state is not GameState.FORCED)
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
            "standings": [
                [rank, row.team.name, row.games, f"{row.goals_for} : {row.goals_against}", row.points]
                for rank, row in enumerate(standings(competition), 1)
            ],
            "rounds": [[_tie(competition, tie) for tie in ties] for ties in bracket.rounds],
            "third_place": _tie(competition, bracket.third_place) if bracket.third_place else None,
        }

    def beside(self, playing: Collection[tuple[str, str]]) -> Json:
        """While these pairs of names are at a table."""
        games = ((game, sides(self._competition, game)) for game in self._waiting)
        coming = ({"round": ROUNDS[game.tie], "names": names} for game, names in games if names not in playing)
        return self._fixed | {"next": list(islice(coming, _NEXT_GAMES))}


def _tie(competition: Competition, tie: Tie) -> Json:
    scored = competition.qualified and bool(tie.games)
    return {
        "round": ROUNDS[tie.round],
        "teams": [
            {
                "name": team_name(competition, team),
                "known": team not in (None, BYE),
                "total": f"{total:g}" if scored else "",
                "won": competition.qualified and team is not None and team == tie.winner,
            }
            for team, total in zip(tie.teams, tie.total, strict=True)
        ],
    }
