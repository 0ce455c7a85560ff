"""The games of a recording. Its log holds them all, and each can be taken out as a log of its own."""

from contextlib import suppress
from dataclasses import fields, replace
from datetime import datetime, timedelta
from pathlib import Path

from fuzbai_app.core.table.events import STOPPAGES, Call, Event
from fuzbai_app.recording.log import Frames, GameAddress, GameInLog, GameSpan, Header, MatchLog, PositionSwap
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError


def games_of(log: MatchLog) -> list[MatchLog]:
    """A log without cuts is one game."""
    return [game_of(log, number) for number in range(1, len(log.games) + 1)] or [log]


def game_at(log: MatchLog, time: float) -> MatchLog:
    """Returns the game that is nearest to this time."""
    if not log.games:
        return log
    distances = [max(game.start - time, time - game.end) for game in log.games]
    return game_of(log, 1 + distances.index(min(distances)))


def game_of(log: MatchLog, number: int) -> MatchLog:
    """Games are numbered from 1. A game keeps the recording's times, its file and its video."""
    if not 1 <= number <= len(log.games):
        raise FuzbaiError(f"{log.path or 'The log'} has no game {number}.")
    start, end, *_ = span = log.games[number - 1]
    header, swaps = lineup_of(log.header, log.swaps, span)
    rows = log.frames.span(start, end)
    frames = Frames(*(getattr(log.frames, column.name)[rows] for column in fields(Frames)))
    return replace(
        log,
        header=header,
        frames=frames,
        events=log.events and _calls_within(log.events, float(frames.time[0]), end),
        bookmarks=tuple(mark for mark in log.bookmarks if start <= mark.time <= end),
        swaps=swaps,
        games=(),
        game_number=number,
    )


def lineup_of(
    header: Header, swaps: tuple[PositionSwap, ...], game: GameSpan
) -> tuple[Header, tuple[PositionSwap, ...]]:
    """Returns one game's header and swaps, from those of its recording."""
    own = replace(header, red=game.red, blue=game.blue, started_at=_later(header.started_at, game.start))
    return own, tuple(swap for swap in swaps if game.holds(swap.time))


def load_game(address: GameAddress) -> MatchLog:
    return game_of(load_log(address.path), address.number) if isinstance(address, GameInLog) else load_log(address)


def path_of(address: GameAddress) -> Path:
    return address.path if isinstance(address, GameInLog) else address


def _calls_within(events: tuple[Event, ...], start: float, end: float) -> tuple[Event, ...]:
    """Unless the cut falls into a rally, the game begins with the ball out of play."""
    before = [e.call for e in events if e.time < start and e.call in (Call.START, Call.SERVE, *STOPPAGES)]
    waiting = (Event(start, Call.START),) if before and before[-1] is not Call.SERVE else ()
    return *waiting, *(event for event in events if start <= event.time <= end)


def _later(started_at: str, seconds: float) -> str:
    with suppress(ValueError, OverflowError):
        return (datetime.fromisoformat(started_at) + timedelta(seconds=seconds)).isoformat(timespec="seconds")
    return started_at
