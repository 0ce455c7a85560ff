"""The port of a table that a camera tracks. The docstrings are its /docs page."""

import time

from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.frames import LONGEST_FRAME, Frame
from fuzbai_app.core.table.mirror import Mirror
from fuzbai_app.core.table.table import Table
from fuzbai_app.network.rest.app import Refusal, frame_reply, new_app, reply
from fuzbai_app.network.rest.server import asks_for_blue, with_fast_polls
from fuzbai_app.network.wire.geometry import geometry
from fuzbai_app.network.wire.state import competition_state
from fuzbai_app.network.wire.tracked import TrackedState, with_last_rods

_ABOUT = (
    "A camera's view of a table, in the real table's format. You see it as red, attacking toward +x, or as blue with "
    "?blue=True. The ball is in mm and m/s, rod positions run from 0 to 1, and angles have 64 units a turn."
)
_NO_MOTORS = "This is a camera. It only watches the table, and takes no motor commands."


class CameraMailbox:
    """The tracker and the server, each in its thread, meet here and never wait."""

    def __init__(self, table: Table, names: tuple[str, str]) -> None:
        self.table, self.names = table, names
        self.board = Scoreboard()
        self._mirror = Mirror(table.length, table.width)
        self._latest = Frame.empty()
        self._posted: tuple[TrackedState, float] | None = None

    def post(self, frame: Frame, table_seen: bool, board: Scoreboard) -> None:
        self._latest, self.board = with_last_rods(frame, self._latest), board
        self._posted = TrackedState(frame, self._latest, table_seen, board.score), time.perf_counter()

    def state(self, blue: bool) -> TrackedState:
        """An old state shows no ball, whether the camera or the tracker has stopped."""
        if self._posted is None:
            raise Refusal(503, "The table has not been found in the camera's picture yet.")
        state, posted = self._posted
        if time.perf_counter() - posted > LONGEST_FRAME:
            state = state.without_picture()
        return state.mirrored(self._mirror) if blue else state


def camera_port(mailbox: CameraMailbox) -> ASGIApp:
    app = with_fast_polls(_camera_app(mailbox))

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        scope["blue"] = asks_for_blue(scope)
        await app(scope, receive, send)

    return call


def _camera_app(mailbox: CameraMailbox) -> FastAPI:
    app = new_app("FuzbAI camera", _ABOUT)

    @app.get("/Camera/State")
    async def camera_state(request: Request) -> Response:
        """The newest frame, twice over as if from two cameras, and the score with yours first. A ball that isn't seen
        has ball_size 0 and is at −1, −1. timestamp is the frame's own time in seconds. A rod that isn't seen repeats
        its last reading, and is false in measured."""
        state = mailbox.state(request.scope["blue"])
        return frame_reply(state.camera_state(), state.frame.time)

    @app.get("/State")
    async def full_state(request: Request) -> Response:
        """The same, with each rod as Item1 (position) and Item2 (angle). motorsReady is true while the table
        is seen, because agents wait for it. There are no motors."""
        state = mailbox.state(request.scope["blue"])
        return frame_reply(state.full_state(), state.frame.time)

    @app.get("/Competition")
    async def competition(request: Request) -> Response:
        """state is 0 before the first serve, 1 waiting for the ball, 2 playing or 3 finished. scoreFuzbAI is yours,
        and scorePlayer and playerName are your opponent's."""
        blue = request.scope["blue"]
        return reply(competition_state(mailbox.board.mode, 0.0, mailbox.names[not blue], mailbox.state(blue).score))

    @app.get("/geometry.json")
    async def geometry_json() -> Response:
        """The field and the rods, in mm."""
        return reply(geometry(mailbox.table))

    @app.post("/Motors/SendCommand", include_in_schema=False)
    @app.get("/Motors/ResetRotations", include_in_schema=False)
    async def no_motors(request: Request) -> Response:
        raise Refusal(403, _NO_MOTORS)

    return app
