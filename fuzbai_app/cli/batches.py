"""A batch of games as `simulate` and `drill` play it."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

from fuzbai_app.cli.output import progress, warn
from fuzbai_app.play.matches.batch import GameResult, play_games
from fuzbai_app.play.matches.cluster import play_on_cluster
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.runtime.stopping import Stopped


def play_and_report(
    setups: Sequence[Setup],
    noun: str,
    report: Callable[[dict[int, GameResult], float], None],
    jobs: int,
    scheduler: str | None = None,
    debug: bool = False,
) -> None:
    """`report` gets the results by their place in `setups`, and the seconds taken.

    Neither a stop nor an agent's failure costs the games that are finished.
    """
    began, results, warned = time.perf_counter(), dict[int, GameResult](), set[str]()

    def keep(index: int, result: GameResult) -> None:
        results[index] = result
        for text in result.warnings:
            if text not in warned:
                warned.add(text)
                warn(text)

    playing = play_on_cluster(setups, scheduler, keep) if scheduler else play_games(setups, jobs, keep, debug)
    try:
        # A progress bar would draw over the debugger's prompt.
        with progress("Playing", visible=not debug) as show, closing(playing):
            for index, result in enumerate(playing):
                keep(index, result)
                show(len(results) / len(setups))
    except Stopped as stop:
        stop.add_note(f"Finished {noun}: {len(results)} of {len(setups)}.")
        raise
    finally:
        if results:
            report(results, time.perf_counter() - began)
