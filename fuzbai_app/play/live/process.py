"""The loop of the live connection's process."""

import signal
import sys

from fuzbai_app.core.table.frames import TICK
from fuzbai_app.play.live.controller import LiveController
from fuzbai_app.play.live.messages import Connect, LiveStatus, Order, Report
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.runtime.stopping import stop_when_console_closes


def run_live(parent: ChildEnd[Order, Report]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: setattr(parent, "open", False))  # even then, disarm first
    stop_when_console_closes()
    first = parent.first(Connect)
    if first is None:
        return
    controller = LiveController(
        first.address, lambda report: parent.send(report, droppable=isinstance(report, LiveStatus))
    )
    try:
        for _ in Pacer(TICK).ticks_obeying(parent, controller.obey):
            controller.tick()
    finally:
        if (ending := controller.close()) and ending.unanswered:  # the window has gone
            print(ending.text, file=sys.stderr)
