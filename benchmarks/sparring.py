"""Pro's share of the goals against several styles on varied tables, with its style changed as given.

python benchmarks/sparring.py GAMES "" "trap=0.7" "wound=1.5,good=0.4"
python benchmarks/sparring.py GAMES     the effect of a step in each of its numbers
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np

from fuzbai_app import Params
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.tactics.on_sight import LEVELS
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.skilled import OnSightPlayer, Pro
from fuzbai_app.runtime.processes import workers

FIRST_SEED = 1_000_000  # the ladder is measured on others
PARTNERS = {
    "blitz": lambda: OnSightPlayer(LEVELS["blitz"]),
    "straight": lambda: OnSightPlayer(replace(LEVELS["blitz"], aims=0.0, cover=0.0)),
    "slow": lambda: OnSightPlayer(replace(LEVELS["blitz"], reaction=4, hesitation=10, cover=0.045)),
    "pro": Pro,
}
VARIED = {
    "cameras.delay": (0.03, 0.07),
    "floor.rolling_deceleration": (0.02, 0.12),
    "floor.friction": (0.15, 0.3),
    "wall.restitution": (0.45, 0.7),
    "figure.restitution": (0.5, 0.7),
    "figure.friction": (0.35, 0.6),
}
STEPS = {
    "trap": 0.025, "aim": 0.02, "defence_cover": 0.01, "keeper_cover": 0.012, "shade": 0.3, "choosy": 0.1, "good": 0.15,
    "patience": 50, "scatter": 0.4, "reaction": 0.6, "clearance": 0.1, "passing": 0.15, "nudge_below": 0.2,
    "last_chance": 0.03,
}  # fmt: skip


def spar(job):
    style, number = job
    random, partner = np.random.default_rng(number), list(PARTNERS)[number % len(PARTNERS)]
    params = Params().changed(
        {k: random.uniform(*span) for k, span in VARIED.items()} | {"cameras.wrap_angles": number % 3 == 0}
    )
    setup = Setup((Seat("pro"), Seat("idle")), Rules(RuleSet.TOURNAMENT, 60, 0), params, FIRST_SEED + number)
    with Match(setup, [Pro(style), PARTNERS[partner]()]) as match:
        match.play()
    events = match.referee.events
    goals = Counter((partner, event.team) for event in events if event.call is Call.GOAL)
    return goals + Counter(fouls=match.referee.fouls[0], dead=sum(event.call is Call.DEAD_BALL for event in events))


def compare(mapper, games, changes):
    style = Style(**{name: float(value) for name, value in (pair.split("=") for pair in changes.split(",") if pair)})
    total = sum(mapper(spar, [(style, number) for number in range(games)]), Counter())
    each = "  ".join(f"{partner} {total[partner, 0]}:{total[partner, 1]}" for partner in PARTNERS)
    print(f"{changes or 'as it is':30} {each}  fouls {total['fouls']}, dead balls {total['dead']}", flush=True)


def explore(mapper, games):
    """Each game moves every number up or down at random, so that all games tell about each."""
    signs, usual = np.random.default_rng().choice([-1, 1], (games, len(STEPS))), Style()
    styles = [
        Style(**{n: getattr(usual, n) + s * STEPS[n] for n, s in zip(STEPS, row, strict=True)})
        for row in signs.tolist()
    ]
    results = list(mapper(spar, list(zip(styles, range(games), strict=True))))
    lead = np.array([sum(r[p, 0] - 1.5 * r[p, 1] for p in PARTNERS) for r in results])
    partners = np.eye(len(PARTNERS))[np.arange(games) % len(PARTNERS)]
    effects, residual, *_ = np.linalg.lstsq(np.hstack([signs, partners]), lead, rcond=None)
    print(f"Goals less 1.5 conceded: {effects[-4:].round(1)}, each effect ±{residual[0] ** 0.5 / games:.2f}")
    for name, effect in zip(STEPS, effects, strict=False):
        print(f"{name:16} {getattr(usual, name):6g} + {STEPS[name]:<6g} {effect:+.2f}")


if __name__ == "__main__":
    with workers(2) as pool:
        for tried in sys.argv[2:]:
            compare(pool, int(sys.argv[1]), tried)
        if not sys.argv[2:]:
            explore(pool, int(sys.argv[1]))
