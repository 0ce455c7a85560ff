"""The competition's tables of text, the same on the screen, in the terminal and in exports."""

import csv
import unicodedata
from pathlib import Path

from fuzbai_app.competition.bracket import BYE, Bracket, Tie
from fuzbai_app.competition.model import Competition, CompetitionGame, GameState, KnockoutRound, Reason, TeamStatus
from fuzbai_app.competition.standings import standings
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.names import plain

KNOCK_OUT_COLUMNS = "Agent", "People", "Place"
LEGEND = "The columns Agent, People and Place show the results of the knock-out."
ADVANTAGE_LEGEND = "A number with + is a team's advantage from the qualification."
ROUNDS = {
    KnockoutRound.QUALIFICATION: "Qualification",
    KnockoutRound.LAST_16: "Last 16",
    KnockoutRound.QUARTER_FINAL: "Quarter-final",
    KnockoutRound.SEMI_FINAL: "Semi-final",
    KnockoutRound.THIRD_PLACE: "Third place",
    KnockoutRound.FINAL: "Final",
}
WITHDRAWALS = {TeamStatus.STRUCK: "withdrawn in the qualification", TeamStatus.RETIRED: "withdrawn in the knock-out"}
_STATES = {
    GameState.PENDING: "to play",
    GameState.FORCED: "to play, without waiting",
    GameState.FINISHED: "finished",
    GameState.FORFEIT: "forfeit",
    GameState.VOID: "void",
    GameState.FAILED: "failed",
}
_REASONS = {Reason.BY_HAND: "entered by hand", Reason.TABLE_STOPPED: "The table's process stopped unexpectedly."}
Table = tuple[tuple[str, ...], list[tuple[object, ...]]]


def standings_table(competition: Competition) -> Table:
    bracket = Bracket(competition)
    tallies, places = bracket.tallies(), {team: n for n, team in enumerate(bracket.final_order(), 1)}
    results = ("Pairs won", "Pairs drawn", "Pairs lost") if competition.format.by_pairs else ("Won", "Drawn", "Lost")
    header = "Rank", "Team", "Games", *results, "For", "Against", "Points", *KNOCK_OUT_COLUMNS
    ranked = standings(competition)
    rows: list[tuple[object, ...]] = [
        (
            rank,
            row.team.name,
            row.games,
            *vars(row.results).values(),
            row.goals_for,
            row.goals_against,
            row.points,
            *map(str, tallies.get(row.team.id, ("", ""))),
            places.get(row.team.id, ""),
        )
        for rank, row in enumerate(ranked, 1)
    ]
    if any(row.forfeits for row in ranked):
        return (*header, "Forfeits"), [(*cells, row.forfeits) for cells, row in zip(rows, ranked, strict=True)]
    return header, rows


def score_text(game: CompetitionGame) -> str:
    return "{} : {}".format(*game.counted) if game.counted else ""


def cause_lines(game: CompetitionGame) -> list[str]:
    return [plain(line) for line in (game.error or _REASONS.get(game.reason, "")).splitlines()]


def state_text(game: CompetitionGame) -> str:
    if cause := cause_lines(game):
        return f"{_STATES[game.state]}: {cause[0]}"
    return "" if game.state is GameState.FINISHED else _STATES[game.state]


def early_end_text(competition: Competition, game: CompetitionGame) -> str:
    """Tells an audience why a game was not played to its end. It never quotes an error."""
    if game.forfeited_by is not None:
        return f"{competition.teams[game.forfeited_by].name} forfeited"
    return "The table failed, so there is no result" if game.state is GameState.FAILED else ""


def numbered_games(competition: Competition) -> dict[int, CompetitionGame]:
    """Returns the qualification's games, and then those of the knock-out that are known."""
    counted = {game.key for game in competition.qualification}
    games = enumerate([*competition.schedule, *Bracket(competition).games], 1)
    return {number: game for number, game in games if game.tie or game.key in counted}


def sides(competition: Competition, game: CompetitionGame) -> tuple[str, str]:
    red, blue = competition.names(game)
    return (f"{red} (agent)", f"{blue} (people)") if game.tie else (red, blue)


def games_table(competition: Competition) -> Table:
    return ("Game", "Round", "Red", "Blue", "Score", "State"), [
        (number, ROUNDS[game.tie], *sides(competition, game), score_text(game), state_text(game))
        for number, game in numbered_games(competition).items()
    ]


def team_name(competition: Competition, team: int | None) -> str:
    return "…" if team is None else "bye" if team == BYE else competition.teams[team].name


def tie_score(tie: Tie, side: int) -> str:
    """Beside a team, a bracket shows its total or, before the tie has begun, any advantage that it has."""
    if tie.begun:
        return f"{tie.total[side]:g}"
    return f"+{tie.advantage[side]:g}" if tie.games and tie.advantage[side] else ""


def _tie_row(competition: Competition, tie: Tie) -> tuple[str, ...]:
    first, second = (game.counted or () for game in tie.games) if tie.games else ((), ())
    return (
        ROUNDS[tie.round],
        " : ".join(team_name(competition, team) for team in tie.teams),
        "{:g} : {:g}".format(*tie.advantage),
        " : ".join(map(str, first)),
        " : ".join(map(str, second[::-1])),
        "{:g} : {:g}".format(*tie.total) if tie.begun else "",
        team_name(competition, tie.winner),
    )


def ties_table(competition: Competition) -> Table:
    header = "Round", "Teams", "Advantage", "Agent 1 : people 2", "People 1 : agent 2", "Total", "Winner"
    return header, [_tie_row(competition, tie) for tie in Bracket(competition).ties if BYE not in tie.teams]


def _as_text(cell: object) -> object:
    """A spreadsheet would run a name that starts like a formula, so an apostrophe goes before it."""
    return f"'{cell}" if unicodedata.normalize("NFKC", str(cell)).startswith(("=", "+", "-", "@")) else cell


def save_standings(competition: Competition, path: Path) -> None:
    header, rows = standings_table(competition)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        writer.writerows(map(_as_text, row) for row in rows)
