"""The process in which an agent file runs."""

import gc
import importlib.util
import multiprocessing
import os
import random
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Observation
from fuzbai_app.network.wire.commands import CommandList, checked_body, read_commands
from fuzbai_app.network.wire.state import camera_state
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import follow_parent

_EPOCH = 1_700_000_000.0  # s that the simulated clock shows as a game begins
_LONGEST_TRACEBACK = 8000  # characters
_MILLIMETRES = 20  # a target above this is taken for millimetres, and not for an overshoot of the range 0 to 1

AgentRequest = tuple[float, list[list[float]], tuple[int, int], bool]  # time, cameras' rows, score, just served
Replacement = tuple[Any, str, Any]  # a module or class, a name in it, and what the agent finds there


class AgentReply(NamedTuple):
    commands: list[Command]
    slept: float = 0.0  # simulated seconds
    refused: str = ""  # what was wrong with its commands
    raised: str = ""  # the traceback, if it failed on this frame
    took: float = 0.0  # seconds that it would have taken in real time
    in_millimetres: bool = False


class _Clock:
    """Stands in for the `time` module's clocks, so that a kick takes as long at any speed of simulation."""

    def __init__(self) -> None:
        self.now = self.slept = 0.0
        self._really_sleep = time.sleep

    def replacements(self) -> list[Replacement]:
        replaced: list[Replacement] = [(time, "sleep", self._sleep)]
        for name in ("time", "monotonic", "perf_counter"):
            replaced += [(time, name, self._read), (time, f"{name}_ns", lambda: round(self._read() * 1e9))]
        return replaced

    def _read(self) -> float:
        self.slept += 1e-6  # or a loop that waits for the clock would never end
        return _EPOCH + self.now + self.slept

    def _sleep(self, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self.slept += seconds
        else:
            self._really_sleep(seconds)


def _seed_everything(seed: int) -> list[Replacement]:
    """Seeds the shared generators. The replacements seed those that the agent makes without a seed."""
    source, seed_one, seed_shared = random.Random(seed), random.Random.seed, random.seed
    random.seed(source.getrandbits(32))
    np.random.seed(source.getrandbits(32))

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_one(self, source.getrandbits(64) if a is None else a, version)

    def shared(a: Any = None, version: int = 2) -> None:
        seed_shared(source.getrandbits(64) if a is None else a, version)

    numpy_bits = np.random.bit_generator, "randbits", source.getrandbits
    return [numpy_bits, (random.Random, "seed", seeded), (random, "seed", shared)]


def _load(path: Path, seed: int) -> Any:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        raise FuzbaiError("Its name must end in .py.")
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    if not hasattr(module, "PlayerAgent"):
        raise FuzbaiError("It has no class PlayerAgent. A script with its own REST loop plays as `remote`.")
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
    return module.PlayerAgent()


def own_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    ours = __file__, str(Path(__file__).with_name("debugged_agent.py")), "<frozen"
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "\n" + "".join(report.format()).rstrip()[-_LONGEST_TRACEBACK:]


def _answer(returned: Any, slept: float, took: float) -> AgentReply:
    body = returned if isinstance(returned, dict) else {"commands": [] if returned is None else returned}
    try:
        commands = read_commands(body)
    except FuzbaiError as error:
        return AgentReply([], slept, str(error), took=took)
    in_millimetres = any(command.position == 1.0 for command in commands) and any(
        given.translationTargetPosition > _MILLIMETRES for given in checked_body(CommandList, body).commands
    )
    return AgentReply(commands, slept, took=took, in_millimetres=in_millimetres)


class AgentFile:
    """One game's `PlayerAgent`. Load and ask it in its own folder, with `replacements` in place."""

    def __init__(self, path: Path, seed: int, real_time: bool) -> None:
        self._path, self._seed, self._clock, self._real_clock = path, seed, _Clock(), time.perf_counter
        self.replacements: list[Replacement] = [
            *_seed_everything(seed),
            *([] if real_time else self._clock.replacements()),
            (sys, "path", [str(path.parent), *sys.path]),
            (sys, "argv", [str(path)]),
            (sys, "dont_write_bytecode", True),  # a cache dated to the second would hide a quick edit
            (sys, "stdout", sys.stderr),  # standard output belongs to `--json`
        ]

    def load(self) -> AgentReply:
        self._agent = _load(self._path, self._seed)
        return AgentReply([])

    def answer(self, request: AgentRequest) -> AgentReply:
        clock, began = self._clock, self._real_clock()
        (clock.now, rows, score, served), clock.slept = request, 0.0
        if served and hasattr(self._agent, "reset"):
            self._agent.reset()
        returned = self._agent.process_data(camera_state(Observation(clock.now, np.array(rows)), score))
        return _answer(returned, clock.slept, self._real_clock() - began + clock.slept)


def reason_for(error: BaseException) -> str:
    return f" {error}" if isinstance(error, FuzbaiError) else own_traceback(error)


def run_agent(pipe: Any, path: Path, seed: int, real_time: bool) -> None:
    """Answers once when loaded and once for each frame. Text in place of an answer is the reason it ended."""
    follow_parent()
    multiprocessing.current_process().daemon = False  # the agent may start processes of its own
    os.dup2(2, 1)
    agent = AgentFile(path, seed, real_time)
    for owner, name, value in agent.replacements:
        setattr(owner, name, value)
    try:
        os.chdir(path.parent)
        loaded = agent.load()
        if real_time:
            gc.freeze()  # or each full collection would sweep its libraries, and it would miss frames
        pipe.send(loaded)
        while request := pipe.recv():
            try:
                answer = agent.answer(request)
            except Exception as error:
                if not real_time:
                    raise
                answer = AgentReply([], raised=own_traceback(error))
            pipe.send(answer)
    except BaseException as error:
        with suppress(OSError):  # the error may be that the table hung up
            pipe.send(reason_for(error))
