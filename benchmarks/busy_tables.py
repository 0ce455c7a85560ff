"""The load by which the batch engine's speed is measured. It uses only public names, so that any release can run it.

As a program, it prints the speed of one round on one thread.
"""

import numpy as np
from measure import family_megabytes, timed

from fuzbai_app import BatchSimulator, Team

TABLES, SECONDS = 4096, 4


def busy_tables(threads):
    """Times real time, and megabytes. Each rod gets 10 new targets a second, and each ball a throw every 2 s."""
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
        return TABLES * SECONDS / timed(lambda: run(SECONDS)), family_megabytes()


if __name__ == "__main__":
    print(busy_tables(1)[0])
