"""Games while switching screens: memory, threads, files and processes must stay flat.

python benchmarks/long_run.py [MINUTES]
"""

import itertools
import sys
import time

import psutil
from measure import family_megabytes, open_main_window, run_events, scratch_home

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet


def lap(window, number):
    """One game, with a visit to every other screen."""
    play = window.playing()
    last = play.session.log
    play.flow.restart()
    run_events(6)
    play.view.set_view(("top", "player", "orbit")[number % 3])
    if last:
        window.open_logs([last])
        window.review().match.playhead.play(1)
        run_events(3)
        window.calibrate().clear()
        window.calibrate().open([last])
        run_events(20, lambda: window.calibrate().session.paths)
    for screen in (window.live, window.competition):
        screen()
        run_events(2)
    run_events(60, lambda: not play.session.running)
    window.playing()
    run_events(1)


def main(minutes):
    window, me = open_main_window(Launch(("pro", "club"), Rules(RuleSet.TOURNAMENT, 25, 0))), psutil.Process()
    window.competition().open_sample()
    began = time.monotonic()
    for number in itertools.count(1):
        lap(window, number)
        elapsed = (time.monotonic() - began) / 60
        if number % 5 == 0 or elapsed > minutes:
            counts = f"{me.num_threads()} threads, {me.num_fds()} files, {len(me.children(recursive=True))} children"
            print(f"{elapsed:4.1f} min, {number} games: {family_megabytes():.0f} MB, {counts}", flush=True)
        if elapsed > minutes:
            break
    window.shut_down()
    print("Left after closing:", [child.cmdline()[-1][:60] for child in me.children(recursive=True)])


if __name__ == "__main__":
    with scratch_home():
        main(float(sys.argv[1]) if sys.argv[1:] else 30)
