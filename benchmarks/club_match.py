"""A whole doubles match: its games, goals, scorers, queue and counts, against the truth.

python benchmarks/club_match.py [filmed] [written] [--keep FOLDER] [--seed N] [--log LOG]

Rendering needs a screen, or Xvfb. With --keep, a clip that is already in the folder is used again. With --log, that
import of the clip is judged, and none is made.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import scratch_home, show

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app.analysis.coaching import CoachingNumbers, Count
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.uncertain import Unsettled
from fuzbai_app.controllers.review.checking import CheckQueue, moments_to_check
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.importing.splitting import find_games
from fuzbai_app.importing.video.calls import annotations_of, with_annotations
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.skilled import Pro
from fuzbai_app.recording.games import games_of
from fuzbai_app.recording.log import GameSpan
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.ui.shell.app import start_qt
from tests.filming.clips import Clip, film
from tests.filming.club_match import club_match, rallies_of
from tests.filming.phone import DIM
from tests.importing.recordings import recording

PASSING = replace(Style(), passing=3.0)  # no built-in agent passes as often as people do
LONGEST_RALLY = 20.0  # s, since rendering is slow
SAME_GOAL = 1.0  # s between a call and the referee's
HIDDEN = 1.0  # s before the referee's call, which comes 0.4 s after the ball went in
WRITTEN_MATCHES = 200


def passing_game(folder, seed):
    setup = Setup((Seat("pro"), Seat("pro")), Rules(RuleSet.QUALIFICATION, 200, 0), seed=seed, record=folder)
    with Match(setup, [Pro(PASSING), Pro(PASSING)], print) as match:
        match.play()
    return load_log(match.log)


def filmed(path, seed, scratch):
    """Returns the clip, and the true log with its games."""
    if not path.with_suffix(".npz").exists():
        rallies = list(rallies_of([passing_game(scratch, 3 * seed + n) for n in range(3)], LONGEST_RALLY))
        random.Random(seed).shuffle(rallies)
        _qt, match = start_qt(), club_match(rallies, seed=seed)
        save_log(match.log, path.with_suffix(".true.h5"))
        path.with_suffix(".json").write_text(json.dumps(match.games))
        film(match.log, path, 0, match.log.end, replace(DIM, size=(854, 480), seed=seed), match.hand).save()
    spans = json.loads(path.with_suffix(".json").read_text())
    games = tuple(GameSpan(start - 0.1, end + 0.1) for start, end in spans)
    return Clip.load(path), replace(load_log(path.with_suffix(".true.h5")), games=games)


def counts(analyses):
    total = Counter()
    for analysis in analyses:
        stats, numbers = analysis.statistics(), CoachingNumbers(analysis)
        total.update({"Shots": sum(stats.shots), "Passes that arrived": sum(stats.passes)})
        for player in numbers.players:
            own = numbers.counts(player)
            total.update({"Five-rod passes tried": own[Count.PASSES_TRIED], "Three-rod shots": own[Count.SHOTS]})
            total.update({"Five-rod passes completed": own[Count.PASSES_COMPLETED]})
    return total


def asked_about(goals, queue):
    asked = [one for one in queue if one.doubt is Unsettled.GOAL]
    return sum(any(one.time - SAME_GOAL < goal.time < one.end + SAME_GOAL for one in asked) for goal in goals)


def with_shots_hidden(log, goals, scratch):
    """Takes the ball out of the track from before each goal's shot, so that the goal is missed, and asks the queue."""
    hidden = np.any([(log.frames.time > goal.time - HIDDEN) & (log.frames.time < goal.time + 1) for goal in goals], 0)
    place, velocity = (
        np.where(hidden[:, None], np.nan, one) for one in (log.frames.ball_position, log.frames.ball_velocity)
    )
    log = replace(log, frames=replace(log.frames, ball_position=place, ball_velocity=velocity))
    log = with_annotations(log, annotations_of(log))
    save_log(log, path := scratch / "hidden.h5")
    called = [event.time for event in log.events if event.call is Call.GOAL]
    missed = [goal for goal in goals if all(abs(goal.time - time) > SAME_GOAL for time in called)]
    asked = asked_about(missed, moments_to_check(path, 0, lambda _: None))
    show("With each shot hidden, missed goals that the queue asks about", asked, f"of {len(missed)}", "all")


