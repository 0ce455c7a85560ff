"""The memory of reports on many logs, and how soon commands stop. Needs Linux; name a part to run only that."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from measure import scratch_home, show

FUZBAI = [sys.executable, "-m", "fuzbai_app"]
GAME = ["simulate", "--red", "pro", "--blue", "club", "--goals", "0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def make_logs(folder):
    subprocess.run([*FUZBAI, *GAME, "--seconds", "37", "--record", folder], check=True, **QUIET)
    (log,) = folder.glob("*.h5")
    return [shutil.copy(log, folder / f"{number}.h5") for number in range(1000)]


def peak_megabytes(*arguments):
    process = subprocess.Popen([*FUZBAI, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024 / 1e6


def memory(folder, logs):
    for kind, counts, options in (
        ("--json", (10, 1000), ["--json"]),
        ("text", (10, 1000), []),
        (".json", (10, 1000), ["--force", "-o", folder / "all.json"]),
        (".html", (3, 10), ["--force", "-o", folder / "all.html"]),
        (".pdf", (3, 10), ["--force", "-o", folder / "all.pdf"]),
    ):
        for count in counts:
            peak = peak_megabytes("report", *logs[:count], *options)
            show(f"Peak memory of a report as {kind}, {count} logs of 37 s", peak, "MB", "under 300")


def stopping(folder, logs):
    hours = [*GAME, "--games", "8", "--seconds", "3600", "--record", folder / "games"]
    for name, arguments in {
        "simulate": hours,
        "simulate --jobs 2": [*hours, "--jobs", "2"],
        "drill --jobs 2": ["drill", "pro", "--attempts", "100000", "--jobs", "2"],
        "export as video": ["export", logs[0], "--speed", "0.1", "-o", folder / "clip.mp4"],
        "report --json": ["report", *logs, "--json"],
        "report as PDF": ["report", *logs[:30], "-o", folder / "stopped.pdf"],
        "calibrate": ["calibrate", *logs[:10], "--jobs", "2"],
    }.items():
        waits = []
        for send, number in ((os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)):
            process = subprocess.Popen([*FUZBAI, *arguments], start_new_session=True, **QUIET)
            time.sleep(4)
            began = time.perf_counter()
            send(process.pid, number)
            assert process.wait() == 128 + number
            waits.append(time.perf_counter() - began)
        show(f"Stopping {name}: the slower of Ctrl+C and SIGTERM", max(waits), "s", "under 2")


if __name__ == "__main__":
    with scratch_home() as home:
        logs = make_logs(Path(home))
        for part in (memory, stopping):
            if sys.argv[1:] in ([], [part.__name__]):
                part(Path(home), logs)
