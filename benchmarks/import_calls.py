"""The goals that an import infers, against the referee's, in simulated games turned into tracks."""

import sys
from itertools import product
from pathlib import Path

from measure import scratch_home, show

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app.analysis.match import Analysis
from tests.importing.test_calls import TABLES, goals, simulated, tracked

SEEDS = (21, 22)  # not those on which the rules were worked out


def unmatched(these, those):
    return sum(not any(team is other and abs(time - then) < 0.6 for other, then in those) for team, time in these)


def main():
    with scratch_home() as folder:
        home = Path(folder)
        games = [(simulated(name, seed, home, 90), seed) for name, seed in product(TABLES, SEEDS)]
        truths = [Analysis(game).statistics() for game, _ in games]
        for fps, sees_goals in product((30, 60, 100), (True, False)):
            missed = invented = shots = 0
            worst = 0.0
            for (game, seed), truth in zip(games, truths, strict=True):
                log = tracked(game, home / "track.csv", fps, sees_goals, seed).log
                missed += unmatched(goals(game), goals(log))
                invented += unmatched(goals(log), goals(game))
                stats = Analysis(log).statistics()
                shots += sum(stats.shots)
                worst = max(worst, abs(stats.duration / truth.duration - 1))
            print(f"{fps} frames a second, {'seeing' if sees_goals else 'not seeing'} into the goals")
            show("Goals missed", missed, f"of {sum(sum(truth.score) for truth in truths)}")
            show("Goals called that were none", invented)
            show("Shots found", 100 * shots / sum(sum(truth.shots) for truth in truths), "%")
            show("Playing time, the worst error", 100 * worst, "%")


if __name__ == "__main__":
    main()