def judge(path, truth, scratch):
    log = load_log(path)
    for true in truth.games:
        print(f"True game   {true.start:6.1f} to {true.end:6.1f} s, {truth.score_between(*true[:2])}")
    for found in log.games:
        print(f"Found game  {found.start:6.1f} to {found.end:6.1f} s, {log.score_between(*found[:2])}, {found.red} red")
    ours, theirs = ([Analysis(one) for one in games_of(whole)] for whole in (log, truth))
    called, goals = ([goal for one in analyses for goal in one.goals] for analyses in (ours, theirs))
    pairs = [(a, b) for a in called for b in goals if a.team is b.team and abs(a.time - b.time) < SAME_GOAL]
    missed = [goal for goal in goals if all(goal is not true for _, true in pairs)]
    named = [(one, true) for one, true in pairs if one.rod is not None]
    show("Goals called", len(goals) - len(missed), f"of {len(goals)}", "95%")
    show("Calls that were false", len(called) - len(goals) + len(missed), f"of {len(called)}", "at most 2%")
    show("Scorers named rightly", sum(one.rod == true.rod for one, true in named), f"of {len(named)}", "95%")
    queue = moments_to_check(path, 0, lambda _: None)
    show("Missed goals that the queue asks about", asked_about(missed, queue), f"of {len(missed)}", "all")
    print("Questions:", {doubt.name.lower(): count for doubt, count in Counter(one.doubt for one in queue).items()})
    for (what, count), true in zip(counts(ours).items(), counts(theirs).values(), strict=True):
        show(what, count, f"for {true}", "within 10%")
    with_shots_hidden(log, goals, scratch)
    if queue:
        checking, began = CheckQueue(Path(shutil.copy(path, scratch / "answered.h5")), queue), time.process_time()
        checking.choose(checking.question.choices[0])
        show("Processor time of one answer", time.process_time() - began, "s", "under 1")


def written_match(rng):
    """Returns a script for `recording`, the usual wait, and the number of rallies in each game."""
    winning, wait, lengths = rng.choice([5, 5, 7, 8, 10]), rng.uniform(3, 7), []
    words = [rng.choice("rbRB") for _ in range(rng.choice([0, 2, 4]))]
    for _ in range(rng.randint(1, 5)):
        words += [f"{rng.uniform(2.5, 8) * wait:.1f}"] if words else []
        score = Counter()
        while max(score.values(), default=0) < winning:
            if score and rng.random() < 0.05:
                words.append("30")
            elif score:
                words.append(f"{wait * rng.lognormvariate(0, 0.3):.1f}")
            score[scorer := rng.choice("rb")] += 1
            words.append("?" if scorer == "r" and rng.random() < 0.1 else scorer)
        lengths.append(score.total())
    return " ".join(words), wait, lengths


def written(seed):
    """Matches of 1 to 5 games, to 5, 7, 8 or 10. One rally in 20 follows a time-out, and one goal in 20 is not seen."""
    rng, right = random.Random(seed), 0
    for _ in range(WRITTEN_MATCHES):
        script, wait, lengths = written_match(rng)
        log = recording(script, wait)
        games = games_of(replace(log, games=find_games(log)))
        right += [sum(event.call == "serve" for event in one.events) for one in games] == lengths
    show("Written matches with every cut right", right, f"of {WRITTEN_MATCHES}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["filmed", "written"])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--seed", type=int, default=21)
    parser.add_argument("--log", type=Path)
    given = parser.parse_args()
    with scratch_home() as folder:
        home = Path(folder)
        if "filmed" in given.parts:
            clip, truth = filmed((given.keep or home) / "club-match.mp4", given.seed, home)
            if not given.log:
                command = "import", *clip.arguments, "-o", home / "match.h5", "--red", "Ana+Bo", "--blue", "Cy+Di"
                subprocess.run([sys.executable, "-m", "fuzbai_app", *command], check=True)
            judge(given.log or home / "match.h5", truth, home)
        if "written" in given.parts:
            written(given.seed)
