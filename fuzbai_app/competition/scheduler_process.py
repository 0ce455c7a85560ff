"""The scheduler in a process of its own, so that a busy window delays no remote team."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from fuzbai_app.competition.model import CompetitionGame, GameKey
from fuzbai_app.competition.scheduler import UPDATE_EVERY, Running, Scheduler
from fuzbai_app.competition.store import Store
from fuzbai_app.network.rest.mailbox import Traffic
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd

_RETRY_PORTS = 1.0  # s


@dataclass(frozen=True)
class Open:
    folder: Path
    host: str
    host_names: tuple[str, ...]


@dataclass(frozen=True)
class Allow:
    host_names: tuple[str, ...]


@dataclass(frozen=True)
class Hold:
    paused: bool
    game: CompetitionGame | None = None


@dataclass(frozen=True)
class RealTime:
    """For the games that begin from now on."""

    wanted: bool


@dataclass(frozen=True)
class Route:
    """Gives a remote team a seat at a table that isn't the scheduler's."""

    team: int
    pipe: Any


@dataclass(frozen=True)
class SchedulerStatus:
    going: bool
    running: dict[int, Running]
    missing: dict[GameKey, list[int]]
    traffic: dict[int, Traffic]
    shown: dict[int, Running] = field(default_factory=dict)  # to spectators


Order = Open | Allow | Hold | RealTime | Route
Report = SchedulerStatus | Problem


def run_scheduler(parent: ChildEnd[Order, Report]) -> None:
    if (first := parent.first(Open)) is None:
        return
    with (
        Store(first.folder) as store,
        store.sole_runner(),
        closing(Scheduler(store, first.host, lambda text: parent.send(Problem(text)))) as scheduler,
    ):
        scheduler.gateway.guard.allowed = first.host_names
        _serve(parent, store, scheduler)


def _serve(parent: ChildEnd[Order, Report], store: Store, scheduler: Scheduler) -> None:
    tried, said = 0.0, ""

    def open_ports() -> None:
        nonlocal tried, said
        if time.monotonic() - tried < _RETRY_PORTS:
            return
        tried = time.monotonic()
        try:
            scheduler.gateway.open(store.read().teams.values())
        except FuzbaiError as error:
            if str(error) != said:
                said = str(error)
                parent.send(Problem(said))

    open_ports()  # before any order routes one
    for _ in Pacer(UPDATE_EVERY).ticks_obeying(parent, partial(_obey, scheduler)):
        open_ports()
        scheduler.update()
        status = SchedulerStatus(
            scheduler.going, dict(scheduler.running), scheduler.missing, scheduler.traffic, scheduler.shown
        )
        parent.send(status, droppable=True)


def _obey(scheduler: Scheduler, order: Order) -> None:
    match order:
        case Hold(paused, game):
            scheduler.pause(paused, game)
        case Allow(host_names):
            scheduler.gateway.guard.allowed = host_names
        case RealTime(wanted):
            scheduler.real_time = wanted
        case Route(team, pipe):
            scheduler.gateway.route(team, pipe)
