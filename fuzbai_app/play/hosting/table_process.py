"""The loop of the table's process."""

import gc
from contextlib import closing

from fuzbai_app.core.table.frames import TICK
from fuzbai_app.play.hosting.messages import NewGame, Order, Report, Snapshot
from fuzbai_app.runtime.pipes import ChildEnd


def run_table(parent: ChildEnd[Order, Report]) -> None:
    # Imported here so that the window, which only names this function, doesn't load Bullet.
    from fuzbai_app.play.hosting.hosted_game import LONGEST_STALL, HostedGame

    gc.freeze()  # a full collection would hold the game up while it sweeps the imported libraries
    first = parent.first(NewGame)
    if first is None:
        return
    with closing(HostedGame(first, lambda report: parent.send(report, droppable=isinstance(report, Snapshot)))) as game:
        unread_ticks = 0
        for dropped in game.pacer.ticks_obeying(parent, game.obey):
            unread_ticks = unread_ticks + 1 if parent.backed_up else 0
            if unread_ticks * TICK > LONGEST_STALL:
                game.pause_for_people("The window stopped responding")
            game.tick(dropped, unseen=parent.backed_up)
