"""Raw requests, in the shapes that real clients, the lab's manager and its proxy send."""

import contextlib
import http.client
import json
import signal
import socket
import subprocess
import time

import pytest

from tests.served import command, served
from tests.support import fuzbai, until

SEND = "/Motors/SendCommand"
JAVA = (
    "Connection: Upgrade, HTTP2-Settings\r\nHost: 127.0.0.1\r\nHTTP2-Settings: AAEAAEAAAAIAAAABAAMAAABk\r\n"
    "Upgrade: h2c\r\nUser-Agent: Java-http-client/17\r\n"
)


@pytest.fixture(scope="module")
def table():
    with served("--allow-host", "http://Table.Lab.example:24001", "--allow-host", "a.example,b.example") as table:
        yield table


@contextlib.contextmanager
def connected(caller):
    with socket.create_connection(("127.0.0.1", caller.port), timeout=20) as line:
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield line


def answer(line):
    with http.client.HTTPResponse(line) as response:
        response.begin()
        return response.status, response.read().decode()


def post(path, content, chunked=False, extra=""):
    """The head and the body."""
    body = json.dumps(content).encode()
    framing = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {len(body)}"
    if chunked:
        body = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))
    return f"POST {path} HTTP/1.1\r\n{JAVA}{framing}\r\n{extra}\r\n".encode(), body


def reaches(caller, position):
    return until(lambda: caller.encoders()[0][0] == pytest.approx(position, abs=1e-6), 5)


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("sending", ["at once", "in pieces", "after 100 Continue"])
def test_a_client_that_offers_http_2_moves_a_rod_again_and_again(table, chunked, sending):
    extra = "Expect: 100-continue\r\n" if sending == "after 100 Continue" else ""
    with connected(table.red) as line:
        for position in (0.3, 0.7):
            head, body = post(SEND, {"commands": [command(1, position)]}, chunked, extra)
            if extra:
                line.sendall(head)
                assert line.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
                line.sendall(body)
            elif sending == "at once":
                line.sendall(head + body)
            else:
                for piece in (head[:100], head[100:-1], head[-1:], body[:5], body[5:]):
                    line.sendall(piece)
                    time.sleep(0.01)
            assert answer(line)[0] == 200
            assert reaches(table.red, position)
            line.sendall(f"GET /State HTTP/1.1\r\n{JAVA}\r\n".encode())
            assert "camData" in answer(line)[1]


def test_requests_behind_an_upgrade_in_one_packet_are_all_answered(table):
    requests = [
        *post(SEND, {"commands": [command(1, 0.1)]}),
        *post(SEND, {"commands": [command(1, 0.2)]}, extra="Connection: close\r\n"),
    ]
    with connected(table.red) as line, line.makefile("rb") as replies:
        line.sendall(b"".join(requests))
        assert replies.read().count(b"200 OK") == 2
    assert reaches(table.red, 0.2)


def test_a_tunnel_is_refused(table):
    with connected(table.red) as line:
        line.sendall(f"CONNECT 127.0.0.1:{table.red.port} HTTP/1.1\r\n\r\n".encode())
        assert answer(line)[0] == 400


@pytest.mark.parametrize(
    ("start", "filler", "count", "status"),
    [
        ("GET /State HTTP/1.1\r\nCookie: ", "x", 60_000, 200),
        ("GET /State HTTP/1.1\r\nCookie: ", "x", 70_000, 431),
        ("GET /State HTTP/1.1\r\nCookie: ", "x", 40_000_000, 431),
        ("GET /State HTTP/1.1", "\r\nA: b", 20_000, 431),
        ("GET /State?", "x", 70_000, 431),
        (f"POST {SEND} HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: ", "x", 200_000, 431),
    ],
    ids=range(6),
)
def test_headers_have_a_limit(table, start, filler, count, status):
    with connected(table.red) as line:
        line.sendall(f"{start}{filler * count}\r\n\r\n".encode())
        got, text = answer(line)
    assert got == status
    assert ("64 KiB" if status == 431 else "camData") in text


def test_start_leaves_a_running_game_alone(table):
    table.manage.post("/start")
    until(lambda: table.manage.get("/status")["gametime"] > 0.1)
    assert table.manage.post("/start") == {"status": "ok"}
    assert table.manage.get("/status")["gametime"] > 0.1
    table.manage.post("/reset")


@pytest.mark.parametrize("name", ["\x1b[2J", "two\nlines", "a\x00", "\x9b31m", "a\u2028b", "\u202eevil"], ids=ascii)
def test_a_name_with_a_control_character_is_refused(table, name):
    table.manage.post("/teams", {"red": "Žoga 👩‍💻", "blue": "B"})
    status, refusal = table.manage.call("POST", "/teams", {"red": "A", "blue": name})
    assert status == 422
    assert "control characters" in refusal["detail"]
    assert refusal["detail"].isprintable()
    assert table.blue.get("/Competition")["playerName"] == "Žoga 👩‍💻"


@pytest.mark.parametrize("host", ["table.lab.example:24001", "TABLE.lab.example.", "b.example:1", "[::1]:80"])
def test_an_allowed_name_reaches_every_port(table, host):
    assert table.blue.call("POST", SEND, {"commands": []}, {"Host": host})[0] == 200
    assert table.manage.call("POST", "/reset", None, {"Host": host})[0] == 200
    assert table.manage.call("POST", "/reset", None, {"Host": host, "Origin": "http://pages.example"})[0] == 403
    assert table.manage.call("POST", "/reset", None, {"Host": f"other.{host}"})[0] == 403


def test_the_refusal_and_the_table_say_how_to_allow_a_name():
    with served(stderr=subprocess.PIPE) as table:
        for _ in range(3):
            status, refusal = table.red.call("POST", SEND, {"commands": []}, {"Host": "some.dns.example:24001"})
            assert status == 403
            assert "--allow-host some.dns.example " in refusal["detail"]
        table.process.terminate()
        assert table.process.stderr.read().count("--allow-host some.dns.example ") == 1
    assert "'*' is not a host name" in fuzbai("serve", "--allow-host", "*").stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stalled_clients_dont_spoil_the_exit(number):
    with served(stderr=subprocess.PIPE) as table, contextlib.ExitStack() as stack:
        for caller, path in ((table.red, SEND), (table.manage, "/teams")):
            line = stack.enter_context(connected(caller))
            line.sendall(f"POST {path} HTTP/1.1\r\nContent-Length: 99\r\nExpect: 100-continue\r\n\r\n".encode())
            assert b"100 Continue" in line.recv(100)
            line.sendall(b"{")
        table.process.send_signal(number)
        assert table.process.stderr.read() == ""
        assert table.process.wait(20) == 0
