"""What the team and management ports share: refusals, bodies and the docs page."""

import json
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from fuzbai_app import __version__
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import plain
from fuzbai_app.runtime.pages import template

MAX_BODY = 64 * 1024


class Refusal(FuzbaiError):
    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


def reply(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(content), status, headers, "application/json")


def frame_reply(content: object, time: float) -> Response:
    # The tag tells a new frame of a still, noiseless table from the same frame twice.
    return reply(content, headers={"ETag": f'"{time}"', "Cache-Control": "no-store"})


def refuse_foreign(request: Request) -> None:
    """Every route that changes something begins with this."""
    guard: HostGuard = request.scope["guard"]
    if refusal_reason := guard.refusal_reason(request.headers, request.scope["server"][0] in ("127.0.0.1", "::1")):
        raise Refusal(403, refusal_reason)


async def body_of(request: Request) -> bytes:
    """Whatever its content type."""
    too_large = Refusal(413, f"The body is too large: the limit is {MAX_BODY // 1024} KiB.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > MAX_BODY:
                raise too_large
    except ClientDisconnect:
        raise Refusal(400, "The body was cut short.") from None
    return bytes(body)


def body_docs(model: type[BaseModel], example: object) -> dict[str, Any]:
    """Builds the OpenAPI description for a route that reads its body itself."""
    schema = model.model_json_schema()
    for name, part in schema.pop("$defs", {}).items():
        schema = json.loads(json.dumps(schema).replace(json.dumps({"$ref": f"#/$defs/{name}"}), json.dumps(part)))
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema, "example": example}}}}


async def refused(request: Request, error: FuzbaiError) -> Response:
    if (mailbox := request.scope.get("mailbox")) and mailbox.view:  # waiting for a seat is no error
        mailbox.last_error = str(error)
    return reply({"detail": str(error)}, error.status if isinstance(error, Refusal) else 422)


def new_app(title: str, description: str) -> FastAPI:
    # FastAPI's own docs page loads its scripts from the internet.
    app = FastAPI(title=title, description=description, version=__version__, docs_url=None, redoc_url=None)

    app.exception_handler(FuzbaiError)(refused)

    @app.exception_handler(404)
    @app.exception_handler(405)
    async def unknown(request: Request, error: Any) -> Response:
        text = f"There is no route {request.method} {plain(request.scope['path'][:60])}. See /docs."
        return await refused(request, Refusal(error.status_code, text))

    @app.get("/", include_in_schema=False)
    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return HTMLResponse(template("api.html").render(app.openapi()))

    return app
