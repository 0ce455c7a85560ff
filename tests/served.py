"""A `fuzbai serve` process, and a client written from the protocol alone: it imports nothing of the product."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

# driveID: x, travel, figures, first offset, spacing
DRIVES = {1: (80, 190, 1, 258, 0), 2: (230, 356, 2, 55, 238), 3: (530, 116, 5, 55, 118), 4: (830, 180, 3, 55, 208)}


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextlib.contextmanager
def served(*arguments, stderr=None):
    ports = ("--red-port", 0, "--blue-port", 0, "--manage-port", 0)
    command = [sys.executable, "-m", "fuzbai_app", "serve", *map(str, ports + arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
        try:
            red, blue, manage = (Caller(int(re.search(r"1:(\d+)", process.stdout.readline())[1])) for _ in range(3))
            manage.get("/status")
            yield SimpleNamespace(red=red, blue=blue, manage=manage, process=process)
        finally:
            process.terminate()


class Caller:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)

    def call(self, method, path, body=None, headers=None):
        self.connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
        response = self.connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if "json" in response.getheader(
            "content-type"
        ) else content.decode()

    def get(self, path):
        status, content = self.call("GET", path)
        assert status == 200, content
        return content

    def post(self, path, body=None):
        status, content = self.call("POST", path, body)
        assert status == 200, content
        return content

    def send(self, *commands, query=""):
        return self.post("/Motors/SendCommand" + query, {"commands": commands})

    def encoders(self, query=""):
        drives = self.get("/State" + query)["drivesStates"]["drives"]
        return [(d["translation"]["axisEncoderPosition"], d["rotation"]["axisEncoderPosition"]) for d in drives]


def command(drive, position=0.5, turns=0.0, speed=1.0):
    return {
        "driveID": drive,
        "translationTargetPosition": position,
        "translationVelocity": speed,
        "rotationTargetPosition": turns,
        "rotationVelocity": speed,
    }


def _chase(camera, kicked):
    x, y = (camera[f"ball_{axis}"] + 60 * camera[f"ball_v{axis}"] for axis in "xy")
    for drive, (rod_x, travel, figures, first, spacing) in DRIVES.items():
        position = min(((y - first - k * spacing) / travel for k in range(figures)), key=lambda p: abs(p - 0.5))
        if -30 < x - rod_x < 55 and time.time() - kicked.get(drive, 0) > 0.4:
            kicked[drive] = time.time()
        yield command(drive, position, -0.2 if time.time() - kicked.get(drive, 0) < 0.15 else 0.22)


@contextlib.contextmanager
def playing(port, route="/Camera/State", query="", rate=50):
    """An agent that chases and kicks, in a thread, through any outage. Yields the replies' statuses."""
    stop, statuses = threading.Event(), []

    def play():
        caller, kicked, due = Caller(port), {}, time.perf_counter()
        while not stop.wait((due := max(due + 1 / rate, time.perf_counter())) - time.perf_counter()):
            try:
                status, state = caller.call("GET", route + query)
                statuses.append(status)
                if status == 200 and (best := max(state["camData"], key=lambda c: c["ball_size"]))["ball_y"] >= 0:
                    caller.call("POST", "/Motors/SendCommand" + query, {"commands": list(_chase(best, kicked))})
            except (OSError, http.client.HTTPException):
                caller.connection.close()

    thread = threading.Thread(target=play)
    thread.start()
    try:
        yield statuses
    finally:
        stop.set()
        thread.join()
