"""The process in which an agent file runs."""

import gc
import importlib.util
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

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import follow_parent
from fuzbai_app.table.commands import Command
from fuzbai_app.table.frames import Observation
from fuzbai_app.wire.commands import read_commands
from fuzbai_app.wire.state import camera_state

_EPOCH = 1_700_000_000.0


class Answer(NamedTuple):
    commands: list[Command]
    slept: float = 0.0  # simulated seconds
    refused: str = ""  # what was wrong with its commands
    raised: str = ""  # the traceback, if it failed on this frame


class _Clock:
    """Stands in for the `time` module's clocks, so that a kick takes as long at any speed of simulation."""

    def __init__(self) -> None:
        self.now = self.slept = 0.0
        self._really_sleep = time.sleep

    def install(self) -> None:
        for name in ("time", "monotonic", "perf_counter"):
            setattr(time, name, self._read)
            setattr(time, f"{name}_ns", lambda: round(self._read() * 1e9))
        time.sleep = self._sleep  # type: ignore[assignment]

    def _read(self) -> float:
        self.slept += 1e-6  # or a loop that waits for the clock would never end
        return _EPOCH + self.now + self.slept

    def _sleep(self, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self.slept += seconds
        else:
            self._really_sleep(seconds)


def _seed_everything(seed: int) -> None:
    """The shared generators, and also those that the agent makes without a seed."""
    source, seed_one = random.Random(seed), random.Random.seed
    random.seed(source.getrandbits(32))
    np.random.seed(source.getrandbits(32))
    vars(np.random.bit_generator)["randbits"] = source.getrandbits

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_one(self, source.getrandbits(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign]
    random.seed = lambda a=None, version=2, shared=random.seed: shared(  # type: ignore[misc]
        source.getrandbits(64) if a is None else a, version
    )


def _load(path: Path, seed: int) -> Any:
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    sys.dont_write_bytecode = True  # a cache dated to the second would hide a quick edit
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


def _own_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [f for f in report.stack if f.filename != __file__ and not f.filename.startswith("<frozen")]
    return "\n" + "".join(report.format()).rstrip()[-8000:]


def _answer(returned: Any, slept: float) -> Answer:
    try:
        body = returned if isinstance(returned, dict) else {"commands": [] if returned is None else returned}
        return Answer(read_commands(body), slept)
    except FuzbaiError as error:
        return Answer([], slept, str(error))


def run_agent(pipe: Any, path: Path, seed: int, real_time: bool) -> None:
    """Answers once when loaded and once for each frame. Text in place of an answer is the reason it ended."""
    follow_parent()
    os.dup2(2, 1)  # standard output belongs to `--json`
    sys.stdout = sys.stderr
    clock = _Clock()
    _seed_everything(seed)
    if not real_time:
        clock.install()
    try:
        agent = _load(path, seed)
        if real_time:
            gc.freeze()  # or each full collection would sweep its libraries, and it would miss frames
        pipe.send(Answer([]))
        while job := pipe.recv():
            (clock.now, rows, score, served), clock.slept = job, 0.0
            try:
                if served and hasattr(agent, "reset"):
                    agent.reset()
                returned = agent.process_data(camera_state(Observation(clock.now, np.array(rows)), score))
            except Exception as error:
                if not real_time:
                    raise
                pipe.send(Answer([], raised=_own_traceback(error)))
            else:
                pipe.send(_answer(returned, clock.slept))
    except BaseException as error:
        with suppress(OSError):  # the error may be that the table hung up
            pipe.send(f" {error}" if isinstance(error, FuzbaiError) else _own_traceback(error))
