"""What 50 viewers of the spectators' page, 5 of them stalled, cost a table that two remote agents play on.

python benchmarks/watching.py [SECONDS for each half, 60 by default]
"""

import contextlib
import selectors
import socket
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from measure import scratch_home, show
from serving import FREE, agent, table_time

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app.runtime.processes import SPAWN
from tests.served import served
from tests.viewers import first_news, page_address, stalled_viewer

READING, STALLED = 45, 5
RENEW_STALLED = 20.0  # s; the page hangs up on them a little later, and there must be 5 all along


def room(address, seconds):
    """Returns the messages and bytes that each reading viewer got."""
    got, stalled = np.zeros((READING, 2)), []
    with selectors.DefaultSelector() as selector, contextlib.ExitStack() as sockets:
        for number in range(READING):
            viewer = sockets.enter_context(socket.create_connection(("127.0.0.1", urlsplit(address).port)))
            viewer.sendall(b"GET /events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            selector.register(viewer, selectors.EVENT_READ, number)
        renew = began = time.perf_counter()
        while (now := time.perf_counter()) < began + seconds:
            if now >= renew:
                for viewer in stalled:
                    viewer.close()
                stalled = [sockets.enter_context(stalled_viewer(address)) for _ in range(STALLED)]
                renew += RENEW_STALLED
            for key, _ in selector.select(0.1):
                data = key.fileobj.recv(65536)
                got[key.data] += data.count(b"event: motion"), len(data)
    return got


def play(pool, table, title, seconds):
    """Returns a state request's 99th percentile."""
    before = table_time(table.red)
    sides = [(side.port, 0.01, seconds) for side in (table.red, table.blue)]
    waits = np.concatenate(pool.starmap(agent, sides, 1)) * 1000
    game, clock = table_time(table.red) - before
    show(f"{title}: game time is off by", 100 * (game / clock - 1), "%", "within 1")
    show(f"{title}: a state request, median", np.median(waits), "ms")
    show(f"{title}: a state request, 99th percentile", np.percentile(waits, 99), "ms", "under 5")
    return np.percentile(waits, 99)


def main(seconds):
    with SPAWN.Pool(3) as pool, served(*FREE, "--watch", 0) as table:
        address = page_address(table.process)
        first_news(address)
        pool.starmap(agent, [(table.red.port, 0.01, 2)] * 3, 1)  # until every process has loaded
        alone = play(pool, table, "No viewers", seconds)

        children = psutil.Process(table.process.pid).children()
        page = max(children, key=lambda child: child.memory_info().rss)  # the other is Python's resource tracker
        memory = page.memory_info().rss
        page.cpu_percent()
        watching = pool.apply_async(room, (address, seconds))
        watched = play(pool, table, f"{READING + STALLED} viewers, {STALLED} stalled", seconds)
        show("That 99th percentile over the one without viewers", watched / alone, "×")
        show("The page's share of a core", page.cpu_percent(), "%")
        show("The page's memory grew by", (page.memory_info().rss - memory) / 1e6, "MB")
        messages, size = watching.get().T / seconds
        show("The reading viewer that got least", messages.min(), "messages/s", "at most 20")
        show("Each reading viewer", size.mean() / 1000, "kB/s")


if __name__ == "__main__":
    with scratch_home():
        main(float(sys.argv[1]) if len(sys.argv) > 1 else 60.0)
