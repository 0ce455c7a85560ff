"""Each kind of table as the page shows it."""

import time
from collections.abc import Mapping

from fuzbai_app.competition.model import Competition
from fuzbai_app.competition.scheduler import Running
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.play.hosting.messages import LATEST_CALLS
from fuzbai_app.play.live.monitor import TableMonitor
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.spectators.messages import ShownTable

LIVE_TITLE = "Live table"
STALE_AFTER = 1.0  # s; a room needn't hear of shorter gaps


def latest(calls: list[Event]) -> tuple[Event, ...]:
    return tuple(calls[-LATEST_CALLS:])


def simulated_view(setup: Setup, stamp: float, frame: Frame, board: Scoreboard, calls: list[Event]) -> ShownTable:
    red, blue = setup.seats
    return ShownTable(
        "Simulated table", (red.label, blue.label), setup.played_table, stamp, frame, board, latest(calls)
    )


def monitored_view(monitor: TableMonitor) -> ShownTable:
    return ShownTable(
        LIVE_TITLE,
        monitor.names,
        monitor.table,
        time.perf_counter(),
        monitor.frame,
        monitor.scoreboard(),
        latest(monitor.referee.events),
        stale=monitor.health().age > STALE_AFTER,
    )


def competition_views(competition: Competition, tables: Mapping[int, Running]) -> list[ShownTable]:
    views = []
    for number, running in sorted(tables.items()):
        if shot := running.snapshot:
            title, names = f"Table {number + 1}", competition.names(running.game)
            views.append(
                ShownTable(
                    title,
                    names,
                    competition.format.table,
                    shot.stamp,
                    shot.frame,
                    shot.board,
                    running.calls,
                    unpaced=running.unpaced,
                )
            )
    return views
