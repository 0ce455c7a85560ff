"""The report on a competition."""

from collections.abc import Iterable
from itertools import islice

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.competition import listings
from fuzbai_app.competition.model import Competition, CompetitionGame
from fuzbai_app.present.plots.maps import MatchPicture
from fuzbai_app.present.reports.document import Document
from fuzbai_app.present.reports.match_report import drawn
from fuzbai_app.runtime.wording import shortened_among

_ACROSS = 3  # match pictures in a row
_PICTURE_HEIGHT = 215  # pixels
_NAME_LENGTH = 14  # characters above a picture


def competition_report(
    name: str, competition: Competition, games: Iterable[tuple[int, CompetitionGame, Analysis | str]]
) -> Document:
    """`games` has each game to picture: its number, itself, and its analysis or else why there is none."""
    document = Document("FuzbAI competition report")
    document.title(name)
    document.heading(f"Standings, by the scoring of {competition.format.scoring}")
    document.table(*listings.standings_table(competition))
    document.text(listings.LEGEND)
    if competition.qualified:
        document.heading("Knock-out")
        document.table(*listings.ties_table(competition))
    document.heading("Games")
    document.table(*listings.games_table(competition))
    document.heading("Match pictures")
    remaining = iter(games)
    while row := list(islice(remaining, _ACROSS)):
        pictures = []
        for number, game, analysis in row:
            if isinstance(analysis, str):
                document.text(f"Game {number} has no picture. {analysis}")
                continue
            red, blue = (shortened_among(one, competition.team_names, _NAME_LENGTH) for one in competition.names(game))
            pictures.append(drawn(MatchPicture, analysis))
            pictures[-1].write(above=f"{number}. {red} {listings.score_text(game)} {blue}")
        document.pictures(pictures, _PICTURE_HEIGHT, _ACROSS)
    return document
