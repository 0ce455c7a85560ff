"""Each player's totals, with the twin's expected goals beside the real ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.summary import UNAVAILABLE, GameSummary, totals_of
from fuzbai_app.core.table.teams import Team


def totals_with_chances(
    games: Iterable[tuple[GameSummary, Chances | None]], unknown: str = UNAVAILABLE
) -> list[list[str]]:
    """A header and a row for each name. No game is kept, so there may be any number."""
    expected: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def results() -> Iterator[GameSummary]:
        for result, chances in games:
            if chances and result.stats.in_totals:
                goals = chances.expected_goals()
                for team, name in zip(Team, result.names, strict=True):
                    expected[name.strip().casefold()].append((goals[team], goals[team.opponent]))
            yield result

    header, *rows = totals_of(results())
    place = header.index("Against") + 1
    header[place:place] = "Expected", "Exp. against"
    for row in rows:
        sums = [f"{sum(side):.1f}" for side in zip(*expected[row[0].strip().casefold()], strict=True)]
        row[place:place] = sums or [unknown, unknown]
    return [header, *rows]
