"""Games in words, as HTML: the turning points, how each goal came about, and the statistics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from fuzbai_app.analysis.advice.results import LogMoment
from fuzbai_app.analysis.chances.captions import cover_in_words
from fuzbai_app.analysis.chances.results import Chances, Judgement, TurningPoint
from fuzbai_app.analysis.coaching import ROWS, CoachingNumbers
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis, Range, within
from fuzbai_app.analysis.summary import (
    ABANDONED,
    DRILL,
    INFERRED,
    UNAVAILABLE,
    GameSummary,
    game_line,
    table_line,
    team_header,
    team_rows,
    totals_of,
    unknown_angles,
)
from fuzbai_app.analysis.uncertain import uncertain_moments
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.drills.catalogue import title_of
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.pages import template
from fuzbai_app.runtime.wording import shortened

_NAME_IN_A_COLUMN = 16  # characters


def story_html(analysis: Analysis, span: Range, judgement: Judgement | None = None, status: str = "") -> str:
    """`status` says why there is no judgement yet."""
    log, points = analysis.log, judgement.turning_points if judgement else ()
    assumed = judgement.chances.assumed if judgement else ""
    return template("review_story.html").render(
        names=[shortened(name) for name in log.header.titles],
        abandoned=ABANDONED if log.abandoned else "",
        drill=f"{title_of(log.header.drill)}. {DRILL}" if log.header.drill else "",
        table_line=f"{table_line(log.table)} {unknown_angles(log)} {assumed}".strip(),
        times=_times(analysis, span),
        status=status,
        beaten=[team for team in Team if log.table.has_rods and goals_conceded(analysis, team)],
        points=[(n, point, brief_caption(point)) for n, point in enumerate(points) if within([point], span)],
        goals=[(n, goal, goal_story(analysis, goal)) for n, goal in enumerate(analysis.goals) if within([goal], span)],
        uncertain=within(uncertain_moments(analysis), span),
        seen=analysis.in_sight(span).in_words,
        inferred=INFERRED if log.calls_inferred else "",
        refereed=log.events is not None,
        clock_text=log.clock.text,
    )


def brief_caption(point: TurningPoint) -> str:
    """Without where a rod should have stood, which is best said where it is drawn."""
    cover = point.verdict.cover if point.verdict else None
    return point.caption.removesuffix(cover_in_words(cover)) if cover else point.caption


def statistics_html(analysis: Analysis, span: Range, chances: Chances | None = None) -> str:
    stats, numbers = analysis.statistics(span), CoachingNumbers(analysis, span)
    header = team_header([shortened(name) for name in analysis.log.header.titles])
    return template("review_statistics.html").render(
        times=_times(analysis, span),
        header=header,
        rows=statistic_rows(analysis, span, chances),
        game_line=game_line(stats),
        players=[shortened(title, 32) for title in numbers.table()[0]],
        counts=list(map(numbers.counts, numbers.players)),
        coaching=ROWS if analysis.attributed else (),
    )


def statistic_rows(analysis: Analysis, span: Range, chances: Chances | None) -> list[tuple[str, str, str]]:
    goals, *rows = team_rows(analysis.statistics(span))
    if chances is None:
        return [goals, *rows]
    red, blue = chances.expected_goals(span)
    return [goals, ("Expected goals", f"{red:.1f}", f"{blue:.1f}"), *rows]


def result_line(analysis: Analysis) -> str:
    (red, blue), score = map(shortened, analysis.log.header.titles), analysis.log.score
    return f"{red}\N{EN SPACE}{score[0]} : {score[1]}\N{EN SPACE}{blue}" if score else f"{red} against {blue}"


def compared_html(analysis: Analysis, chances: Chances | None) -> str:
    """One game's statistics, narrow enough to stand beside others'."""
    header = team_header([shortened(name, _NAME_IN_A_COLUMN) for name in analysis.log.header.titles])
    return template("review_comparison.html").render(header=header, rows=statistic_rows(analysis, WHOLE, chances))


def totals_html(games: Sequence[tuple[GameSummary, Chances | None]], waiting: bool) -> str:
    """Empty if no game counts."""
    header, *rows = totals_with_chances(games, "…" if waiting else UNAVAILABLE)
    if not rows:
        return ""
    rows = [[shortened(player_title(name), _NAME_IN_A_COLUMN), *cells] for name, *cells in rows]
    touches = header.index("Touches")  # which tell the least, and don't fit the window
    for line in (header, *rows):
        del line[touches]
    return template("review_comparison.html").render(header=header, rows=rows)


def _times(analysis: Analysis, span: Range) -> list[str]:
    return [] if span == WHOLE else [analysis.log.clock.text(time) for time in span]


def goals_conceded(analysis: Analysis, team: Team) -> list[LogMoment]:
    conceded = [goal for goal in analysis.goals if goal.team is not team and goal.kick and not goal.own]
    return [LogMoment(analysis.log.path, goal.time, team) for goal in conceded]


def totals_with_chances(
    games: Iterable[tuple[GameSummary, Chances | None]], unknown: str = UNAVAILABLE
) -> list[list[str]]:
    """A header and a row for each player, with expected goals beside the real ones. No game is kept in memory."""
    expected: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def results() -> Iterator[GameSummary]:
        for result, chances in games:
            if chances and result.stats.in_totals:
                goals = chances.expected_goals()
                for player, _ in result.players:
                    expected[name_key(player.name)].append((goals[player.team], goals[player.team.opponent]))
            yield result

    header, *rows = totals_of(results())
    place = header.index("Against") + 1
    header[place:place] = "Expected", "Exp. against"
    for row in rows:
        sums = [f"{sum(side):.1f}" for side in zip(*expected[name_key(row[0])], strict=True)]
        row[place:place] = sums or [unknown, unknown]
    return [header, *rows]
