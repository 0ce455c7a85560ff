"""The scheduler in a process of its own, so that a busy window delays no remote team."""

import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from fuzbai_app.competition.model import CompetitionGame
from fuzbai_app.competition.scheduler import UPDATE_EVERY, Scheduler, SchedulerStatus
from fuzbai_app.competition.store import Store
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd

_RETRY_PORTS = 1.0  # s


@dataclass(frozen=True)
class SchedulerOptions:
    """This is the first order. It is sent again whenever the allowed names or the pace change."""

    folder: Path
    host: str
    allowed_hosts: tuple[str, ...] = ()
    real_time: bool = False  # for the games that begin from now on


@dataclass(frozen=True)
class SetPaused:
    paused: bool
    game: CompetitionGame | None = None  # all of them if none


@dataclass(frozen=True)
class Route:
    """Gives a remote team a seat at a table that isn't the scheduler's."""

    team: int
    pipe: Any


Order = SchedulerOptions | SetPaused | Route
Report = SchedulerStatus | Problem


def run_scheduler(parent: ChildEnd[Order, Report]) -> None:
    if (first := parent.first(SchedulerOptions)) is None:
        return
    with (
        Store(first.folder) as store,
        store.sole_runner(),
        closing(Scheduler(store, first.host, lambda text: parent.send(Problem(text)))) as scheduler,
    ):
        _obey(scheduler, first)
        _serve(parent, store, scheduler)


def _serve(parent: ChildEnd[Order, Report], store: Store, scheduler: Scheduler) -> None:
    last_try, last_error = 0.0, ""

    def open_ports() -> None:
        nonlocal last_try, last_error
        if time.monotonic() - last_try < _RETRY_PORTS:
            return
        last_try = time.monotonic()
        try:
            scheduler.gateway.open(store.read().teams.values())
        except FuzbaiError as error:
            if str(error) != last_error:
                last_error = str(error)
                parent.send(Problem(last_error))

    open_ports()  # before any order routes one
    for _ in Pacer(UPDATE_EVERY).ticks_obeying(parent, partial(_obey, scheduler)):
        open_ports()
        scheduler.update()
        parent.send(scheduler.status, droppable=True)


def _obey(scheduler: Scheduler, order: Order) -> None:
    match order:
        case SetPaused(paused, game):
            scheduler.pause(paused, game)
        case SchedulerOptions():
            scheduler.gateway.guard.allowed, scheduler.real_time = order.allowed_hosts, order.real_time
        case Route(team, pipe):
            scheduler.gateway.route(team, pipe)
