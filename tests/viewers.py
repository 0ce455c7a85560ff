"""Viewers of the spectators' page that are no browser."""

import contextlib
import http.client
import json
import socket
from urllib.parse import urlsplit


def page_address(process):
    """The next line of a command that was given --watch."""
    return process.stdout.readline().removeprefix("Spectators: ").strip()


def stalled_viewer(address):
    """It asks for the stream, and never reads."""
    viewer = socket.socket()
    viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    viewer.connect(("127.0.0.1", urlsplit(address).port))
    viewer.sendall(b"GET /events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    return viewer


@contextlib.contextmanager
def request(address, path, method="GET"):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request(method, path)
        with connection.getresponse() as response:
            yield response


def status_of(address, path, method="GET"):
    with request(address, path, method) as response:
        return response.status


def events(response):
    """Yields the latest facts with each motion."""
    latest = {}
    for line in response:
        field, _, value = line.decode().strip().partition(": ")
        if field == "event":
            kind = value
        elif field == "data":
            latest[kind] = json.loads(value)
            if kind == "motion":
                yield latest["facts"], latest["motion"]


def first_news(address, wanted=lambda facts, motion: True):
    with request(address, "/events") as response:
        return next(news for news in events(response) if wanted(*news))
