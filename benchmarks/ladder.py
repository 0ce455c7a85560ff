"""How the built-in agents fare against each other, with colours swapped, on seeds that tuning never used.

python benchmarks/ladder.py [PART ...]    the parts are blitz, club, late, colours, steps and tables

On two cores a part takes up to 20 minutes.
"""

import sys
from dataclasses import replace
from pathlib import Path

from measure import scratch_home, show
from rich.progress import track
from scipy.stats import binomtest

from fuzbai_app import Params, load_table
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_game, play_games, series
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.win_rate import rate_text, summary_of_first
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.processes import parallel_map

LATE = {"cameras.delay": 0.07, "floor.friction": 0.3, "floor.rolling_deceleration": 0.1, "figure.friction": 0.35}


def setups(one, other, games, kind=RuleSet.TOURNAMENT, changes=None):
    return series(Setup((Seat(one), Seat(other)), Rules(kind), Params().changed(changes or {}), 10_000), games, True)


def played(games):
    return list(track(play_games(games, 2), "Playing", len(games), transient=True))


def tell(what, results):
    summary = summary_of_first(results, swap=True)
    goals = f"{summary.goals_for} : {summary.goals_against}"
    print(f"{what}: wins {rate_text(summary.won, len(results))} of {len(results)}, goals {goals}", flush=True)


def with_own_goals(setup):
    """Also counts pro's conceded goals at which the last kick was its own, rebounds off the opponent included."""
    result, pro = play_game(setup), int(setup.seats[1].player == "pro")
    analysis = Analysis(load_log(result.log))
    Path(result.log).unlink()
    kicks = [touch for touch in analysis.touches if touch.struck]
    last = [[k.team for k in kicks if k.time < goal.time][-1:] for goal in analysis.goals if goal.team != pro]
    return result, last.count([pro]), len(last), result.fouls[pro] > 0


def blitz(folder):
    games = [replace(setup, record=folder, unpaced=True) for setup in setups("pro", "blitz", 200)]
    results, own, conceded, fouled = zip(*parallel_map(with_own_goals, games, 2), strict=True)
    tell("Pro against blitz", results)
    show(f"Of {sum(conceded)} goals conceded, from its own kicks", 100 * sum(own) / sum(conceded), "%", "under 10")
    show("Games in which it fouls", sum(fouled) / 2, "%", "under 10")


def club(_):
    tell("Pro against club", played(setups("pro", "club", 200)))


def late(_):
    tell("The same at 70 ms, with other friction", played(setups("pro", "club", 200, changes=LATE)))


def colours(_):
    results = played(setups("blitz", "blitz", 400))
    red, blue = (sum(r.score[team] > r.score[1 - team] for r in results) for team in (0, 1))
    show("The longest game, with its serves", max(result.simulated_seconds for result in results), "s", "it ends")
    print(
        f"Blitz against itself: red wins {red} and blue {blue}, p = {binomtest(red, red + blue).pvalue:.2f}", flush=True
    )


def steps(_):
    tell("Club against rookie", played(setups("club", "rookie", 40)))
    games = played(setups("club", "club", 40))
    show("Club against club, goals", sum(sum(g.score) for g in games) / 40, "a game", "at least 4")
    show("Club against club, dead balls", sum(g.dead_balls for g in games) / 40, "a game", "at most 4")


def tables(_):
    compact = load_table("compact")
    for table in (load_table("three-keeper"), compact, replace(compact, name="Compact without ramps", ramps=False)):
        games = [replace(setup, table=table) for setup in setups("pro", "club", 40)]
        tell(f"Pro against club, {table.name}", played(games))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (blitz, club, late, colours, steps, tables)}
    with scratch_home() as home:
        for name in sys.argv[1:] or parts:
            parts[name](Path(home))
