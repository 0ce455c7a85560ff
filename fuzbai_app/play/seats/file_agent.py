"""The seat of a file with the lab's `PlayerAgent` class."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK, Observation
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.seats.file_process import AgentReply, AgentRequest, run_agent
from fuzbai_app.play.seats.player import Player
from fuzbai_app.runtime.deadlines import awake_time, wait_for
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import SPAWN, end_process, starting_children, without_main_script

LOAD_LIMIT, STEP_LIMIT = 30.0, 10.0  # s in which this process was running
_SAVE_LIMIT, _SAVE_LIMIT_REAL_TIME = 1.0, 0.1  # s after a game, in which it can save what it has learned
_PERIOD = 2  # ticks between two frames that it is given
_LATE_LEAST, _LATE_SHARE = 10, 0.2  # how many answers, and what share of them, must be late for a warning


class FileAgent(Player):
    """Its answer to one tick's frame counts from the next, whether or not the table waits for it.

    In real time an exception costs it that frame, a hang or a death leaves its rods still, and `warn` is told once.
    Otherwise all of these are raised.
    """

    def __init__(self, path: Path, real_time: bool, warn: Callable[[str], None]) -> None:
        self._path, self._real_time, self._warn = path, real_time, warn
        self._pipe: Any = None
        self._process: Any = None
        self._deadline: float | None = None  # while an answer is awaited
        self._asked_at = 0.0
        self._loaded = self.ready = False
        self._answers = self._late = 0
        self._warned: set[str] = set()

    @property
    def thinking_for(self) -> float:
        if self._deadline is None or not self._loaded:
            return 0.0
        return time.perf_counter() - self._asked_at  # by the wall clock, since real motors may be running

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        self._score, self._served = (0, 0), False
        self._ticks_to_next_frame, self._sleeps_until = 0, 0.0
        self._next_commands: list[Command] = []
        if self._real_time and self._pipe:
            return
        self.close()
        self._loaded = self.ready = self.failed = False
        self._start(seed)
        self._deadline = awake_time() + LOAD_LIMIT
        self._collect(0.0)

    def _start(self, seed: int) -> None:
        os.environ.setdefault("PYTHONHASHSEED", "0")  # the order of its sets must repeat too
        # Dask's and Gymnasium's workers are daemons, which may have no children. This child never outlives its parent.
        SPAWN.current_process().daemon = False
        self._pipe, theirs = SPAWN.Pipe()
        # As a daemon, it doesn't hold up a script that ends without closing it.
        self._process = SPAWN.Process(target=run_agent, args=(theirs, self._path, seed, self._real_time), daemon=True)
        with starting_children(), without_main_script():
            self._process.start()
        theirs.close()

    def _ask(self, request: AgentRequest) -> None:
        with suppress(OSError):  # `_receive` notices a death
            self._pipe.send(request)

    def _receive(self, seconds: float) -> AgentReply | str | None:
        """Text is the reason why it ended, and None no answer yet."""
        try:
            return self._pipe.recv() if wait_for(self._pipe.poll, seconds) else None
        except (EOFError, OSError):
            self._process.join(0.1)
            return f" Its process ended with code {self._process.exitcode}."

    def served(self) -> None:
        self._served = True

    def scored(self, score: tuple[int, int]) -> None:
        self._score = score

    def act(self, seen: Observation) -> Sequence[Command]:
        self._collect(seen.time)
        self._ticks_to_next_frame -= 1
        if not self._loaded or self._deadline is not None or seen.time < self._sleeps_until:
            return ()
        commands, self._next_commands = self._next_commands, []
        if self._ticks_to_next_frame <= 0:
            self._ask((seen.time, seen.rows.tolist(), self._score, self._served))
            self._ticks_to_next_frame, self._served = _PERIOD, False
            self._asked_at, self._deadline = time.perf_counter(), awake_time() + STEP_LIMIT
        return commands

    def _collect(self, now: float) -> None:
        if self._deadline is None:
            return
        left = self._deadline - awake_time()
        answer = self._receive(0.0 if self._real_time else max(0.0, left))
        if isinstance(answer, AgentReply):
            self.ready = self._loaded
            self._loaded, self._deadline, self._next_commands = True, None, answer.commands
            if not self._real_time:  # where its sleep has taken no time yet
                self._sleeps_until = now + round(answer.slept, 2) - 1e-9
                self._watch_pace(answer.took)
            if answer.refused:
                self._warn_once("gave commands that were ignored: ", answer.refused)
            if answer.in_millimetres:
                self._warn_once(
                    "seems to send millimetres. ",
                    "translationTargetPosition runs from 0 to 1 of the rod's travel, and more means the end stop.",
                )
            if answer.raised:
                self._warn_once("raised an error and missed a frame. Only its first error is shown.", answer.raised)
        elif answer is not None:
            self._fail(answer)
        elif left <= 0 or not self._real_time:
            self._fail(
                f" It hangs: process_data gave no answer within {STEP_LIMIT:g} s."
                if self._loaded
                else f" It did not finish importing within {LOAD_LIMIT:g} s. Does it loop when imported?"
            )

    def _watch_pace(self, took: float) -> None:
        self._answers += 1
        self._late += took > _PERIOD * TICK
        if self._late >= max(_LATE_LEAST, _LATE_SHARE * self._answers):
            self._warn_once(
                "is too slow for real time: ",
                f"{_LATE_SHARE:.0%} or more of its answers took over {_PERIOD * TICK * 1000:.0f} ms on this computer. "
                "At a real table it would miss frames.",
            )

    def _warn_once(self, what: str, detail: str) -> None:
        if what not in self._warned:
            self._warned.add(what)
            self._warn(f"{self._path.name} {what}{detail}")

    def _fail(self, reason: str) -> None:
        text = f"The agent {self._path.name} {'stopped' if self._loaded else 'did not load'}.{reason}"
        self.failed = True
        self.close()
        if not self._real_time:
            raise FuzbaiError(text)
        self._warn(text)

    def close(self) -> None:
        if self._pipe:
            self._pipe.close()
            grace = _SAVE_LIMIT_REAL_TIME if self._real_time else _SAVE_LIMIT
            end_process(self._process, 0.0 if self.failed else grace)
        self._pipe = self._deadline = None
        self._loaded = False
