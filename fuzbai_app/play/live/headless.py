"""Driving a table without a window, under the same rules for arming."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.core.table.frames import TICK
from fuzbai_app.play.live import messages as m
from fuzbai_app.play.live.controller import LiveController
from fuzbai_app.play.live.driver import unfit
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.steps import RodSteps
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.pacing import Pacer

_READY_WITHIN = 5.0  # s
_STOPPED = "It was stopped."


class Ending(NamedTuple):
    logs: list[Path]
    fault: str  # why it ended, unless its driver finished or it was told to stop
    finished: bool = False
    goals: tuple[int, int] = (0, 0)


def _wait_until_fit(controller: LiveController, stopped: Callable[[], bool]) -> str:
    """Waits until the table can be driven, or else returns why it can't."""
    monitor, deadline, reason = controller.monitor, awake_time() + _READY_WITHIN, ""
    for _ in Pacer(TICK).ticks(stopped):
        controller.tick()
        if not (reason := unfit(monitor.health(), monitor.frame)) or awake_time() > deadline:
            return reason
    return _STOPPED


def drive_table(
    address: str,
    seat: Seat,
    cap: float,
    make_recorder: Callable[[], RollingRecorder | None],
    stopped: Callable[[], bool],
    hear: Callable[[m.Report], None],
    progress: Callable[[float], None] = lambda _: None,
    unattended: bool = False,
) -> Ending:
    """If nobody had to confirm that hands are clear, it is `unattended`, and a driver may take long to load."""
    endings: list[m.Disarmed] = []

    def told(report: m.Report) -> None:
        if isinstance(report, m.Disarmed):
            endings.append(report)
        hear(report)

    controller, recorder, player = LiveController(address, told), None, None
    try:
        if reason := _wait_until_fit(controller, stopped):
            return Ending([], f"Not armed. {reason}")
        controller.monitor.names = seat.label, "opponent"
        controller.monitor.record(recorder := make_recorder())
        controller.obey(m.Arm(seat, cap, math.inf) if unattended else m.Arm(seat, cap))
        player = controller.player
        for _ in Pacer(TICK).ticks(lambda: stopped() or controller.player is None):
            controller.obey(m.Heartbeat())
            controller.tick()
            if isinstance(player, RodSteps):
                progress(player.done)
            if recorder and recorder.failed:
                controller.obey(m.Disarm("The recording failed."))
            elif controller.start_was_missed:
                return Ending(
                    [], "Not armed, because the agent took long to load. With --arm it starts when it is ready."
                )
        controller.obey(m.Disarm(_STOPPED))
    finally:
        goals = controller.monitor.referee.score
        endings += filter(None, [controller.close()])
    finished = player is not None and player.finished
    as_planned = bool(endings) and (finished or endings[0].reason == _STOPPED) and not endings[0].unanswered
    fault = "" if as_planned else endings[0].text if endings else "Not armed."
    return Ending(recorder.paths if recorder else [], fault, finished, goals)
