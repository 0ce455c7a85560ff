"""What the organiser can do. A runner notices each change, and stops a game that it overrules."""

import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fuzbai_app.agents.roster import REMOTE, checked
from fuzbai_app.competition.model import MAX_NAME, MAX_SCORE, MAX_TEAMS, Entrant, Game, Score, Standing, State
from fuzbai_app.competition.store import Store
from fuzbai_app.errors import FuzbaiError
from fuzbai_app.rest.ports import LOOPBACK, listen

_FIRST_PORT = 23400


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def entrant(others: Collection[Entrant], name: str, agent: str, port: int | None = None) -> Entrant:
    """A checked new team. A remote one without a port gets the first that is free."""
    name = unicodedata.normalize("NFC", name).strip()
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in name):
        raise FuzbaiError(f"A team's name is one line of 1 to {MAX_NAME} characters, not {name[:80]!r}.")
    if any(_folded(name) == _folded(team.name) for team in others):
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
    with store.changing() as competition:
        if any(game.tie and game.counted for game in competition.games.values()):
            raise FuzbaiError("The knock-out has begun, so no team can join.")
        store.put_team(entrant(competition.teams.values(), name, agent, port))


def withdraw(store: Store, name: str, undo: bool = False) -> None:
    with store.changing() as competition:
        team = next((team for team in competition.teams.values() if _folded(team.name) == _folded(name)), None)
        if team is None:
            raise FuzbaiError(f"There is no team named {name}.")
        if undo or team.standing is Standing.IN:
            out = Standing.RETIRED if competition.qualified else Standing.STRUCK
            store.put_team(replace(team, standing=Standing.IN if undo else out))


def _overrule(store: Store, game: Game, **changes: Any) -> None:
    with store.changing() as competition:
        now = competition.game(*game.key)
        store.put_game(replace(replace(now, attempt=now.attempt + 1, note=""), **changes))


def set_score(store: Store, game: Game, score: Score, log: Path | None = None) -> None:
    if not all(0 <= goals <= MAX_SCORE for goals in score):
        raise FuzbaiError(f"A score is two numbers from 0 to {MAX_SCORE}.")
    source = {"log": log.name} if log else {"note": "entered by hand"}
    _overrule(store, game, state=State.FINISHED, score=score, **source)


def void(store: Store, game: Game) -> None:
    _overrule(store, game, state=State.VOID)


def replay(store: Store, game: Game) -> None:
    """Its earlier log stays in the folder."""
    _overrule(store, game, state=State.PENDING, score=None, log="")


def start_now(store: Store, game: Game) -> None:
    """At the next free table, even if a remote team is missing or the rest are on hold."""
    _overrule(store, game, state=State.FORCED, score=None, log="")


def enter_result(store: Store, game: Game, score: Score | None, log: Path | None, fault: str = "") -> None:
    """From a table. It is dropped if the organiser has touched the game since it began."""
    with store.changing() as competition:
        if competition.game(*game.key).attempt == game.attempt:
            state = State.FAILED if fault else State.FINISHED
            store.put_game(replace(game, state=state, score=score, log=log.name if log else "", note=fault[:4000]))
