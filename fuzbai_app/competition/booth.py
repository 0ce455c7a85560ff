"""The process of one of the competition's tables."""

import time
from dataclasses import dataclass
from pathlib import Path

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.hosting import messages as m
from fuzbai_app.hosting.link import Post
from fuzbai_app.referee.rules import PlayMode

_SHOWN_EVERY = 0.033  # s


@dataclass(frozen=True)
class Ended:
    score: tuple[int, int] | None
    log: Path | None
    fault: str = ""


Report = m.Snapshot | m.Trouble | Ended


def run_booth(post: Post[m.Order, Report]) -> None:
    while game := post.first(m.NewGame):
        try:
            post.send(_play(post, game))
        except FuzbaiError as error:
            post.send(Ended(None, None, str(error)))


def _play(post: Post[m.Order, Report], game: m.NewGame) -> Ended:
    from fuzbai_app.hosting.table import Table

    shown, trouble = 0.0, ""

    def tell(report: m.Report) -> None:
        nonlocal shown, trouble
        if isinstance(report, m.Snapshot) and report.stamp - shown > _SHOWN_EVERY:
            shown = report.stamp
            post.send(report, droppable=True)
        elif isinstance(report, m.Trouble):
            trouble = report.text
            post.send(report)

    table = Table(game, tell)
    try:
        while post.open and (mode := table.match.referee.mode) is not PlayMode.FINISHED:
            rushing = game.setup.hasty and mode is not PlayMode.PAUSED
            if (order := post.receive(0.0 if rushing else table.pacer.wait(time.perf_counter()))) is not None:
                table.obey(order)
            elif rushing:
                table.rush()
            elif not table.pacer.wait(time.perf_counter()):
                table.tick()
            if any(player.failed for player in table.match.players):
                return Ended(None, table.match.log, trouble)
        return Ended(table.match.referee.score, table.match.log)
    finally:
        table.close()
