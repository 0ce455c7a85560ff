"""Games in words, as HTML: how each goal came about, what to practise, and the figures."""

from collections.abc import Sequence

from fuzbai_app.analysis.findings import findings, goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis, Range, within
from fuzbai_app.analysis.summary import (
    ABANDONED,
    DRILL,
    INFERRED,
    game_line,
    player_totals,
    table_line,
    team_header,
    team_rows,
    unknown_angles,
)
from fuzbai_app.match.drills import title_of
from fuzbai_app.runtime.pages import template
from fuzbai_app.runtime.wording import clock_text, shortened

_NAME_IN_A_COLUMN = 16  # characters


def story_html(analysis: Analysis, span: Range) -> str:
    log = analysis.log
    return template("review_story.html").render(
        names=[shortened(name) for name in log.header.names],
        abandoned=ABANDONED if log.abandoned else "",
        drill=f"{title_of(log.header.drill)}. {DRILL}" if log.header.drill else "",
        table_line=f"{table_line(log.table)} {unknown_angles(log)}".strip(),
        times=_times(span),
        findings=findings(analysis, span),
        goals=[(goal, goal_story(analysis, goal)) for goal in within(analysis.goals, span)],
        inferred=INFERRED if log.calls_inferred else "",
        has_rods=log.table.has_rods,
        refereed=log.events is not None,
        clock_text=clock_text,
    )


def figures_html(analysis: Analysis, span: Range) -> str:
    figures = analysis.figures(span)
    header = team_header([shortened(name) for name in analysis.log.header.names])
    return template("review_figures.html").render(
        times=_times(span), header=header, rows=team_rows(figures), game_line=game_line(figures)
    )


def compared_html(analysis: Analysis) -> str:
    """One game's figures, narrow enough to stand beside others'."""
    header = team_header([shortened(name, _NAME_IN_A_COLUMN) for name in analysis.log.header.names])
    return template("review_comparison.html").render(header=header, rows=team_rows(analysis.figures()))


def totals_html(analyses: Sequence[Analysis]) -> str:
    """Empty if no game counts."""
    header, *rows = player_totals(analyses)
    if not rows:
        return ""
    rows = [[shortened(name), *cells] for name, *cells in rows]
    return template("review_comparison.html").render(header=header, rows=rows)


def _times(span: Range) -> list[str]:
    return [] if span == WHOLE else [clock_text(time) for time in span]
