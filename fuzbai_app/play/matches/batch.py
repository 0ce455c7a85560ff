"""Many games without a window, at full speed."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from fuzbai_app.core.table.events import Call
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Setup, seat_debugged, seat_player
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import parallel_map

MAX_GAMES = 100_000


@dataclass(frozen=True)
class GameResult:
    seed: int
    red: str
    blue: str
    score: tuple[int, int]
    duration: float  # of play
    fouls: tuple[int, int]
    dead_balls: int
    log: str | None
    simulated_seconds: float
    warnings: list[str]


def series(setup: Setup, games: int, swap: bool = False) -> list[Setup]:
    """Sets up games on consecutive seeds. With `swap`, the players change colours after each."""
    if not 1 <= games <= MAX_GAMES:
        raise FuzbaiError(f"The number of games must be from 1 to {MAX_GAMES}, not {games}.")
    swapped = setup.seats[1], setup.seats[0]
    return [replace(setup, seed=setup.seed + n, seats=swapped if swap and n % 2 else setup.seats) for n in range(games)]


def play_game(setup: Setup, debug: bool = False) -> GameResult:
    """With `debug`, agent files run in this process."""
    if not setup.rules.ends:
        raise FuzbaiError("Free play never ends, so it needs a window. Choose tournament or qualification rules.")
    warnings: list[str] = []
    with ExitStack() as stack:
        seat_one = seat_debugged if debug else seat_player
        players = [stack.enter_context(closing(seat_one(seat, warn=warnings.append))) for seat in setup.seats]
        match = None
        try:
            match = stack.enter_context(Match(setup, players, warnings.append))
            match.play()
        except FuzbaiError as error:
            if not any(player.failed for player in players):
                raise
            red, blue = setup.seats
            when = f"{match.sim.time:.2f} s into" if match else "before"
            game = f"the game with seed {setup.seed}, {red.label} as red against {blue.label}"
            raise FuzbaiError(f"{error}\nThis was {when} {game}.") from None
    referee, (red, blue) = match.referee, setup.seats
    return GameResult(
        seed=setup.seed,
        red=red.label,
        blue=blue.label,
        score=referee.score,
        duration=round(referee.played, 6),
        fouls=referee.fouls,
        dead_balls=sum(event.call is Call.DEAD_BALL for event in referee.events),
        log=str(match.log) if match.log else None,
        warnings=warnings,
        simulated_seconds=match.frame.time,
    )


def play_games(
    setups: Sequence[Setup], jobs: int = 1, keep: Callable[[int, GameResult], None] | None = None, debug: bool = False
) -> Generator[GameResult, None, None]:
    """Yields the same results, in order, for any number of jobs. At a stop, `keep` gets those that finished early."""
    return parallel_map(partial(play_game, debug=debug), setups, jobs, keep)
