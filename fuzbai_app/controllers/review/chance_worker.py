"""Asks the twin about logs. The batch engine runs in a process of its own, so the window never waits for it."""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from fuzbai_app.analysis.chances import judge
from fuzbai_app.analysis.chances.results import Chances, Judgement, ShotOptions
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.recording.games import load_game, path_of
from fuzbai_app.recording.log import GameAddress
from fuzbai_app.runtime.jobs import Done, JobRunner, Progress, Work

WORKING = "Playing each shot again in the twin…"
_RESTED = 0.15  # s for which the cursor must stay, so that looking for lanes doesn't slow a drag


class _Question(NamedTuple):
    work: Work
    answer: Callable[[Any], None]


class ChanceWorker:
    """One question of each topic waits, and a newer one takes its place."""

    def __init__(self, asked: Callable[[], None]) -> None:
        """After `asked` is called, call `poll` for as long as it is `busy`."""
        self._wake = asked
        self.problem = ""
        self._runner = JobRunner()
        self._waiting: dict[str, _Question] = {}
        self._asked: tuple[str, _Question] | None = None
        self._options_due = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._waiting) or self._runner.busy

    @property
    def status(self) -> str:
        return (self._runner.detour or WORKING) if self.busy else self.problem

    def judge(
        self,
        game: GameAddress,
        first: Callable[[list[Chances | None]], None],
        answer: Callable[[Judgement | None], None],
    ) -> None:
        """The chances come `first`, since the lanes and turning points take as long again."""
        self._ask("own chances", partial(_chances, [game]), first)
        self._ask("judgement", partial(_judgement, game), answer)

    def options(self, game: GameAddress, moment: float, answer: Callable[[ShotOptions | None], None]) -> None:
        self._ask("options", partial(_options, game, moment), answer)
        self._options_due = time.monotonic() + _RESTED

    def chances(self, games: Sequence[GameAddress], answer: Callable[[list[Chances | None]], None]) -> None:
        self._ask("chances", partial(_chances, games), answer)

    def _ask(self, topic: str, work: Work, answer: Callable[[Any], None]) -> None:
        self.forget(topic)
        self._waiting[topic], self.problem = _Question(work, answer), ""
        self._wake()

    def forget(self, topic: str) -> None:
        """Work that has begun goes on, so that no compiling is lost, but its answer is dropped."""
        self._waiting.pop(topic, None)
        if self._asked and self._asked[0] == topic:
            self._asked = None

    def poll(self) -> None:
        if ending := self._runner.poll():
            asked, self._asked = self._asked, None
            if asked and isinstance(ending, Done):
                asked[1].answer(ending.result)
            elif asked and not isinstance(ending, Done):
                self.problem = f"The twin couldn't judge this. {ending.text}"
        if self._waiting and not self._runner.busy:
            topic = next(iter(self._waiting))
            if topic == "options" and time.monotonic() < self._options_due:
                return
            self._asked = topic, self._waiting.pop(topic)
            self._runner.start(self._asked[1].work)

    def close(self) -> None:
        self._waiting.clear()
        self._runner.close(grace=0.0)


@lru_cache(1)
def _analysis(game: GameAddress, changed: int) -> Analysis:
    return Analysis(load_game(game))


def _read(game: GameAddress) -> Analysis:
    path = path_of(game)
    return _analysis(game, path.stat().st_mtime_ns if path.exists() else 0)


def _judgement(game: GameAddress, progress: Progress) -> Judgement | None:
    return judge.judgement_of(_read(game))


def _options(game: GameAddress, moment: float, progress: Progress) -> ShotOptions | None:
    return judge.options_at(_read(game), moment)


def _chances(games: Sequence[GameAddress], progress: Progress) -> list[Chances | None]:
    return [judge.chances_of(_read(game)) for game in games]
