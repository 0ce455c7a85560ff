"""The loop of the table's process."""

import gc
import time

from fuzbai_app.hosting.link import Post
from fuzbai_app.hosting.messages import NewGame, Order, Report, Snapshot


def run_table(post: Post[Order, Report]) -> None:
    # Imported here so that the window, which only names this function, doesn't load Bullet.
    from fuzbai_app.hosting.table import Table

    gc.freeze()  # a full collection would hold the game up while it sweeps the imported libraries
    first = post.first(NewGame)
    if first is None:
        return
    table = Table(first, lambda report: post.send(report, droppable=isinstance(report, Snapshot)))
    try:
        while post.open:
            order = post.receive(table.pacer.wait(time.perf_counter()))
            if order is not None:
                table.obey(order)
            if not table.pacer.wait(time.perf_counter()):
                table.tick()
    finally:
        table.close()
