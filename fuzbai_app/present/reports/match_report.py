"""The report on one game."""

from fuzbai_app.analysis.advice.games import advice_for
from fuzbai_app.analysis.advice.rods import rod_statistics
from fuzbai_app.analysis.advice.wording import rod_rows
from fuzbai_app.analysis.chances.results import Chances, Judgement
from fuzbai_app.analysis.coaching import CoachingNumbers
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.analysis.summary import game_line, table_line, team_header
from fuzbai_app.analysis.uncertain import uncertain_moments
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.plots import maps, traces
from fuzbai_app.present.plots.base import MatchPlot
from fuzbai_app.present.reports.document import Document
from fuzbai_app.present.reports.progress_report import add_findings
from fuzbai_app.present.review.story import result_line, statistic_rows
from fuzbai_app.runtime.stopping import raise_if_stopped
from fuzbai_app.runtime.wording import shortened

_Layout = tuple[tuple[int, tuple[type[MatchPlot], ...]], ...]  # each row's height and plots
_BALL_ONLY: _Layout = ((420, (maps.MatchPicture,)), (420, (maps.HeatMap,)), (150, (traces.BallSpeed,)))
_WITH_RODS: _Layout = (
    (290, (maps.ShotMap, maps.RodLeaks)),
    (290, (maps.HeatMap, maps.RodPossession)),
    (300, (maps.MatchPicture, maps.PassMap)),
    (150, (traces.PossessionOverTime,)),
    (150, (traces.BallSpeed,)),
    (260, (traces.RodPositions,)),
)


def drawn(kind: type[MatchPlot], analysis: Analysis, chances: Chances | None = None, narrow: bool = False) -> MatchPlot:
    plot = kind()
    plot.for_print, plot.narrow = True, narrow
    plot.write(above=kind.title)
    plot.show_range(analysis, WHOLE, chances)
    return plot


def match_report(analysis: Analysis, judgement: Judgement | None = None) -> Document:
    document, log = Document("FuzbAI match report"), analysis.log
    chances, names = judgement.chances if judgement else None, [shortened(name) for name in log.header.titles]
    document.title(result_line(analysis))
    document.text(f"{log.header.source_in_words}, {log.header.date}. {table_line(log.table)}")
    document.text(game_line(analysis.statistics()))
    if judgement:
        document.pictures([drawn(traces.ChanceRace, analysis, chances)], 200)
        document.aside(judgement.chances.assumed)
    if judgement and judgement.turning_points:
        document.heading("Turning points")
        for point in judgement.turning_points:
            document.text(point.caption, lead=log.clock.text(point.shown_time))
    for advice in advice_for([analysis]):
        document.heading(f"Findings for {shortened(player_title(advice.player))}")
        add_findings(document, advice)
    document.heading("Statistics")
    if log.table.has_rods or analysis.statistics().fouls:
        document.table(team_header(names), statistic_rows(analysis, WHOLE, chances))
    else:
        document.text("Possession, shots and passes are unavailable without the table's rods.")
    if analysis.attributed:
        document.new_page()  # or a table of rods would be cut in two
    for team in Team:
        if rods := rod_statistics(analysis, team, chances):
            document.heading(f"The rods of {names[team]}")
            header, *rows = rod_rows(rods)
            document.table(header, rows)
    if analysis.attributed:
        document.heading("Passes, possessions and defence")
        players, *numbers = CoachingNumbers(analysis).table()
        document.table([shortened(title, 32) for title in players], numbers)
    if analysis.goals:
        document.heading("Goals")
        goals = ((log.clock.text(goal.time), names[goal.team], goal_story(analysis, goal)) for goal in analysis.goals)
        document.table(("Time", "For", "How"), goals)
    if uncertain := uncertain_moments(analysis):
        document.heading("Moments to check")
        document.table(("Time", "Why"), ((log.clock.text(moment.time), moment.reason) for moment in uncertain))
    if log.bookmarks:
        document.heading("Bookmarks")
        document.table(("Time", "Note"), ((log.clock.text(mark.time), mark.note) for mark in log.bookmarks))
    for height, kinds in _WITH_RODS if log.table.has_rods else _BALL_ONLY:
        raise_if_stopped()
        document.pictures([drawn(kind, analysis, chances) for kind in kinds], height)
    return document
