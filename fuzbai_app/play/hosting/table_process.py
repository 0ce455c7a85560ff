"""The loop of the table's process."""

import gc
from contextlib import closing

from fuzbai_app.play.hosting.messages import NewGame, Order, Report, Snapshot
from fuzbai_app.runtime.pipes import ChildEnd


def run_table(parent: ChildEnd[Order, Report]) -> None:
    # Imported here so that the window, which only names this function, doesn't load Bullet.
    from fuzbai_app.play.hosting.hosted_game import HostedGame

    gc.freeze()  # a full collection would hold the game up while it sweeps the imported libraries
    first = parent.first(NewGame)
    if first is None:
        return
    with closing(HostedGame(first, lambda report: parent.send(report, droppable=isinstance(report, Snapshot)))) as game:
        for dropped in game.pacer.ticks_obeying(parent, game.obey):
            game.tick(dropped)
