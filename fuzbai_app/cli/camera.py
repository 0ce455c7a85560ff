"""`fuzbai camera`."""

import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import call_line, warn
from fuzbai_app.cli.watch import Watch, WatchHost, print_address, spectators_page
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.network.rest.ports import LOOPBACK, Ports, address_of, listen
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.stopping import stop_on_signal

if TYPE_CHECKING:
    from fuzbai_app.importing.camera.monitor import CameraMonitor, CameraStatus

_LINGER = 2.0  # s for which a file's final score is still served
_REPEAT_AFTER = 60.0  # s before the same advice is given again
_CORNERS = "The floor's, in pixels, if the table isn't found: clockwise from red's goal line, a long side first."
_BALL = "The ball's pixel, if it isn't found. With a camera, leave the ball lying there, and give frame 0."


def camera(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A camera's number or name, or a video file.")],
    port: options.Port = Ports.red,
    host: Annotated[str, typer.Option(help="The port's address. 0.0.0.0 opens it to the network.")] = LOOPBACK,
    table: options.TableName = None,
    field: Annotated[str | None, typer.Option(metavar="WxH", help="Or only the field's size in mm.")] = None,
    corners: Annotated[str | None, typer.Option(metavar="x1,y1,…,x4,y4", help=_CORNERS)] = None,
    ball: Annotated[str | None, typer.Option(metavar="x,y@FRAME", help=_BALL)] = None,
    red: Annotated[str, typer.Option(metavar="NAME[+NAME]", help="Who plays red, the defender first.")] = "red",
    blue: Annotated[str, typer.Option(metavar="NAME[+NAME]", help="Who plays blue, likewise.")] = "blue",
    goals: Annotated[int, typer.Option(min=0, help="Goals that end a game; 0 for no limit.")] = 0,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder to record each game's log and video into.")
    ] = None,
    watch: Watch = None,
    watch_host: WatchHost = LOOPBACK,
) -> None:
    """Track a table live from a camera, and serve its state as the real table does. Ctrl+C ends it."""
    from fuzbai_app.importing.camera.monitor import CameraMonitor, favouring_low_delay
    from fuzbai_app.importing.camera.scout import Hints
    from fuzbai_app.importing.camera.sources import open_source
    from fuzbai_app.importing.video.annotations import read_click, read_corners
    from fuzbai_app.network.rest.camera_routes import CameraMailbox, camera_port
    from fuzbai_app.network.rest.guard import HostGuard
    from fuzbai_app.network.rest.server import Server
    from fuzbai_app.recording.players import read_sides
    from fuzbai_app.spectators.sources import camera_view

    names, played_on = read_sides(red, blue), options.table_or_field(table, field)
    hints = Hints(read_corners(corners) if corners else None, read_click(ball) if ball else None)
    mailbox = CameraMailbox(played_on, names)
    with (
        stop_on_signal() as stop,
        listen(host, port) as listener,
        CameraMonitor(open_source(source), played_on, hints, warn, mailbox.post) as monitor,
        closing(Server({listener: camera_port(mailbox)}, HostGuard())),
        spectators_page(watch_host, watch) as page,
        favouring_low_delay(),
    ):
        monitor.confirmed = True
        monitor.set_players(names, goals)
        monitor.recorder.folder = record
        print(f"{monitor.source.name}: {monitor.source.mode}", f"Serving {address_of(listener)}", sep="\n", flush=True)
        print_address(page)
        commentary = _Commentary(monitor)
        while not stop.is_set() and monitor.seconds_since_end < _LINGER:
            monitor.update()
            commentary.follow(status := monitor.status())
            if page:
                page.show([camera_view(status, names, monitor.game.calls)])
    for log in monitor.recorder.logs:
        print(f"Wrote {log}")
    print(monitor.delays.summary(), "The score is {} : {}.".format(*monitor.game.score))


class _Commentary:
    """Prints what has changed."""

    def __init__(self, monitor: "CameraMonitor") -> None:
        self._monitor, self._tracking = monitor, False
        self._calls: tuple[Event, ...] = ()
        self._said: dict[str, float] = {}

    def follow(self, status: "CameraStatus") -> None:
        monitor, now = self._monitor, time.perf_counter()
        if monitor.source.file and status.lacking:
            raise FuzbaiError(f"{status.lacking} {_remedy(status)}")
        lacking = status.lacking and f"{status.lacking} Still looking. {_remedy(status)}"
        fault = status.fault if monitor.seconds_since_end < 0 else ""  # a file's end is no trouble
        for text in filter(None, (fault, lacking, *status.tips)):
            if now - self._said.get(text, -_REPEAT_AFTER) >= _REPEAT_AFTER:
                warn(text)
            self._said[text] = now
        if status.knows_ball and not self._tracking:
            self._tracking = True
            print("The table and the ball were found. Tracking.", flush=True)
        if monitor.game.calls is not self._calls:
            before, self._calls = set(self._calls), monitor.game.calls
            for event in self._calls:
                if event not in before and event.call is not Call.SERVE:
                    print(call_line(event), flush=True)


def _remedy(status: "CameraStatus") -> str:
    if status.camera is None:
        return "You can give the floor's corners: --corners x1,y1,x2,y2,x3,y3,x4,y4."
    return "You can say where it lies: --ball x,y@FRAME."
