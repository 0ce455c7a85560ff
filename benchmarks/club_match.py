"""A whole doubles match on rendered video: its games, goals, scorers, queue and counts, against the truth.

python benchmarks/club_match.py [--keep FOLDER] [--seed N]

Rendering needs a screen, or Xvfb. With --keep, a clip that is already in the folder is used again.
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

from measure import scratch_home

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app.recording.writer import save_log
from fuzbai_app.ui.shell.app import start_qt
from tests.filming.clips import Clip, film, game
from tests.filming.club_match import club_match, rallies_of
from tests.filming.phone import DIM

PLAYERS = ("pro", "club"), ("club", "club"), ("club", "pro")
LONGEST_RALLY = 12.0  # s, since rendering is slow


def true_match(folder, seed):
    logs = [game(folder, 200, seed + n, players=players) for n, players in enumerate(PLAYERS)]
    rallies = list(rallies_of(logs, LONGEST_RALLY))
    random.Random(seed).shuffle(rallies)
    return club_match(rallies, seed=seed)


def filmed(path, seed, scratch):
    if not path.with_suffix(".npz").exists():
        _qt, match = start_qt(), true_match(scratch, seed)
        save_log(match.log, path.with_suffix(".true.h5"))
        path.with_suffix(".json").write_text(json.dumps(match.games))
        print(match.games, flush=True)
        film(match.log, path, 0, match.log.end, replace(DIM, size=(854, 480), seed=seed), match.hand).save()
    return Clip.load(path)


if __name__ == "__main__":
    with scratch_home() as home:
        filmed(Path("/tmp/team/clips/club-match.mp4"), 11, home)
