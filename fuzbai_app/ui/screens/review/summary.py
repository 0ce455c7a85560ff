"""The game in words: how each goal came about, what to practise, and the figures."""

from collections.abc import Iterable
from html import escape

from PySide6.QtWidgets import QTextBrowser

from fuzbai_app.analysis.findings import findings, goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis, Range, within
from fuzbai_app.analysis.summary import ABANDONED, game_line, team_rows
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.drawing import colours
from fuzbai_app.export.document import table_html
from fuzbai_app.runtime.wording import clock_text, shortened
from fuzbai_app.table.teams import Team

_MOST_LINKS = 8


def _links(times: Iterable[float]) -> str:
    return " ".join(f'<a href="at:{time:.3f}">{clock_text(time)}</a>' for time in list(times)[:_MOST_LINKS])


class Page(QTextBrowser):
    """Text whose times are links."""

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDefaultStyleSheet("h4 { margin: 6px 0 2px } p { margin: 2px 0 } td { padding-right: 6px }")
        self.anchorClicked.connect(lambda url: playhead.lead_up_to(float(url.path())))


def story_html(analysis: Analysis, span: Range) -> str:
    names = analysis.log.header.names

    def who(team: Team) -> str:
        return f'<b style="color: {colours.TEAM[team]}">{escape(shortened(names[team]))}</b>'

    goals = "".join(
        f"<tr><td>{_links([goal.time])}</td><td>{who(goal.team)}: {escape(goal_story(analysis, goal))}</td></tr>"
        for goal in within(analysis.goals, span)
    )
    found = "".join(f"<p>{who(f.team)}: {escape(f.text)} {_links(f.moments)}</p>" for f in findings(analysis, span))
    no_goals = "Unavailable: nobody refereed this log." if analysis.log.events is None else "None."
    abandoned = f"<p><i>{ABANDONED}</i></p>" if analysis.log.abandoned else ""
    return (
        f"{abandoned}{_scope(span)}<h4>Findings</h4>{found or '<p>Nothing stands out.</p>'}"
        f"<h4>Goals</h4>{f'<table>{goals}</table>' if goals else f'<p>{no_goals}</p>'}"
    )


def figures_html(analysis: Analysis, span: Range) -> str:
    figures, (red, blue) = analysis.figures(span), map(shortened, analysis.log.header.names)
    table = table_html(("", f"{red} (red)", f"{blue} (blue)"), team_rows(figures), "100%")
    return f"{_scope(span)}{table}<p>{game_line(figures)}</p>"


def _scope(span: Range) -> str:
    return "" if span == WHOLE else f"<p><i>From {clock_text(span[0])} to {clock_text(span[1])} only.</i></p>"
