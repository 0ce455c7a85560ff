"""The rod steps without a window, under the same rules for arming."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.core.table.frames import TICK
from fuzbai_app.play.live import messages as m
from fuzbai_app.play.live.controller import LiveController
from fuzbai_app.play.live.driver import unfit
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.steps import STEPS, RodSteps
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pacing import Pacer

_READY_WITHIN = 5.0  # s


class Ending(NamedTuple):
    log: Path | None
    fault: str  # why the steps didn't run to their end


def _wait_until_fit(controller: LiveController, stopped: Callable[[], bool]) -> str:
    """Waits until the table can be driven, or else returns why it can't."""
    monitor, deadline, reason = controller.monitor, awake_time() + _READY_WITHIN, ""
    for _ in Pacer(TICK).ticks(stopped):
        controller.tick()
        if not (reason := unfit(monitor.health(), monitor.frame)) or awake_time() > deadline:
            return reason
    return "It was stopped."


def run_rod_steps(
    address: str,
    output: Path,
    cap: float,
    stopped: Callable[[], bool],
    progress: Callable[[float], None],
    warn: Callable[[str], None],
) -> Ending:
    endings: list[m.Disarmed] = []

    def hear(report: m.Report) -> None:
        if isinstance(report, m.Disarmed):
            endings.append(report)
        elif isinstance(report, Problem):
            warn(report.text)

    controller, recorder, player = LiveController(address, hear), None, None
    try:
        if reason := _wait_until_fit(controller, stopped):
            return Ending(None, f"Not armed. {reason}")
        recorder = RollingRecorder(output, warn, to_file=True, overwrite=True)
        controller.monitor.record(recorder)
        controller.obey(m.Arm(Seat(STEPS), cap))
        player = controller.player
        for _ in Pacer(TICK).ticks(lambda: stopped() or recorder.failed or controller.player is None):
            controller.obey(m.Heartbeat())
            controller.tick()
            if isinstance(player, RodSteps):
                progress(player.done)
        controller.obey(m.Disarm("The recording failed." if recorder.failed else "It was stopped."))
    finally:
        endings += filter(None, [controller.close()])
    whole = player is not None and player.finished and not any(ending.unanswered for ending in endings)
    fault = "" if whole else endings[0].text if endings else "Not armed."
    return Ending(recorder.paths[0] if recorder.paths else None, fault)
