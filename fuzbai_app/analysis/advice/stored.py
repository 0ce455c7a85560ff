"""Each log's statistics, kept in the user's cache folder until the log or the method changes."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fuzbai_app.analysis.advice.measures import Samples, take_samples, tally
from fuzbai_app.analysis.advice.results import RodStatistics
from fuzbai_app.analysis.advice.rods import own_rods
from fuzbai_app.analysis.advice.sides import Side, is_familiar, side_of
from fuzbai_app.analysis.chances.cache import Cache
from fuzbai_app.analysis.chances.judge import chances_of
from fuzbai_app.analysis.coaching import CoachingNumbers, CountedMoment
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.sight import TimeSeen
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.copies import fingerprint
from fuzbai_app.recording.games import lineup_of, load_game
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.log import GameInLog, GameSpan, Header, PositionSwap
from fuzbai_app.recording.players import participants
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import reading
from fuzbai_app.runtime.sources import source_digest


@dataclass(frozen=True)
class Listing:
    header: Header
    counts: bool  # it is no drill, and wasn't abandoned
    games: tuple[GameSpan, ...]
    swaps: tuple[PositionSwap, ...]


@dataclass(frozen=True)
class GameStatistics:
    """Each pair is red's and blue's."""

    familiar: bool
    in_sight: TimeSeen
    score: tuple[int, int] | None
    expected_goals: tuple[float, float] | None
    squared_chances: tuple[float, float]  # the variance of each
    rods: list[tuple[RodStatistics, ...]]  # each player's
    counted: list[list[CountedMoment]]  # likewise
    tallies: list[float]
    fingerprint: str  # the same for copies of one game


@dataclass(frozen=True)
class Occasions:
    samples: list[list[Samples]]


_LISTINGS, _STATISTICS, _OCCASIONS = Cache(Listing), Cache(GameStatistics), Cache(Occasions)


class StoredGame:
    """Only the header is read until more is asked for."""

    def __init__(self, path: Path, key: str, listing: Listing, number: int) -> None:
        """`number` counts a recording's games from 1, and is 0 for a log that is one game."""
        self.path, self._key, self.counts = path, f"{key}-{number}", listing.counts
        self._address, self.header, swaps = GameInLog(path, number) if number else path, listing.header, listing.swaps
        if number:
            self.header, swaps = lineup_of(listing.header, swaps, listing.games[number - 1])
        self.players = participants(self.header, swaps)

    def statistics(self) -> GameStatistics:
        return _STATISTICS.read(self._key) or self._measure()[0]

    def samples(self, team: Team) -> list[Samples]:
        return (_OCCASIONS.read(self._key) or self._measure()[1]).samples[team]

    def side(self, stats: GameStatistics, team: Team) -> Side:
        tallies = np.reshape(stats.tallies, (len(Team), -1, 3))
        return side_of(self.path, self.header, team, stats.familiar, stats.in_sight, stats.score, tallies)

    def _measure(self) -> tuple[GameStatistics, Occasions]:
        analysis = Analysis(load_game(self._address))
        chances, occasions = chances_of(analysis), Occasions(take_samples(analysis))
        shots = chances.shots if chances else ()
        red, blue = (float(sum(shot.chance**2 for shot in shots if shot.team is team)) for team in Team)
        stats = GameStatistics(
            is_familiar(analysis.log),
            analysis.in_sight(),
            analysis.log.score,
            chances.expected_goals() if chances else None,
            (red, blue),
            [own_rods(analysis, player, chances) for player in self.players],
            list(map(CoachingNumbers(analysis).of, self.players)),
            np.ravel([tally(samples) for samples in occasions.samples]).round(5).tolist(),
            f"{fingerprint(self.path)} {analysis.log.start}",
        )
        _STATISTICS.write(self._key, stats)
        _OCCASIONS.write(self._key, occasions)
        return stats, occasions


def stored_games(path: Path) -> list[StoredGame]:
    with reading(path):
        status = path.stat()
    facts = source_digest(), str(path.absolute()), status.st_size, status.st_mtime_ns
    key = hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]
    listing = _LISTINGS.read(key) or _list(path, key)
    return [StoredGame(path, key, listing, number) for number in range(1, len(listing.games) + 1) or [0]]


def _list(path: Path, key: str) -> Listing:
    entry = describe(path)
    if entry.header is None:
        raise FuzbaiError(entry.fault)
    counts = not (entry.abandoned or entry.header.drill)
    listing = Listing(replace(entry.header, params="", table=""), counts, entry.games, entry.swaps)
    _LISTINGS.write(key, listing)
    return listing
