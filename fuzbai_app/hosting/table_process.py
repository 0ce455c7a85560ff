"""The loop of the table's process."""

import gc
import time

from fuzbai_app.hosting.messages import NewGame, Order, Report, Snapshot
from fuzbai_app.runtime.pipes import ChildEnd


def run_table(post: ChildEnd[Order, Report]) -> None:
    # Imported here so that the window, which only names this function, doesn't load Bullet.
    from fuzbai_app.hosting.hosted_game import HostedGame

    gc.freeze()  # a full collection would hold the game up while it sweeps the imported libraries
    first = post.first(NewGame)
    if first is None:
        return
    table = HostedGame(first, lambda report: post.send(report, droppable=isinstance(report, Snapshot)))
    try:
        while post.open:
            order = post.receive(table.pacer.wait(time.perf_counter()))
            if order is not None:
                table.obey(order)
            if not table.pacer.wait(time.perf_counter()):
                table.tick()
    finally:
        table.close()
