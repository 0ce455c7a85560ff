"""The management port. The docstrings are its /docs page."""

import asyncio

from fastapi import FastAPI, Request, Response

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.network.rest.app import body_docs, body_of, new_app, refuse_foreign, reply
from fuzbai_app.network.rest.manager import Curtain, Manage, Manager, ManageRequest, Names
from fuzbai_app.network.wire.commands import checked_body


def manage_app(manager: Manager) -> FastAPI:
    app = new_app("FuzbAI management port", "Starts, pauses and resets the table's games.")

    async def ask(request: Request, what: ManageRequest) -> Response:
        refuse_foreign(request)
        await asyncio.wrap_future(manager.ask(what))
        return reply({"status": "ok"})

    @app.get("/status")
    async def status() -> Response:
        """status is waiting, running, paused, finished or free; score is [red, blue]; gametime is seconds played."""
        board = manager.board
        running = "free" if board.left is None else "running"
        name = running if board.mode in (PlayMode.SERVE, PlayMode.PLAYING) else board.mode.value
        return reply({"status": name, "score": board.score, "gametime": round(board.played, 3)})

    @app.post("/start")
    async def start(request: Request) -> Response:
        """Begins a game, or resumes a paused one with a serve. A running game goes on as it is."""
        return await ask(request, Manage.START)

    @app.post("/pause")
    async def pause(request: Request) -> Response:
        """Stops the game and its clock."""
        return await ask(request, Manage.PAUSE)

    @app.post("/reset")
    async def reset(request: Request) -> Response:
        """Clears the score and waits."""
        return await ask(request, Manage.RESET)

    @app.post("/teams", openapi_extra=body_docs(Names, {"red": "Team A", "blue": "Team B"}))
    async def teams(request: Request) -> Response:
        """Names the teams, on the scoreboard and in the logs."""
        return await ask(request, checked_body(Names, await body_of(request)))

    @app.get("/curtain")
    async def curtain() -> Response:
        """Whether the light curtain is crossed."""
        return reply({"blocked": manager.curtain})

    @app.post("/curtain", openapi_extra=body_docs(Curtain, {"blocked": True}))
    async def cross_curtain(request: Request) -> Response:
        """Crosses or clears the simulated light curtain. While it is crossed the motors stand, motorsReady is false
        and commands are dropped."""
        return await ask(request, checked_body(Curtain, await body_of(request)))

    return app
