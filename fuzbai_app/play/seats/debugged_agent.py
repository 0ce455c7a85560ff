"""An agent file in the table's own process, where `breakpoint()` and an editor's debugger reach it."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from fuzbai_app.play.seats.file_agent import FileAgent
from fuzbai_app.play.seats.file_process import AgentFile, AgentReply, AgentRequest, reason_for
from fuzbai_app.runtime.stopping import Stopped


class DebuggedAgent(FileAgent):
    """It has no time limits. While it runs, it has its own folder, clocks, random state and neighbouring modules."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        super().__init__(path, False, warn)

    def _start(self, seed: int) -> None:
        self._file = AgentFile(self._path, seed, real_time=False)
        self._random_states: Any = random.getstate(), np.random.get_state()
        self._modules: dict[str, ModuleType] = {}
        self._run(self._file.load)

    def _ask(self, request: AgentRequest) -> None:
        self._run(self._file.answer, request)

    def _receive(self, seconds: float) -> AgentReply | str:
        return self._answer

    def _watch_pace(self, took: float) -> None:
        """Time at a breakpoint says nothing of its speed."""

    def _run(self, work: Callable[..., AgentReply], *arguments: AgentRequest) -> None:
        self._answer: AgentReply | str
        with self._surroundings():
            try:
                self._answer = work(*arguments)
            except Stopped:
                raise
            except (Exception, SystemExit) as error:
                self._answer = reason_for(error)

    @contextmanager
    def _surroundings(self) -> Iterator[None]:
        with ExitStack() as undo:
            undo.enter_context(chdir(self._path.parent))
            for owner, name, value in self._file.replacements:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
            random.setstate(self._random_states[0])
            np.random.set_state(self._random_states[1])
            before = set(sys.modules)
            sys.modules.update(self._modules)
            yield
            self._random_states = random.getstate(), np.random.get_state()
            # The other side may have modules of the same names, and the next game loads them anew.
            self._modules = {name: sys.modules.pop(name) for name in set(sys.modules) - before if self._is_beside(name)}

    def _is_beside(self, module: str) -> bool:
        top = self._path.parent / module.partition(".")[0]
        return top.is_dir() or top.with_suffix(".py").is_file()
