"""Each kind of table as the page shows it."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from fuzbai_app.competition.listings import early_end_text
from fuzbai_app.competition.model import Competition
from fuzbai_app.competition.scheduler import SchedulerStatus
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.play.hosting.messages import LATEST_CALLS
from fuzbai_app.play.live.monitor import TableMonitor
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.spectators.messages import ShownCompetition

if TYPE_CHECKING:
    from fuzbai_app.importing.camera.monitor import CameraStatus

LIVE_TITLE = "Live table"
STALE_AFTER = 1.0  # s; a room needn't hear of shorter gaps


def simulated_view(setup: Setup, stamp: float, frame: Frame, board: Scoreboard, calls: list[Event]) -> ShownTable:
    names, latest = setup.titles, tuple(calls[-LATEST_CALLS:])
    return ShownTable("Simulated table", names, setup.played_table, stamp, frame, board, latest)


def monitored_view(monitor: TableMonitor) -> ShownTable:
    now, board, calls = time.perf_counter(), monitor.scoreboard(), tuple(monitor.referee.events[-LATEST_CALLS:])
    stale = monitor.health().age > STALE_AFTER
    return ShownTable(LIVE_TITLE, monitor.names, monitor.table, now, monitor.frame, board, calls, stale)


def camera_view(status: "CameraStatus", names: tuple[str, str], calls: tuple[Event, ...]) -> ShownTable:
    """The page draws the twin, and is never sent the camera's picture."""
    stale = not status.table_seen or time.perf_counter() - status.stamp > STALE_AFTER
    latest = calls[-LATEST_CALLS:]
    return ShownTable(LIVE_TITLE, names, status.table, status.stamp, status.frame, status.board, latest, stale)


def table_views(competition: Competition, status: SchedulerStatus) -> list[ShownTable]:
    views = []
    for number, at in sorted(status.shown.items()):
        title, names = f"Table {number + 1}", competition.names(at.game)
        view = ShownTable(title, names, competition.format.table, at.stamp, at.frame, at.board, at.calls)
        views.append(replace(view, unpaced=at.unpaced, early_end=early_end_text(competition, at.game)))
    return views


def competition_view(name: str, competition: Competition, status: SchedulerStatus) -> ShownCompetition:
    return ShownCompetition(name, competition, status.starting, list(status.missing), status.awaited)
