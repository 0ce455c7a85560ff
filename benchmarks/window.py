"""The Play screen at 1280 × 720. Needs a screen: `xvfb-run -s "-screen 0 1280x720x24"` serves."""

import statistics
import subprocess
import sys
import time

from measure import family_megabytes, open_main_window, run_events, scratch_home, show


def window(*players):
    from fuzbai_app.controllers.launch import Launch

    return open_main_window(Launch(players, seed=1, start=True))


def first_frame():
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, "--first-frame"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return time.perf_counter() - began


def say_when_drawn():
    import fuzbai_app.cli.app  # noqa: F401  (the command pays for this too)

    shown, drawn = window("rookie", "human"), []
    shown.play.view.frameSwapped.connect(lambda: drawn.append(print(flush=True)) if not drawn else None)
    run_events(20, lambda: drawn)
    shown.shut_down()


def frames(shown, seconds=15):
    """Frames a second, and the main thread's time in our refresh and paint, GL calls included."""
    play, spent, swaps = shown.play, [], []

    def clocked(work):
        def run(*arguments):
            began = time.thread_time()
            work(*arguments)
            spent.append(time.thread_time() - began)

        return run

    play.view._renderer.draw = clocked(play.view._renderer.draw)
    play._timer.timeout.disconnect()
    play._timer.timeout.connect(clocked(play.refresh))
    play.view.frameSwapped.connect(lambda: swaps.append(None))
    run_events(seconds)
    return len(swaps) / seconds, sum(spent) / len(swaps)


def key_latencies(shown):
    """From a key event to the table's tick in which the rod has moved."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    session, latencies = shown.play.session, []
    for n in range(60):
        run_events(0.15)
        key, before = (Qt.Key.Key_Up, Qt.Key.Key_Down)[n % 2], session.frame.rod_position[4]
        pressed = time.perf_counter()
        QTest.keyPress(shown.windowHandle(), key)
        run_events(1, lambda before=before: session.frame.rod_position[4] != before)
        QTest.keyRelease(shown.windowHandle(), key)
        latencies.append(
            min(s.stamp for s in session._recent if s.stamp > pressed - 0.002 and s.frame.rod_position[4] != before)
            - pressed
        )
    return latencies


def main():
    show("First frame, median of 5 starts", statistics.median(first_frame() for _ in range(5)), "s", "under 2.5")
    shown = window("club", "club")
    run_events(3)
    rate, cost = frames(shown)
    show("Frame rate", rate, "fps", "at least 30")
    show("Python, its GL calls included", cost * 1000, "ms a frame", "under 4")
    show("Memory of window and table", family_megabytes(), "MB", "under 500")
    shown.play.flow.end_game()
    shown.play.flow.choose_player(1, "human")
    run_events(0.5)
    latencies = key_latencies(shown)
    show("Key press to rod's state, median", statistics.median(latencies) * 1000, "ms", "under 20")
    show("Key press to rod's state, worst of 60", max(latencies) * 1000, "ms")
    shown.shut_down()


if __name__ == "__main__":
    with scratch_home():
        say_when_drawn() if "--first-frame" in sys.argv else main()
