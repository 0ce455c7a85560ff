"""One player over many logs."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import numpy as np

from fuzbai_app.analysis.advice.games import RECENT, advise, own_play
from fuzbai_app.analysis.advice.results import Advice, GameLine, LogMoment, Progress, RodStatistics, Series
from fuzbai_app.analysis.advice.rods import added
from fuzbai_app.analysis.advice.stored import StoredGame, stored_games
from fuzbai_app.analysis.advice.trends import Trends, rating_series
from fuzbai_app.analysis.coaching import Count
from fuzbai_app.analysis.sight import TimeSeen
from fuzbai_app.play.seats.ladder import RATINGS
from fuzbai_app.recording.players import ALL_ROLES, Participant
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.stopping import interruptible

_MOST_NAMES = 30  # in a message


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    """One damaged log in a library shouldn't cost the page."""
    try:
        with interruptible():
            yield
    except FuzbaiError as error:
        faults.append(str(error))


def _stored(paths: Iterable[Path], faults: list[str]) -> Iterator[StoredGame]:
    for path in {os.path.realpath(path): path for path in paths}.values():
        games = []
        with _noting(faults):
            games = stored_games(path)
        yield from games


def _names(games: Iterable[StoredGame]) -> list[str]:
    names = [player.name for game in games for player in game.players]
    spelt = {name_key(name): name for name in names}
    return [spelt[key] for key, _ in Counter(map(name_key, names)).most_common()]


def names_in(paths: Iterable[Path]) -> list[str]:
    """Lists the names in the games that count, the commonest first."""
    return _names(game for game in _stored(paths, []) if game.counts)


def _began(game: StoredGame) -> tuple[float, int]:
    """Games of one batch may begin in the same second. One without a date comes first."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(game.header.started_at).timestamp(), game.header.seed
    return -math.inf, 0


def _own_games(name: str, games: Sequence[StoredGame]) -> list[tuple[StoredGame, Participant]]:
    """Lists the player's games, the oldest first. A player who met itself is taken as red."""
    named = [
        (game, player)
        for game in sorted(games, key=_began)
        for player in game.players
        if name_key(player.name) == name_key(name)
    ]
    # Someone who is named like a built-in agent doesn't get that agent's games.
    namesakes = [(game, player) for game, player in named if not game.header.built_in_agent(player.team)]
    own: dict[StoredGame, Participant] = {}
    for game, player in namesakes if namesakes and name_key(name) in RATINGS else named:
        own.setdefault(game, player)
    if not own:
        names = _names(games)
        more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
        raise FuzbaiError(
            f"Nobody called {name!r} plays in these logs. They have {', '.join(names[:_MOST_NAMES])}{more}."
        )
    return list(own.items())


def _practise_next(advice: Advice) -> str:
    if not advice.findings:
        return "No rod stands out as weak. Play more games, or a stronger opponent."
    first = advice.findings[0]
    return f"The {first.role.label}. {first.advice}"


def progress_of(name: str, paths: Sequence[Path], show: Callable[[float], None] = lambda _: None) -> Progress:
    """It runs the batch engine for each of the player's logs that isn't cached."""
    faults: list[str] = []
    stored = list(_stored(paths, faults))
    if not stored:
        raise FuzbaiError(faults[0] if faults else "There are no logs.")
    own = _own_games(name, stored)
    player = own[-1][1].name
    counting = [(game, held) for game, held in own if game.counts]
    read, lines, chances = [], [], []
    rods: list[tuple[RodStatistics, ...]] = []
    fingerprints = Counter[str]()
    coaching: dict[Count, list[LogMoment]] = {count: [] for count in Count}
    for done, (game, held) in enumerate(counting, 1):
        team, seat = held.team, game.players.index(held)
        show(done / len(counting))
        with _noting(faults):
            stats = game.statistics()
            fingerprints[stats.fingerprint] += 1
            if fingerprints[stats.fingerprint] > 1:
                continue
            side, goals, pair = game.side(stats, team), stats.expected_goals, (team, team.opponent)
            if held.roles != ALL_ROLES:
                side, _ = own_play(side, game.samples(team), held)
            goals = goals and (goals[team], goals[team.opponent])
            started = game.header.started_at
            lines.append(GameLine(game.path, started, team, side.opponent, side.opponent_rating, side.score, goals))
            chances.append([goals or (np.nan, np.nan), [stats.squared_chances[one] for one in pair]])
            read.append((game, side, held))
            rods.append(stats.rods[seat])
            for moment in stats.counted[seat]:
                coaching[moment.count].append(LogMoment(game.path, moment.time, team))

    sides, left_out = [side for _, side, _ in read], len(own) - len(counting)
    recent = [own_play(side, game.samples(side.team), held) for game, side, held in read[-RECENT:]]
    advice = advise(player, recent)
    if not sides:
        empty = Series("", "", "", ())
        return Progress(player, (), left_out, empty, empty, empty, (), (), advice, (), (), "", tuple(faults))
    trends, (expected, variances) = Trends(sides), np.transpose(chances, (1, 2, 0))
    return Progress(
        player,
        tuple(lines),
        left_out,
        rating_series(sides),
        trends.expected_goals(expected[0], variances[0], against=False),
        trends.expected_goals(expected[1], variances[1], against=True),
        tuple(trends.rod_series(advice.findings)),
        added(rods),
        advice,
        *trends.changes(),
        _practise_next(advice),
        tuple(faults),
        copies=fingerprints.total() - len(fingerprints),
        in_sight=TimeSeen.total(side.in_sight for side in sides),
        coaching=coaching if any(rods) else {},
    )
