"""The loop of the live connection's process."""

import signal
import sys
import time

from fuzbai_app.live.controller import LiveController
from fuzbai_app.live.messages import Connect, Order, Report, Status
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd


def run_live(post: ChildEnd[Order, Report]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: setattr(post, "open", False))  # even then, disarm first
    first = post.first(Connect)
    if first is None:
        return
    cockpit = LiveController(first.address, lambda report: post.send(report, droppable=isinstance(report, Status)))
    pacer = Pacer(time.perf_counter())
    try:
        while post.open:
            if (order := post.receive(pacer.wait(time.perf_counter()))) is not None:
                cockpit.obey(order)  # all that wait come before the next tick, since one may be Stop
            elif post.open and not pacer.wait(now := time.perf_counter()):
                pacer.ticked(now)
                cockpit.tick()
    finally:
        if (ending := cockpit.close()) and ending.unanswered:  # the window has gone
            print(ending.text, file=sys.stderr)
