"""Reads the logs that Review was asked to open: one to replay, or several to compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from fuzbai_app.analysis.advice.games import RecentGames
from fuzbai_app.analysis.advice.results import Advice
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import GameSummary, result_of
from fuzbai_app.recording.copies import without_copies
from fuzbai_app.recording.games import game_at, games_of
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.log import GameAddress
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

MOST_KEPT = 12  # games whose whole analysis is kept, for a card each
# Seconds of logs that take about a third of a second. A comparison also needs the advice, which is most of its time.
_QUICK_REPLAY, _QUICK_COMPARISON = 900, 180
_EACH_LOG = 10  # seconds of log that cost as much as opening a file does


@dataclass(frozen=True)
class Opened:
    """In the order that was asked for, without the logs that can't be read."""

    results: dict[GameAddress, GameSummary]
    analyses: list[Analysis]  # of the first games
    advice: list[Advice]  # only where several were asked for
    faults: list[str]


def is_quick(paths: Sequence[Path]) -> bool:
    """Whether reading them takes less time than starting a process for it."""
    most = _QUICK_REPLAY if len(paths) == 1 else _QUICK_COMPARISON
    return all(total <= most for total in accumulate(describe(path).seconds + _EACH_LOG for path in paths))


def read_logs(paths: Sequence[Path], progress: Progress, time: float = 0.0) -> Opened:
    """Of a single recording, it reads the game at this time."""
    paths, copies = without_copies(paths)
    several, pool = len(paths) > 1, RecentGames()
    faults: dict[Path, str] = {}
    # Each by its log's place in `paths`, and its number in that log.
    results: dict[tuple[int, int], tuple[GameAddress, GameSummary]] = {}
    kept: dict[tuple[int, int], Analysis] = {}
    place = {path: number for number, path in enumerate(paths)}
    for done, path in enumerate(_oldest_first(paths) if several else paths):
        progress(done / len(paths))
        try:
            log = load_log(path)
        except FuzbaiError as error:
            faults[path] = str(error)
            continue
        for game in games_of(log) if several else [game_at(log, time)]:
            analysis, key = Analysis(game), (place[path], game.game_number)
            results[key], kept[key] = (game.address or path, result_of(analysis)), analysis
            if len(kept) > MOST_KEPT:
                del kept[max(kept)]
            if several:
                pool.add(analysis)
    return Opened(
        dict(results[key] for key in sorted(results)),
        [kept[key] for key in sorted(kept)],
        pool.advice(),
        [faults[path] for path in place if path in faults] + ([copies] if copies else []),
    )


def _oldest_first(paths: Sequence[Path]) -> list[Path]:
    """The advice goes by each player's latest games."""

    def began(path: Path) -> str:
        header = describe(path).header
        return header.started_at if header else ""

    return sorted(paths, key=began)
