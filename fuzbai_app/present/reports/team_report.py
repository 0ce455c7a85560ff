"""The report on several games: a page of conclusions, the totals, and a quarter of a page for each game."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap

from fuzbai_app.analysis.advice.games import advice_for
from fuzbai_app.analysis.advice.results import Advice, RodStatistics
from fuzbai_app.analysis.advice.rods import added, own_rods
from fuzbai_app.analysis.advice.wording import rod_rows
from fuzbai_app.analysis.chances.results import Chances, Judgement
from fuzbai_app.analysis.coaching import coaching_table
from fuzbai_app.analysis.match import Analysis, MatchStatistics
from fuzbai_app.analysis.summary import (
    ABANDONED,
    UNAVAILABLE,
    GameSummary,
    coaching_totals,
    result_of,
    table_line,
    totals_title,
)
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.present.plots import maps, traces
from fuzbai_app.present.reports.document import Document
from fuzbai_app.present.reports.match_report import drawn
from fuzbai_app.present.reports.progress_report import add_findings
from fuzbai_app.present.review.story import brief_caption, result_line, totals_with_chances
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.wording import counted, shortened

PASSES = 3  # over the logs, so that none has to stay in memory
_CONCLUDED = 4  # players, which is what a page holds
_COLUMNS = 6  # players in one table of totals
_NAME_IN_A_COLUMN = 16  # characters
_GAMES_A_PAGE = 4
JudgedGame = tuple[Analysis, Judgement | None]


class _Totals:
    """What one pass over the games adds up, by name."""

    def __init__(self, games: Iterable[JudgedGame]) -> None:
        self.results: list[GameSummary] = []
        self.rods: dict[str, tuple[RodStatistics, ...]] = {}
        self.assumed: set[str] = set()
        self.header, *self.rows = totals_with_chances(starmap(self._noted, games))

    def _noted(self, analysis: Analysis, judgement: Judgement | None) -> tuple[GameSummary, Chances | None]:
        chances = judgement.chances if judgement else None
        self.results.append(result_of(analysis))
        if chances:
            self.assumed.add(chances.assumed)
        if self.results[-1].stats.in_totals:
            for player in (player for player, _ in self.results[-1].players):
                key = name_key(player.name)
                self.rods[key] = added([self.rods.get(key, ()), own_rods(analysis, player, chances)])
        return self.results[-1], chances

    @property
    def games(self) -> list[MatchStatistics]:
        return [result.stats for result in self.results]

    def of(self, name: str) -> dict[str, str] | None:
        rows = (row for row in self.rows if name_key(row[0]) == name_key(name))
        return next((dict(zip(self.header, row, strict=True)) for row in rows), None)


def team_report(each_game: Callable[[], Iterable[JudgedGame]]) -> Document:
    """`each_game` is called for each of the `PASSES`."""
    document, totals = Document("FuzbAI report"), _Totals(each_game())
    players = [advice for advice in advice_for(analysis for analysis, _ in each_game()) if advice.games][:_CONCLUDED]
    _add_conclusions(document, players, totals)
    _add_totals(document, players, totals)
    _add_coaching(document, totals)
    for number, game in enumerate(each_game()):
        if not number % _GAMES_A_PAGE:
            document.new_page()
        _add_game(document, number + 1, *game)
    return document


def _add_conclusions(document: Document, players: Sequence[Advice], totals: _Totals) -> None:
    document.title(f"Conclusions from {counted(sum(game.in_totals for game in totals.games), 'game')}")
    weak, strong = (3, 1) if len(players) > 2 else (5, 3)
    for advice in players:
        document.heading(shortened(player_title(advice.player)))
        if own := totals.of(advice.player):
            document.text(_results(own))
        if rods := totals.rods.get(name_key(advice.player)):
            leaks = ", ".join(f"{rod.role.label} {rod.let_through} of {rod.shots_faced}" for rod in rods)
            document.text(f"Shots let through: {leaks}.")
        add_findings(document, advice, weak, strong)
    if len(totals.rows) > _CONCLUDED:
        document.aside(f"The totals also have {counted(len(totals.rows) - _CONCLUDED, 'other player')}.")
    if not players:
        document.text("There are no conclusions, since no game was played to its end.")


def _add_totals(document: Document, players: Sequence[Advice], totals: _Totals) -> None:
    document.title(totals_title(totals.games))
    # Turned on its side, since there are more statistics than a page is wide.
    for first in range(0, len(totals.rows), _COLUMNS):
        names, *lines = zip(totals.header, *totals.rows[first : first + _COLUMNS], strict=True)
        document.table([shortened(player_title(name), _NAME_IN_A_COLUMN) for name in names], lines)
    for assumed in sorted(totals.assumed):
        document.aside(assumed and f"Of some of the games: {assumed}")
    for advice in players[: 2 if len(totals.rows) <= _COLUMNS else 1]:
        if rods := totals.rods.get(name_key(advice.player)):
            document.heading(f"The rods of {shortened(player_title(advice.player))}")
            header, *rows = rod_rows(rods)
            document.table(header, rows)


def _add_coaching(document: Document, totals: _Totals) -> None:
    players = list(coaching_totals(totals.results).items())
    if players:
        document.heading("Passes, possessions and defence")
    for first in range(0, len(players), _COLUMNS):
        names, *rows = coaching_table(dict(players[first : first + _COLUMNS]))
        document.table([shortened(name, _NAME_IN_A_COLUMN) for name in names], rows)


def _results(own: dict[str, str]) -> str:
    words = "Won {Won}, drew {Drawn} and lost {Lost}. ".format_map(own) if own["Won"] != UNAVAILABLE else ""
    if UNAVAILABLE in (own["Goals"], own["Expected"]):
        return words
    words += "Scored {Goals} from chances worth {Expected}, ".format_map(own)
    return f"{words}and conceded {own['Against']} from chances worth {own['Exp. against']}."


def _add_game(document: Document, number: int, analysis: Analysis, judgement: Judgement | None) -> None:
    log = analysis.log
    document.heading(f"{number}. {result_line(analysis)}")
    notes = [f"{log.header.source_in_words}, {log.header.date}.", table_line(log.table)]
    if seen := analysis.in_sight().in_words:
        notes.append(seen)
    if log.abandoned:
        notes.append(ABANDONED)
    document.aside(" ".join(notes))
    kinds = (traces.ChanceRace, maps.RodLeaks) if judgement else (traces.BallSpeed, maps.HeatMap)
    chances = judgement.chances if judgement else None
    document.pictures([drawn(kind, analysis, chances, narrow=True) for kind in kinds], 160)
    if judgement and judgement.turning_points:
        points = judgement.turning_points
        document.table((), ((log.clock.text(point.shown_time), brief_caption(point)) for point in points))
