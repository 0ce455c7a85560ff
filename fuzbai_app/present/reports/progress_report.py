"""A player's page, as a file."""

from pathlib import Path

from fuzbai_app.analysis.advice.results import Advice, Progress
from fuzbai_app.analysis.advice.wording import coaching_rows, headline, rod_rows
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.teams import Role
from fuzbai_app.present.plots.progress import LEGEND, SeriesPlot
from fuzbai_app.present.reports.document import Document
from fuzbai_app.runtime.stopping import uninterrupted
from fuzbai_app.runtime.wording import shortened

_ACROSS = 4  # plots
_LATEST = 10  # games that are listed


def add_findings(document: Document, advice: Advice, weak: int | None = None, strong: int | None = None) -> None:
    """At most so many of each kind."""
    for finding in advice.findings[:weak]:
        document.text(f"{finding.text} {finding.advice}", lead="Weak:")
    for finding in advice.strengths[:strong]:
        document.text(finding.text, lead="Strong:")
    document.aside(advice.basis)


def write_progress(progress: Progress, path: Path) -> None:
    with uninterrupted():
        _page(progress).save(path)


def _page(progress: Progress) -> Document:
    document, games = Document(f"FuzbAI: {player_title(progress.player)}"), len(progress.games)
    document.title(f"Progress of {player_title(progress.player)}")
    document.text(headline(progress))
    overall = progress.rating, progress.expected_for, progress.expected_against
    document.pictures([SeriesPlot(series, games) for series in overall], 220)
    document.aside(LEGEND)
    document.heading("Practise next")
    document.text(progress.practise_next)
    document.heading("What got better")
    for text in [change.text for change in progress.improved] or ["Nothing yet that chance alone wouldn't explain."]:
        document.text(text)
    if progress.worsened:
        document.heading("What got worse")
    for change in progress.worsened:
        document.text(change.text)
    document.heading("Findings")
    add_findings(document, progress.advice)
    if progress.rods:
        document.heading("Each rod, over all the games")
        header, *rows = rod_rows(progress.rods)
        document.table(header, rows)
        document.heading("Passes, possessions and defence")
        header, *rows = coaching_rows(progress)
        document.table(header, rows)
    _add_games(document, progress)
    document.new_page()
    for role in Role:
        statistics = [series for series in progress.rod_series if series.role is role and series.points]
        if statistics:
            document.heading(role.label.title())
        for first in range(0, len(statistics), _ACROSS):
            document.pictures(
                [SeriesPlot(series, games) for series in statistics[first : first + _ACROSS]], 190, _ACROSS
            )
    return document


def _add_games(document: Document, progress: Progress) -> None:
    document.heading("The latest games")
    rows = [
        (
            number,
            game.started_at[:10],
            shortened(player_title(game.opponent)),
            "{} : {}".format(*game.score) if game.score else "–",
            "{:.1f} : {:.1f}".format(*game.expected_goals) if game.expected_goals else "–",
        )
        for number, game in enumerate(progress.games, 1)
    ]
    document.table(("Game", "Date", "Against", "Score", "Expected goals"), rows[-_LATEST:])
    for reason in progress.unreadable:
        document.aside(reason)
