"""What the organiser can do. A runner notices each change, and stops a game that it overrules."""

import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fuzbai_app.competition.model import (
    FORFEIT_GOALS,
    MAX_NAME,
    MAX_SCORE,
    MAX_TEAMS,
    Competition,
    CompetitionGame,
    Entrant,
    GameEnd,
    GameState,
    Reason,
    Score,
    TeamStatus,
)
from fuzbai_app.competition.store import Store
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.ports import LOOPBACK, listen
from fuzbai_app.play.seats.roster import REMOTE, checked
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import is_plain, name_key

_FIRST_PORT = 23400
_LONGEST_ERROR = 10_000  # characters; a traceback's cause is at its end, so this is above what an agent reports


def entrant(others: Collection[Entrant], name: str, agent: str, port: int | None = None) -> Entrant:
    """Returns a checked new team. A remote one without a port gets the first that is free."""
    name = unicodedata.normalize("NFC", name).strip()
    if not 0 < len(name) <= MAX_NAME or not is_plain(name):
        raise FuzbaiError(f"A team's name is one line of 1 to {MAX_NAME} characters, not {name[:80]!r}.")
    if any(name_key(name) == name_key(team.name) for team in others):
        raise FuzbaiError(f"There is already a team named {name}.")
    if len(others) >= MAX_TEAMS:
        raise FuzbaiError(f"A competition has at most {MAX_TEAMS} teams.")
    try:
        agent = checked(agent, REMOTE)
        port = _free_port(others, port) if agent == REMOTE else None
    except FuzbaiError as error:
        raise FuzbaiError(f"{name}: {error}") from None
    return Entrant(max((team.id for team in others), default=0) + 1, name, agent, port)


def _free_port(others: Collection[Entrant], port: int | None) -> int:
    owners = {team.port: team.name for team in others}
    if port is None:
        for candidate in range(_FIRST_PORT, _FIRST_PORT + 500):
            with suppress(FuzbaiError):
                return _free_port(others, candidate)
    if port is None or not 1 <= port <= 65535:
        raise FuzbaiError("A port is a number from 1 to 65535.")
    if port in owners:
        raise FuzbaiError(f"Port {port} is taken by {owners[port]}.")
    listen(LOOPBACK, port).close()
    return port


def register(store: Store, name: str, agent: str, port: int | None = None) -> None:
    register_all(store, [(name, agent, port)])


def register_all(store: Store, entries: Iterable[tuple[str, str, int | None]]) -> None:
    """Registers all of the teams or, if one is refused, none."""
    with store.changing() as competition:
        if any(game.tie and game.counted for game in competition.games.values()):
            raise FuzbaiError("The knock-out has begun, so no team can join.")
        teams = list(competition.teams.values())
        for entry in entries:
            teams.append(entrant(teams, *entry))
            store.put_team(teams[-1])


def _team_named(competition: Competition, name: str) -> Entrant:
    for team in competition.teams.values():
        if name_key(team.name) == name_key(name):
            return team
    raise FuzbaiError(f"There is no team named {name}.")


def withdraw(store: Store, name: str, undo: bool = False) -> None:
    with store.changing() as competition:
        team = _team_named(competition, name)
        if undo or team.standing is TeamStatus.IN:
            out = TeamStatus.RETIRED if competition.qualified else TeamStatus.STRUCK
            store.put_team(replace(team, standing=TeamStatus.IN if undo else out))


def _overruled(game: CompetitionGame, **changes: Any) -> CompetitionGame:
    return replace(replace(game, attempt=game.attempt + 1, reason=Reason.NONE, error=""), **changes)


def _overrule(store: Store, game: CompetitionGame, **changes: Any) -> None:
    with store.changing() as competition:
        store.put_game(_overruled(competition.game(*game.key), **changes))


def set_score(store: Store, game: CompetitionGame, score: Score, log: Path | None = None) -> None:
    if not all(0 <= goals <= MAX_SCORE for goals in score):
        raise FuzbaiError(f"A score is two numbers from 0 to {MAX_SCORE}.")
    source = {"log": log.name} if log else {"reason": Reason.BY_HAND}
    _overrule(store, game, state=GameState.FINISHED, score=score, **source)


def void(store: Store, game: CompetitionGame) -> None:
    _overrule(store, game, state=GameState.VOID)


def replay(store: Store, game: CompetitionGame) -> None:
    """Puts a game back among those to play. Its earlier log stays in the folder."""
    _overrule(store, game, state=GameState.PENDING, score=None, log="")


def undo_forfeits(store: Store, name: str) -> int:
    """Puts all the games that this team forfeited back among those to play, and returns how many."""
    with store.changing() as competition:
        team = _team_named(competition, name)
        if not (games := competition.forfeits(team.id)):
            raise FuzbaiError(f"{team.name} has forfeited no game.")
        for game in games:
            store.put_game(_overruled(game, state=GameState.PENDING, score=None, log=""))
    return len(games)


def start_now(store: Store, game: CompetitionGame) -> None:
    """Starts a game at the next free table, even if a remote team is missing or the rest are on hold."""
    _overrule(store, game, state=GameState.FORCED, score=None, log="")


def _forfeit_score(competition: Competition, score: Score, failed_team: Team) -> Score:
    """The other team keeps any more goals that it has, so that crashing never pays."""
    goals = max(competition.format.goals or FORFEIT_GOALS, score[failed_team.opponent])
    return (0, goals) if failed_team is Team.RED else (goals, 0)


def enter_result(store: Store, game: CompetitionGame, end: GameEnd) -> None:
    """Stores a table's result, unless the organiser has changed the game since it began."""
    with store.changing() as competition:
        if competition.game(*game.key).attempt != game.attempt:
            return
        if end.failed_team is not None:
            game = replace(game, state=GameState.FORFEIT, score=_forfeit_score(competition, end.score, end.failed_team))
        elif end.reason:
            game = replace(game, state=GameState.FAILED, score=None)
        else:
            game = replace(game, state=GameState.FINISHED, score=end.score)
        log = end.log.name if end.log else ""
        store.put_game(replace(game, log=log, reason=end.reason, error=end.error[:_LONGEST_ERROR]))
