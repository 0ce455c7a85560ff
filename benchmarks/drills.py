"""Whether the drills reward skill: the sparring scripts' successes at each level, at a person's seat.

python benchmarks/drills.py [DRILL ...] [--levels 1,2,3,4,5] [--scripts hands-off,masher,aimer] [--attempts 40]

A cell of 40 attempts takes 1 to 4 s of one core. `--hints` also counts what each miss was told.
"""

import argparse
import re
from collections import Counter
from functools import partial

from scripts import SCRIPTS, Aimer, Script

from fuzbai_app import Team
from fuzbai_app.core.table.events import Call
from fuzbai_app.play.drills.catalogue import DRILLS, LEVELS, SPARRING_PARTNER, drill_named
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.play.seats.roster import HUMAN

PLAYERS = {"hands-off": Script, **SCRIPTS, "aimer": partial(Aimer, passes=True)}


def play(drill, player, attempts, seed):
    """The call that ended each attempt."""
    training = DrillTask(drill, Team.RED, attempts, coached=True)
    setup = Setup((Seat(HUMAN), Seat(SPARRING_PARTNER)), seed=seed, task=training)
    players = [seat_player(seat) for seat in setup.seats]
    with Match(setup, players) as match:
        script = PLAYERS[player](players[Team.RED], match.table, seed)
        match.start()
        while match.referee.running:
            script.play(match.frame)
            match.tick()
    return [event for event in match.referee.events if event.call is Call.GOAL]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drills", nargs="*", default=list(DRILLS))
    parser.add_argument("--levels", default=",".join(map(str, LEVELS)))
    parser.add_argument("--scripts", default="hands-off,masher,follower,aimer")
    parser.add_argument("--attempts", type=int, default=40)
    parser.add_argument("--seed", type=int, default=10_000, help="tuning used those under 1000")
    parser.add_argument("--hints", action="store_true")
    given = parser.parse_args()
    for name in given.drills:
        for level in map(int, given.levels.split(",")):
            for player in given.scripts.split(","):
                drill = drill_named(name, level)
                calls = play(drill, player, given.attempts, given.seed)
                misses = Counter(re.sub(r"\d[\d.]*", "N", call.reason) for call in calls if call.team is Team.BLUE)
                print(f"{drill.title}: {player} {len(calls) - misses.total()} of {len(calls)}", flush=True)
                if given.hints:
                    for hint, count in misses.most_common():
                        print(f"{count:6} {hint}")


if __name__ == "__main__":
    main()
