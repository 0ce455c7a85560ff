"""What the management port asks of the table, and what it is told."""

import queue
from concurrent.futures import Future
from enum import Enum, auto
from typing import Annotated

import pydantic
from pydantic_core import PydanticCustomError

from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.runtime.names import is_plain


def _one_line(name: str) -> str:
    if not is_plain(name):
        raise PydanticCustomError("name", "A name is one line without control characters")
    return name


Name = Annotated[str, pydantic.Field(max_length=200), pydantic.AfterValidator(_one_line)]


class Manage(Enum):
    START = auto()
    PAUSE = auto()
    RESET = auto()


class Names(pydantic.BaseModel):
    red: Name
    blue: Name


class Curtain(pydantic.BaseModel):
    blocked: bool


ManageRequest = Manage | Names | Curtain


class Manager:
    """The table takes each request between two ticks, and then completes its future."""

    def __init__(self) -> None:
        self.board, self.curtain = Scoreboard(), False
        self.requests: queue.SimpleQueue[tuple[ManageRequest, Future[None]]] = queue.SimpleQueue()

    def ask(self, what: ManageRequest) -> Future[None]:
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        self.requests.put((what, done))
        return done
