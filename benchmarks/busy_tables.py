"""The load by which the batch engine's speed is measured. It uses only public names, so that any release can run it.

As a program, it answers each line that it reads with the speed of one more round on one thread.
"""

import sys
import time

import numpy as np

from fuzbai_app import BatchSimulator, Team

TABLES, SECONDS = 4096, 4


def busy_tables(threads):
    """Times real time. Each rod gets 10 new targets a second, and each ball a throw every 2 s."""
    random = np.random.default_rng(0)
    targets = [random.uniform((0, -1.5, 1, 1), (1, 1.5, 1, 1), (TABLES, 4, 4)) for _ in range(8)]
    throw = random.uniform((0.1, 0.1, -2, -1), (1.1, 0.6, 2, 1), (TABLES, 4)).T

    def run(seconds):
        for step in range(round(seconds * 50)):
            if step % 100 == 0:
                sim.place_ball(*throw)
            for team in Team:
                sim.observe(team)
                sim.command(team, targets[(step // 5 + 3 * team) % 8])
            sim.step(0.02)

    with BatchSimulator(TABLES, threads=threads) as sim:
        run(0.1)
        began = time.perf_counter()
        run(SECONDS)
        return TABLES * SECONDS / (time.perf_counter() - began)


if __name__ == "__main__":
    for _ in sys.stdin:
        print(busy_tables(1), flush=True)
