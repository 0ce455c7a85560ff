"""A team's port. The docstrings are its /docs page."""

import math

from fastapi import FastAPI, Request, Response

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.network.rest.app import Refusal, body_docs, body_of, frame_reply, new_app, refuse_foreign, reply
from fuzbai_app.network.rest.mailbox import SeatView, TeamMailbox
from fuzbai_app.network.wire import state
from fuzbai_app.network.wire.commands import CommandList, read_commands, write_commands
from fuzbai_app.network.wire.geometry import geometry

_ABOUT = (
    "You always play red, attacking toward +x. The ball is in mm and m/s, and rod positions run from 0 to 1. "
    "Measured angles have 64 units a turn, and commanded angles are in turns: command 0.25 reads back as 16."
)


def _view(request: Request, to_order: bool = False) -> SeatView:
    mailbox: TeamMailbox = request.scope["mailbox"]
    view = mailbox.view
    if view is None:
        raise Refusal(503, "This team has no seat just now.")
    if not view.remote and (to_order or request.scope["rerouted"]):
        raise Refusal(503, "This seat is not remote: someone else plays it.")
    return view


def team_app() -> FastAPI:
    app = new_app("FuzbAI team port", _ABOUT)

    @app.get("/Camera/State")
    async def camera_state(request: Request) -> Response:
        """What the two cameras see, 100 times a second, and the score with yours first. ball_size is about 60 for a
        clear view and 0 for none. While the ball is out of play, ball_x and ball_y are −1."""
        view = _view(request)
        return frame_reply(state.camera_state(view.seen, view.score), view.seen.time)

    @app.get("/State")
    async def full_state(request: Request) -> Response:
        """The cameras, with each rod as Item1 (position) and Item2 (angle); your four drives' encoders; and
        motorsReady, which is false while the light curtain is crossed."""
        view = _view(request)
        return frame_reply(state.full_state(view.seen, view.encoders, view.motors_ready), view.seen.time)

    @app.post(
        "/Motors/SendCommand", openapi_extra=body_docs(CommandList, write_commands([Command(1, 0.5, -math.tau / 4)]))
    )
    async def send_command(request: Request) -> Response:
        """Targets for any of drives 1 to 4: goalkeeper, defence, midfield, attack. A drive keeps its last target.
        Translation and velocities run from 0 to 1 and rotation from −1 to 1; values beyond are clamped."""
        refuse_foreign(request)
        commands = read_commands(await body_of(request))
        _view(request, to_order=True)
        request.scope["mailbox"].order(commands)
        return reply({"Result": "Setting reference..."})

    @app.get("/Motors/ResetRotations")
    async def reset_rotations(request: Request) -> Response:
        """Turns your four rods to angle 0."""
        refuse_foreign(request)
        _view(request, to_order=True)
        request.scope["mailbox"].reset_rotations()
        return reply({"message": "Resetting rotations."})

    @app.get("/Competition")
    async def competition(request: Request) -> Response:
        """state is 0 idle, 1 waiting for the ball, 2 playing or 3 finished; time is the seconds left. scoreFuzbAI is
        yours, and scorePlayer and playerName are your opponent's."""
        view = _view(request)
        return reply(state.competition_state(view.mode, view.left, view.opponent, view.score))

    @app.get("/geometry.json")
    async def geometry_json(request: Request) -> Response:
        """The field and the rods, in mm. Figure k of a rod stands at first_offset + position × travel + k × spacing.
        name, ramps and table_file (the whole table, as TOML) are not on the real table."""
        view = request.scope["mailbox"].view
        return reply(geometry(view.table if view else FUZBAI))

    return app
