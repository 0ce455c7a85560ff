"""Touches found from the noisy cameras, against Bullet's own contacts."""

import numpy as np

from fuzbai_app import Team
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.touches import SAME_TOUCH
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tracking.merge import merge
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.recording.log import Frames, Header, MatchLog


def log_of(frames, **rest):
    columns = (np.array([getattr(f, name) for f in frames]) for name in Frames.__dataclass_fields__)
    return MatchLog(Header(), Frames(*columns), **rest)


def agreement(players, seeds, seconds):
    """The share of contacts that were found, the share of finds that were contacts, and how many contacts."""
    recalled, correct = [], []
    for seed in seeds:
        setup = Setup(tuple(map(Seat, players)), Rules(seconds=seconds, goals=0), seed=seed)
        with Match(setup, [seat_player(seat) for seat in setup.seats]) as match:
            match.sim.watch_contacts()
            match.start()
            seen, true = [], []
            while match.referee.running:
                match.tick()
                seen.append(merge(FUZBAI, match.sim.observe(Team.RED)))
                time = match.sim.time + setup.params.cameras.delay
                for rod in match.sim.contacts:
                    if true and true[-1][0] == rod and time - true[-1][2] < SAME_TOUCH:
                        true[-1][2] = time
                    else:
                        true.append([rod, time, time])
        found = [(touch.rod, touch.time, touch.end) for touch in Analysis(log_of(seen)).touches]
        recalled += [any(_meet(a, b) for b in found) for a in true]
        correct += [any(_meet(a, b) for b in true) for a in found]
    return np.mean(recalled), np.mean(correct), len(recalled)


def _meet(one, other):
    return one[0] == other[0] and one[1] - 0.021 < other[2] and other[1] - 0.021 < one[2]
