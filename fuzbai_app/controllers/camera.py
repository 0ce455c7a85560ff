"""The Live table screen's model while it uses a camera: the set-up, the camera's process, and what it last said."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

import numpy as np

from fuzbai_app.controllers.goal_replays import GoalReplays
from fuzbai_app.controllers.settings import CameraSettings
from fuzbai_app.controllers.video.strokes import Stroke, ball_strokes, table_strokes
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.importing.camera import messages as m
from fuzbai_app.importing.camera.devices import Device
from fuzbai_app.importing.camera.monitor import CameraStatus
from fuzbai_app.importing.camera.process import run_camera
from fuzbai_app.importing.camera.scout import Hints
from fuzbai_app.importing.video.annotations import Click, Pixel, as_pixels, check_corners
from fuzbai_app.network.wire.tracked import with_last_rods
from fuzbai_app.present.scene import MARK, Scene, trail
from fuzbai_app.runtime.errors import Problem, reporting
from fuzbai_app.runtime.pipes import ParentEnd

_DIED = "The camera's process stopped unexpectedly."
_LAST_WRITE = 30.0  # s; an hour's log takes a while to compress
_TRAIL_FRAMES = 13
_ANGLE_HOLDS = 0.5  # s
_CORNER_MARK = np.array([(-9, 0), (9, 0), (np.nan, np.nan), (0, -9), (0, 9)])  # px


class CameraStage(Enum):
    CLOSED = auto()
    OPENING = auto()
    SEARCHING = auto()  # for the table
    MARKING = auto()  # its corners, by hand
    CHECKING = auto()  # what was found
    TRACKING = auto()


class CameraSession:
    def __init__(
        self, settings: CameraSettings, save: Callable[[], object], logs: Path, say: Callable[[str], object]
    ) -> None:
        self.settings, self._save, self._logs, self._say = settings, save, logs, say
        self.process: ParentEnd[m.Order, m.Report] | None = None
        self.status: CameraStatus | None = None
        self.calls: tuple[Event, ...] = ()
        self.log: Path | None = None  # the latest that is finished
        self.replays = GoalReplays()
        self._table, self._frame = FUZBAI, Frame.empty()
        self._angles_seen = np.zeros(ROD_COUNT)  # perf_counter
        self._path: deque[Floats] = deque(maxlen=_TRAIL_FRAMES)
        self._corners: list[Pixel] | None = None  # so far, while they are marked
        self._confirmed = self._may_skip_check = False

    @property
    def stage(self) -> CameraStage:
        if self.process is None:
            return CameraStage.CLOSED
        if self.status is None or self.replays.live is None:
            return CameraStage.OPENING
        if self._corners is not None:
            return CameraStage.MARKING
        if self._confirmed:
            return CameraStage.TRACKING
        return CameraStage.CHECKING if self.status.camera else CameraStage.SEARCHING

    @property
    def recording(self) -> bool:
        return bool(self.status and self.status.recording)

    def open(self, source: Device | Path, table: Table, table_source: str) -> None:
        """`table_source` is the table's name or file."""
        self.close()
        settings = self.settings
        if isinstance(source, Device) and (source.name, table_source) != (settings.name, settings.table):
            settings.name, settings.corners = source.name, None
        if isinstance(source, Device):
            settings.address, settings.table = source.address, table_source
            self._save()
        self._table, self._may_skip_check = table, isinstance(source, Device)
        self.process = ParentEnd(run_camera, _DIED)
        self.send(m.OpenCamera(source, table, Hints(expected=settings.corners if self._may_skip_check else None)))
        self.send(m.SetPlayers(settings.names, settings.goals))

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            process.close(_LAST_WRITE)
        self.log = (self.status and self.status.log) or self.log
        self.status, self.calls, self.replays, self._frame = None, (), GoalReplays(), Frame.empty()
        self._corners, self._confirmed = None, False
        self._path.clear()

    def send(self, order: m.Order) -> None:
        if self.process:
            self.process.send(order)

    def confirm(self) -> None:
        if self.status and (camera := self.status.camera):
            self._confirmed = True
            self.send(m.Confirm())
            if not self.status.from_file:
                self.settings.corners = as_pixels(camera.corners)
                self._save()

    def check_again(self) -> None:
        self._confirmed = self._may_skip_check = False
        self.send(m.Confirm(False))

    def find_again(self) -> None:
        self._search(Hints())

    def swap_ends(self) -> None:
        if self.status and (camera := self.status.camera):
            self._search(Hints(as_pixels(np.roll(camera.corners, 2, axis=0))))

    def mark_corners(self) -> None:
        self._corners = []

    def click(self, x: float, y: float) -> None:
        """The next corner while they are marked, or else the ball while the set-up is checked."""
        if self._corners is not None:
            self._corners.append((x, y))
            if len(self._corners) == 4:
                corners, self._corners = tuple(self._corners), []
                with reporting(self._say):
                    check_corners(corners)
                    self._search(Hints(corners))
        elif self.stage is CameraStage.CHECKING:
            self._search(Hints(ball=Click(x, y, 0)))

    def set_players(self, names: tuple[str, str], goals: int) -> None:
        self.settings.names, self.settings.goals = names, goals
        self._save()
        self.send(m.SetPlayers(names, goals))

    def toggle_recording(self) -> None:
        self.send(m.RecordGames(None if self.recording else self._logs))

    def poll(self) -> None:
        for report in self.process.receive() if self.process else ():
            match report:
                case CameraStatus():
                    self._take_status(report)
                case m.CameraSnapshot():
                    self.replays.add(report)
                case m.GameCalls(calls):
                    self._take_calls(calls)
                case Problem(text, fatal):
                    self._say(text)
                    if fatal:
                        self.close()

    def prompt(self) -> tuple[str, str]:
        """The title and the text that guide the set-up."""
        status = self.status
        if status is None or self.stage is CameraStage.OPENING:
            return "Starting the camera…", status.fault if status else ""
        if self._corners is not None:
            return f"Click corner {len(self._corners) + 1} of 4", (
                "Click where the walls meet on the floor. Begin at red's goal line, at the corner from which a long "
                "side runs clockwise, and go on clockwise."
            )
        if status.camera is None:
            return ("The table was not found", status.lacking) if status.lacking else ("Looking for the table…", "")
        lines = "The lines should lie on the floor's edges and on the rods, with each goal in its defender's colour."
        return "Is this right?", f"{lines}\n\n{_about_the_ball(status)}"

    def warnings(self) -> list[str]:
        if (status := self.status) is None:
            return []
        unknown_ball = self._confirmed and not status.knows_ball
        ball = "The ball has not been found yet. Roll it about the table." if unknown_ball else ""
        return list(filter(None, (status.fault, ball, *status.tips)))

    def strokes(self, shown: m.CameraSnapshot) -> list[Stroke]:
        """What is drawn over the picture. A game shows only the ball's ring, and a replay its path too."""
        if self._corners is not None:
            marks = [Stroke(corner + _CORNER_MARK, MARK, 2.0) for corner in self._corners]
            return [*marks, Stroke(np.array(self._corners).reshape(-1, 2), MARK)]
        if not (self.status and (camera := self.status.camera)):
            return []
        ball = ball_strokes(self.replays.ball_path(shown), shown.ball, camera.corners, self._table)
        return ball if self._confirmed else table_strokes(camera) + ball

    def scene(self) -> Scene:
        ribbons = [trail(np.array(self._path))] if self._path else []
        score = self.status.board.score if self.status else None
        return Scene(self._frame, self._table, (), ribbons, score=score, drives=())

    def _search(self, hints: Hints) -> None:
        self._corners, self._may_skip_check = None, False
        self.send(hints)

    def _take_status(self, status: CameraStatus) -> None:
        self.status, self.log = status, status.finished_log or self.log
        # The twin's rods stay where they were last seen, but stand upright once their angle is no longer known.
        self._angles_seen[np.isfinite(status.frame.rod_angle)] = status.stamp
        angles = np.where(status.stamp - self._angles_seen < _ANGLE_HOLDS, self._frame.rod_angle, 0.0)
        self._frame = with_last_rods(status.frame, replace(self._frame, rod_angle=angles))
        self._path.append(status.frame.ball_position)
        if self._may_skip_check and status.as_expected and not self._confirmed:
            self.confirm()

    def _take_calls(self, calls: tuple[Event, ...]) -> None:
        for event in calls:
            if event.call is Call.GOAL and event not in self.calls:
                self.replays.show_goal(event)
        if self.replays.goal not in calls:
            self.replays.stop()
        self.calls = calls


def _about_the_ball(status: CameraStatus) -> str:
    if status.from_file:
        return "The ball was found." if status.knows_ball else f"{status.lacking} Click the ball.".strip()
    if status.knows_ball:
        return "The ball was found. If the yellow ring doesn't follow it, lay it down and click it."
    return "Roll the ball about the table, or lay it down and click it."
