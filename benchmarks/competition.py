"""Four real-time tables with eight remote agents, and a whole qualification at full speed."""

import subprocess
import sys
import time
from pathlib import Path

from measure import scratch_home, show, timed
from serving import table_time

from fuzbai_app.runtime.processes import SPAWN
from tests.served import Caller, free_ports, playing

COMMAND = [sys.executable, "-m", "fuzbai_app", "competition"]


def new(folder, agents, *options):
    teams = [f"--team=Team {n}={agent}" for n, agent in enumerate(agents)]
    subprocess.run([*COMMAND, "new", folder, *teams, *options], check=True, stdout=subprocess.DEVNULL)


def client(port):
    with playing(port) as statuses:
        time.sleep(50)
    return len(statuses) / 50


def real_time(folder):
    ports = free_ports(8)
    new(folder, [f"remote:{port}" for port in ports], "--goals", "0")
    with SPAWN.Pool(8) as pool, subprocess.Popen([*COMMAND, "run", folder], stdout=subprocess.DEVNULL) as run:
        rates = pool.map_async(client, ports, 1)
        time.sleep(20)
        callers = [Caller(port) for port in ports]
        before = [table_time(caller) for caller in callers]
        time.sleep(25)
        spans = [table_time(caller) - start for caller, start in zip(callers, before, strict=True)]
        show(
            "Game time is off by, at the worst of four tables",
            100 * max(abs(g / c - 1) for g, c in spans),
            "%",
            "within 1",
        )
        show("The slowest agent's rate", min(rates.get()), "Hz", "50")
        run.terminate()


def full_speed(folder):
    new(folder, ["pro", "blitz", "club", "rookie"] * 4)
    seconds = timed(lambda: subprocess.run([*COMMAND, "run", folder], check=True, stdout=subprocess.DEVNULL))
    show("240 recorded games of 16 teams, four of each level", seconds / 60, "min", "under 8")


if __name__ == "__main__":
    with scratch_home() as folder:
        home = Path(folder)
        real_time(home / "remote")
        full_speed(home / "built-in")
