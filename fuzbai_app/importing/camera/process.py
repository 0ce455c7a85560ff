"""The camera's process, as a window drives it."""

import math
import signal
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import cv2

from fuzbai_app.core.table.events import Event
from fuzbai_app.importing.camera import messages as m
from fuzbai_app.importing.camera.devices import choose_camera
from fuzbai_app.importing.camera.monitor import CameraMonitor, favouring_low_delay
from fuzbai_app.importing.camera.scout import Hints
from fuzbai_app.importing.camera.sources import CameraSource, FileSource
from fuzbai_app.importing.camera.tracked import TrackedFrame
from fuzbai_app.importing.video.reading.source import reduced_size
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.runtime.stopping import stop_when_console_closes

_WIDEST_IN_A_GAME = 960  # px; beside the twin there is no room for more
_JPEG = cv2.IMWRITE_JPEG_QUALITY, 80


def run_camera(parent: ChildEnd[m.Order, m.Report]) -> None:
    """Runs until the window hangs up."""
    signal.signal(signal.SIGTERM, lambda *_: setattr(parent, "open", False))  # even then, close the recording
    stop_when_console_closes()
    if (first := parent.first(m.OpenCamera)) is None:
        return
    wanted = first.source
    source = (
        FileSource(wanted) if isinstance(wanted, Path) else CameraSource(choose_camera(wanted.name, wanted.address))
    )
    monitor = CameraMonitor(source, first.table, first.hints, lambda text: parent.send(Problem(text)))
    with favouring_low_delay(), monitor, ThreadPoolExecutor(1) as shrinker:
        shrinking: Future[None] | None = None
        shown: TrackedFrame | None = None
        told: tuple[Event, ...] = ()
        while parent.open:
            while (order := parent.receive(0.0)) is not None:
                _obey(monitor, order)
            monitor.update()
            parent.send(monitor.status(), droppable=True)
            if monitor.game.calls != told:
                parent.send(m.GameCalls(told := monitor.game.calls))
            has_room = not parent.backed_up and (shrinking is None or shrinking.done())
            if monitor.latest and monitor.latest is not shown and has_room:
                shrinking = shrinker.submit(_send_snapshot, parent, shown := monitor.latest, monitor.confirmed)


def _obey(monitor: CameraMonitor, order: m.Order) -> None:
    match order:
        case Hints():
            monitor.scout.search_again(order)
        case m.Confirm(right):
            monitor.confirmed = right
        case m.SetPlayers(names, goals):
            monitor.set_players(names, goals)
        case m.RecordGames(None):
            monitor.recorder.stop()
        case m.RecordGames(folder):
            monitor.recorder.folder = folder
        case m.CorrectScore(None):
            monitor.game.take_back_goal()
        case m.CorrectScore(scorer) if scorer is not None:
            monitor.game.add_goal(scorer)
        case m.NextGame():
            monitor.next_game()


def _send_snapshot(parent: ChildEnd[m.Order, m.Report], tracked: TrackedFrame, in_game: bool) -> None:
    size = tracked.picture.size
    shrink = math.ceil(max(size) / _WIDEST_IN_A_GAME) if in_game else 1
    _, jpeg = cv2.imencode(".jpg", tracked.picture.resized(reduced_size(size, shrink)), _JPEG)
    parent.send(m.CameraSnapshot(tracked.frame.time, jpeg.tobytes(), size, tracked.pixel))
