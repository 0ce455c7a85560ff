"""The report on one or more games."""

from collections.abc import Iterable, Iterator

from fuzbai_app.analysis.findings import findings, goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis, MatchFigures
from fuzbai_app.analysis.summary import game_line, player_totals, table_line, team_header, team_rows, totals_title
from fuzbai_app.drawing.plots import maps, traces
from fuzbai_app.drawing.plots.base import MatchPlot
from fuzbai_app.export.document import Document
from fuzbai_app.runtime.stopping import raise_if_stopped
from fuzbai_app.runtime.wording import clock_text, shortened

_Layout = tuple[tuple[int, tuple[type[MatchPlot], ...]], ...]  # each row's height and plots
_BALL_ONLY: _Layout = ((420, (maps.HeatMap,)), (150, (traces.BallSpeed,)))
_WITH_RODS: _Layout = (
    (290, (maps.RodPossession, maps.HeatMap)),
    (300, (maps.ShotMap, maps.PassMap)),
    (150, (traces.PossessionOverTime,)),
    (150, (traces.BallSpeed,)),
    (260, (traces.RodPositions,)),
)


def drawn(kind: type[MatchPlot], analysis: Analysis) -> MatchPlot:
    plot = kind()
    plot.for_print = True
    plot.write(above=kind.title)
    plot.show_range(analysis, WHOLE)
    return plot


def match_report(games: Iterable[Analysis], for_totals: Iterable[Analysis] | None) -> Document:
    """The totals come first, and take a pass of their own, so that no log has to stay in memory."""
    document = Document("FuzbAI match report")
    if for_totals is not None:
        _add_totals(document, for_totals)
    for analysis in games:
        _add_game(document, analysis)
    return document


def _add_totals(document: Document, analyses: Iterable[Analysis]) -> None:
    games: list[MatchFigures] = []

    def noted() -> Iterator[Analysis]:
        for analysis in analyses:
            games.append(analysis.figures())
            yield analysis

    header, *rows = player_totals(noted())
    document.title(totals_title(games))
    # Turned on its side, since there are more figures than a page is wide.
    for first in range(0, len(rows), 5):
        names, *lines = zip(header, *rows[first : first + 5], strict=True)
        document.table([shortened(name) for name in names], lines)


def _add_game(document: Document, analysis: Analysis) -> None:
    log, figures = analysis.log, analysis.figures()
    red, blue = log.header.names
    names = shortened(red), shortened(blue)
    document.title(
        f"{red} {figures.score[0]} : {figures.score[1]} {blue}" if figures.score else f"{red} against {blue}"
    )
    document.text(f"{log.header.source_in_words}, {log.header.date}. {table_line(log.table)}")
    document.text(game_line(figures))
    document.pictures([drawn(maps.MatchPicture, analysis)], 420)
    if log.table.has_rods or figures.fouls:
        document.table(team_header(names), team_rows(figures))
    else:
        document.text("Possession, shots and passes are unavailable without the table's rods.")
    if found := findings(analysis):
        document.heading("Findings")
        rows = ((names[f.team], f.text, " ".join(map(clock_text, f.moments[:5]))) for f in found)
        document.table(("Player", "Finding", "See"), rows)
    if analysis.goals:
        document.heading("Goals")
        rows = ((clock_text(goal.time), names[goal.team], goal_story(analysis, goal)) for goal in analysis.goals)
        document.table(("Time", "For", "How"), rows)
    if log.bookmarks:
        document.heading("Bookmarks")
        document.table(("Time", "Note"), ((clock_text(mark.time), mark.note) for mark in log.bookmarks))
    layout = _WITH_RODS if log.table.has_rods else _BALL_ONLY
    for height, kinds in layout:
        raise_if_stopped()
        document.pictures([drawn(kind, analysis) for kind in kinds], height)
