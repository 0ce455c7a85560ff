"""The hall in a process of its own, so that a busy window delays no remote team."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzbai_app.competition.model import Game, GameKey
from fuzbai_app.competition.scheduler import Running, Scheduler
from fuzbai_app.competition.store import Store
from fuzbai_app.hosting.messages import Problem
from fuzbai_app.rest.mailbox import Traffic
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.pipes import ChildEnd

_EVERY = 0.033  # s
_RETRY_PORTS = 1.0


@dataclass(frozen=True)
class Open:
    folder: Path
    host: str


@dataclass(frozen=True)
class Allow:
    host_names: tuple[str, ...]


@dataclass(frozen=True)
class Hold:
    paused: bool
    game: Game | None = None


@dataclass(frozen=True)
class Route:
    """Gives a remote team a seat at a table that isn't the hall's."""

    team: int
    pipe: Any


@dataclass(frozen=True)
class Status:
    going: bool
    running: dict[int, Running]
    missing: dict[GameKey, list[int]]
    traffic: dict[int, Traffic]


Order = Open | Allow | Hold | Route
Report = Status | Problem


def run_hall(post: ChildEnd[Order, Report]) -> None:
    if (first := post.first(Open)) is None:
        return
    try:
        with (
            Store(first.folder) as store,
            store.sole_runner(),
            closing(Scheduler(store, first.host, lambda text: post.send(Problem(text)))) as hall,
        ):
            _serve(post, store, hall)
    except FuzbaiError as error:
        post.send(Problem(str(error), fatal=True))
        post.first(Open)  # stay until the window has read it


def _serve(post: ChildEnd[Order, Report], store: Store, hall: Scheduler) -> None:
    tried, said = 0.0, ""
    while post.open:
        order = post.receive(_EVERY)
        if isinstance(order, Hold):
            hall.pause(order.paused, order.game)
        elif isinstance(order, Allow):
            hall.gateway.guard.allowed = order.host_names
        elif isinstance(order, Route):
            hall.gateway.route(order.team, order.pipe)
        if time.monotonic() - tried > _RETRY_PORTS:
            tried = time.monotonic()
            try:
                hall.gateway.open(store.read().teams.values())
            except FuzbaiError as error:
                if said != (said := str(error)):
                    post.send(Problem(said))
        hall.update()
        post.send(Status(hall.going, dict(hall.running), hall.missing, hall.traffic), droppable=True)
