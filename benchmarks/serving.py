"""The REST server on loopback: latency, load, and keeping time."""

import contextlib
import json
import signal
import socket
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
from measure import open_main_window, run_events, scratch_home, show

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app import Simulator, Team
from fuzbai_app.controllers.launch import Launch
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.network.wire.state import camera_state
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.processes import SPAWN
from tests.served import Caller, command, served

FREE = ("--rules", "free", "--start")


def agent(port, period, seconds):
    """Returns how long each state request took."""
    caller, waits, due = Caller(port), [], time.perf_counter()
    end = due + seconds
    while (asked := time.perf_counter()) < end:
        caller.get("/Camera/State")
        waits.append(time.perf_counter() - asked)
        caller.send(*(command(drive, np.sin(asked * 3) ** 2, np.sin(asked * 9) / 5) for drive in (1, 2, 3, 4)))
        time.sleep(max(0.0, (due := due + period) - time.perf_counter()))
    return waits


def bare_server(listener):
    """The baseline: the same bytes from a thread that does nothing else."""

    def answer(connection):
        with connection:
            while data := connection.recv(65536):
                if data.startswith(b"GET") or data.endswith(b"}"):
                    connection.sendall(head + body)

    with Simulator() as sim:
        body = json.dumps(camera_state(sim.observe(Team.RED), (0, 0))).encode()
    head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode()
    for _ in range(2):
        threading.Thread(target=answer, args=(listener.accept()[0],), daemon=True).start()


def table_time(caller):
    caller.connection.request("GET", "/State")
    response = caller.connection.getresponse()
    response.read()
    return np.array([float(response.getheader("etag").strip('"')), time.perf_counter()])


def lost_frames(folder):
    times = load_log(max(Path(folder).glob("*.h5"))).frames.time
    return round((times[-1] - times[0]) * 100) + 1 - len(times)


def main(home):
    with SPAWN.Pool(8) as pool, served(*FREE, "--record", f"{home}/a") as table:
        time.sleep(8)
        server, ports = psutil.Process(table.process.pid), [table.red.port, table.blue.port]
        server.cpu_percent()
        waits = np.concatenate(pool.starmap(agent, [(port, 0.01, 20) for port in ports], 1)) * 1000
        show("Two agents at 100 Hz: the server's share of a core", server.cpu_percent(), "%", "under 35")
        show("A state request, median", np.median(waits), "ms", "under 1")
        show("A state request, 99th percentile", np.percentile(waits, 99), "ms", "under 5")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            threading.Thread(target=bare_server, args=(listener,), daemon=True).start()
            bare = np.concatenate(pool.starmap(agent, [(listener.getsockname()[1], 0.01, 10)] * 2, 1)) * 1000
        show("The median over that of a bare socket's canned reply", np.median(waits) / np.median(bare), "×")

        before = table_time(table.red)
        count = sum(map(len, pool.starmap(agent, [(port, 0, 20) for port in ports * 4], 1)))
        game, clock = table_time(table.red) - before
        show(
            f"8 clients flat out ({count / 10:.0f} requests/s): game time is off by",
            100 * (game / clock - 1),
            "%",
            "within 1",
        )

        before = table_time(table.red)
        server.send_signal(signal.SIGSTOP)
        time.sleep(5)
        server.send_signal(signal.SIGCONT)
        time.sleep(1)
        show("Game time in 5 s stopped and 1 s running", (table_time(table.red) - before)[0], "s", "1")
    show("Frames missing from its log", lost_frames(f"{home}/a"), "", "0")

    with contextlib.closing(open_main_window(Launch(("remote", "pro"), start=True, ports=Ports(0, 0, 0)))) as window:
        run_events(4)
        red = Caller(int(window.play.panel.remote.lines[0].text().split(":")[-1].split()[0]))
        before = table_time(red)
        time.sleep(2)
        game, clock = table_time(red) - before
        show("The window frozen for 2 s: game time is off by", 100 * (game / clock - 1), "%", "within 1")
    show("Frames missing from its log", lost_frames(f"{home}/logs"), "", "0")


if __name__ == "__main__":
    with scratch_home() as folder:
        main(folder)
