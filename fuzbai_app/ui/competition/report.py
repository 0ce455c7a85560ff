"""The report on a competition."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.competition import tables
from fuzbai_app.competition.store import Store
from fuzbai_app.errors import FuzbaiError
from fuzbai_app.hosting.jobs import Progress
from fuzbai_app.recording.reader import load_log
from fuzbai_app.ui.document import Document
from fuzbai_app.ui.plots.maps import MatchPicture
from fuzbai_app.ui.review.report import drawn

_ACROSS = 3


def write_report(folder: Path, path: Path, progress: Progress) -> None:
    with Store(folder) as store:
        competition = store.read()
    if path.suffix.lower() == ".csv":
        tables.save_standings(competition, path)
        return
    document = Document("FuzbAI competition report")
    document.title(store.folder.name)
    document.heading(f"Standings, by the scoring of {competition.format.scoring}")
    document.table(*tables.standings_table(competition))
    document.text(tables.LEGEND)
    if competition.qualified:
        document.heading("Knock-out")
        document.table(*tables.ties_table(competition))
    document.heading("Games")
    document.table(*tables.games_table(competition))
    logged = [
        (number, game) for number, game in tables.numbered_games(competition).items() if game.log and game.counted
    ]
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
            red, blue = competition.names(game)
            picture.write(above=f"{number}. {red[:14]} {tables.score_text(game)} {blue[:14]}")
            pictures.append(picture)
        document.pictures(pictures, 215, _ACROSS)
    document.save(path)
