"""The report on a competition."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.competition import listings
from fuzbai_app.competition.store import Store
from fuzbai_app.present.plots.maps import MatchPicture
from fuzbai_app.present.reports.document import Document
from fuzbai_app.present.reports.match_report import drawn
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.wording import shortened_among

_ACROSS = 3  # match pictures in a row
_PICTURE_HEIGHT = 215  # pixels
_NAME_LENGTH = 14  # characters above a picture


def write_report(folder: Path, path: Path, progress: Progress) -> None:
    with Store(folder) as store:
        competition = store.read()
    if path.suffix.lower() == ".csv":
        listings.save_standings(competition, path)
        return
    document = Document("FuzbAI competition report")
    document.title(store.folder.name)
    document.heading(f"Standings, by the scoring of {competition.format.scoring}")
    document.table(*listings.standings_table(competition))
    document.text(listings.LEGEND)
    if competition.qualified:
        document.heading("Knock-out")
        document.table(*listings.ties_table(competition))
    document.heading("Games")
    document.table(*listings.games_table(competition))
    logged = [(n, game) for n, game in listings.numbered_games(competition).items() if game.log and game.counted]
    document.heading("Match pictures")
    for first in range(0, len(logged), _ACROSS):
        progress(first / len(logged))
        pictures: list[QWidget] = []
        for number, game in logged[first : first + _ACROSS]:
            try:
                picture = drawn(MatchPicture, Analysis(load_log(store.logs / game.log)))
            except FuzbaiError as error:
                document.text(f"Game {number} has no picture. {error}")
                continue
            red, blue = (
                shortened_among(name, competition.team_names, _NAME_LENGTH) for name in competition.names(game)
            )
            picture.write(above=f"{number}. {red} {listings.score_text(game)} {blue}")
            pictures.append(picture)
        document.pictures(pictures, _PICTURE_HEIGHT, _ACROSS)
    document.save(path)
