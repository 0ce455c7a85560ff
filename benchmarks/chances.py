"""Expected goals against the goals of Bullet games, and the proposed best shots played out in Bullet.

`chances.py [LOG...]` measures logs that `simulate --goals 0` made with built-in agents, or else records 45 games.
The play-outs fork the replayed game, so they need Linux or macOS.
"""

import math
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import scratch_home, show

from fuzbai_app.analysis.chances import judge, tries
from fuzbai_app.analysis.chances.lanes import find_options
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.recording.reader import load_log

GAMES, PLAYED_OUT = 45, 8
FOLLOWED = 200  # ticks


def setup_of(names, seed, record=None):
    return Setup(tuple(map(Seat, names)), Rules(RuleSet.QUALIFICATION, 120, 0), seed=seed, record=record, unpaced=True)


def record_games(folder):
    random = np.random.default_rng(1)
    for game in range(GAMES):
        levels = 1 + game % 10, np.clip(1 + game % 10 + random.integers(-2, 3), 1, 10)
        yield play_game(setup_of([f"level{level}" for level in levels], 9000 + game, folder)).log


def accuracy(title, analyses):
    shots = [shot for analysis in analyses for shot in judge.chances_of(analysis).shots]
    chance, scored = np.array([(shot.chance, shot.scored) for shot in shots]).T
    print(f"{title}: {len(shots)} shots in {len(analyses)} games, of which {scored.sum():.0f} scored")
    show("Expected goals over the goals from shots", chance.sum() / scored.sum(), "", "0.9 to 1.1")
    show("Over all goals, own goals too", chance.sum() / sum(len(analysis.goals) for analysis in analyses))
    for fifth in np.array_split(np.argsort(chance, kind="stable"), 5):
        show(
            f"Scoring rate of the fifth with a chance of {chance[fifth].mean():.3f}", scored[fifth].mean(), "", "±0.07"
        )
    show(
        "Brier score, better than the base rate's by",
        100 - 100 * np.mean((chance - scored) ** 2) / scored.var(),
        "%",
        "20",
    )


def without_rods(analysis):
    frames = analysis.log.frames
    unknown = np.full_like(frames.rod_position, np.nan)
    return Analysis(replace(analysis.log, frames=replace(frames, rod_position=unknown, rod_angle=unknown)))


def scores(match, shot, angle, speed):
    """Launch the ball in a copy of the game, whose agents play on. It must go in without being turned back."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 42
    went_in = False
    try:
        (x, y, z), (vx, vy, _), forward = match.frame.ball_position, match.frame.ball_velocity, shot.team.forward
        spin = np.array([-vy, vx, 0]) / match.table.ball_radius
        match.sim.place_rod(shot.rod, float(np.clip(match.frame.rod_position[shot.rod], 0, 1)), -1.4 * forward)
        match.sim.place_ball(x, y, speed * math.cos(angle), speed * math.sin(angle), z=z, spin=spin)
        before = match.referee.score[shot.team]
        for _ in range(FOLLOWED):
            match.tick()
            on_field = 0 < match.frame.ball_position[0] < match.table.length
            went_in = match.referee.score[shot.team] > before
            if went_in or (on_field and match.frame.ball_velocity[0] * forward < 0):
                break
    finally:
        os._exit(42 if went_in else 0)


def play_out(analysis, random):
    """For each shot with an open lane: whether it scored, whether it does when launched again, and the best lane."""
    log = analysis.log
    openings = [judge.opening_of(log, shot) for shot in analysis.shots]
    setup = setup_of(log.header.names, log.header.seed)
    with Match(setup, [seat_player(seat) for seat in setup.seats]) as match:
        match.start()
        for shot, opening, options in zip(analysis.shots, openings, find_options(analysis, openings), strict=True):
            while match.sim.time < options.time - 1e-6:
                match.tick()
            if not np.allclose(match.frame.ball_position, log.frames.ball_position[opening.row], atol=1e-5):
                raise SystemExit(f"{log.path} doesn't play again as it was recorded.")
            if best := options.best:
                (x, y), (next_x, next_y) = best.path[:2]
                slope, aim = abs((next_y - y) / (next_x - x)), random.normal(0, tries.AIM_SCATTER)
                share = random.normal(1, tries.SPEED_SCATTER)
                taken = math.atan2(*shot.touch.after[::-1]) + aim, shot.touch.speed * share
                proposed = best.direction + aim * (1 + slope), best.speed * share
                played = scores(match, shot, *taken), scores(match, shot, *proposed)
                yield shot.outcome == "goal", *played, best.chance, best.bank


def better_options(analyses):
    random = np.random.default_rng(2)
    rows = np.array([row for analysis in analyses for row in play_out(analysis, random)], float)
    scored, again, proposed, promised, banks = rows.mean(axis=0)
    print(f"{len(rows)} of the {sum(len(a.shots) for a in analyses)} shots in {len(analyses)} games had an open lane")
    show("The shots that were taken scored", 100 * scored, "%")
    show("Launched again, with scatter", 100 * again, "%")
    show("The best lanes, launched with scatter", 100 * proposed, "%")
    show("The twin had promised", 100 * promised, "%")
    show("Bank shots among them", 100 * banks, "%")
    show("Best lanes over the shots taken", proposed / scored, "times", "2")


def judge_afresh(analysis):
    return judge.review_shots(analysis, judge.play_shots(analysis))


def speed(analyses):
    for title, work in (("Expected goals", judge.play_shots), ("The whole judgement", judge_afresh)):
        seconds = []
        for analysis in analyses:
            began = time.process_time()
            work(analysis)
            seconds.append(time.process_time() - began)
        show(f"{title} of a two-minute log, median CPU time", np.median(seconds), "s")
        show("The slowest", max(seconds), "s", "3")


def main():
    with scratch_home() as folder:
        analyses = [Analysis(load_log(path)) for path in sys.argv[1:] or record_games(Path(folder))]
        some = [analyses[index] for index in np.linspace(0, len(analyses) - 1, PLAYED_OUT).round().astype(int)]
        accuracy("With rods", analyses)
        accuracy("From the ball alone", [without_rods(analysis) for analysis in analyses])
        speed(some)
        better_options(some)


if __name__ == "__main__":
    main()
