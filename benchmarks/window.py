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
    """Frames a second, the main thread's time in refresh and paint, the process's time, and the share at medium."""
    from fuzbai_app.present.quality import MEDIUM

    play, spent, swaps = shown.play, [], []

    def clocked(work):
        def run(*arguments):
            began = time.thread_time()
            work(*arguments)
            spent.append(time.thread_time() - began)

        return run

    play.view._renderer.draw = clocked(play.view._renderer.draw)
    play.flow.between.cheer = lambda goal: None  # a replay is measured apart
    play._timer.timeout.disconnect()
    play._timer.timeout.connect(clocked(play.refresh))
    play.view.frameSwapped.connect(lambda: swaps.append(play.view.quality))
    began = time.process_time()
    run_events(seconds)
    count = len(swaps)
    return count / seconds, sum(spent) / count, (time.process_time() - began) / count, swaps.count(MEDIUM) / count


def replay_rate(shown):
    """Frames a second in the replay of the game's last goal."""
    play, swaps = shown.play, []

    def goals():
        return [called.event for called in play.session.calls if called.event.call == "goal"]

    run_events(120, goals)
    play.flow.between.replay(goals()[-1])
    seconds = play.flow.between.show.seconds
    play.view.frameSwapped.connect(lambda: swaps.append(None))
    run_events(seconds)
    return len(swaps) / seconds


def saved_goal():
    """Seconds to save the sample game's first goal, with the start of the job's process, and the file's bytes."""
    from fuzbai_app.controllers.sharing import goal_clip
    from fuzbai_app.recording.reader import load_log
    from fuzbai_app.runtime.folders import RESOURCES
    from fuzbai_app.runtime.jobs import JobRunner

    log, runner = load_log(RESOURCES / "samples" / "sample-game.h5"), JobRunner()
    job, began = goal_clip(log, next(event for event in log.events if event.call == "goal")), time.perf_counter()
    runner.start(job.work)
    while not runner.poll(0.05):
        pass
    seconds = time.perf_counter() - began
    runner.close()
    return seconds, job.path.stat().st_size


def key_latencies(shown):
    """From a key event to the table's tick in which the rod has moved."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from fuzbai_app.play.seats.person.assist import Assist

    flow, latencies = shown.play.flow, []
    flow.end_game()
    flow.choose_player(0, "idle")
    flow.choose_controls(shown.settings.scheme, Assist.NONE)  # so that only the keys move blue's rods
    flow.restart()
    run_events(10, lambda: flow.session.board.mode.name == "PLAYING")

    def blue(frame):
        return frame.rod_position[[2, 4, 6, 7]].tolist()

    for n in range(60):
        run_events(0.15)
        key, before = (Qt.Key.Key_W, Qt.Key.Key_S)[n % 2], blue(flow.session.frame)
        pressed = time.perf_counter()
        QTest.keyPress(shown.windowHandle(), key)
        run_events(1, lambda before=before: blue(flow.session.frame) != before)
        QTest.keyRelease(shown.windowHandle(), key)
        moved = [s.stamp for s in flow.session._recent if s.stamp > pressed - 0.002 and blue(s.frame) != before]
        latencies.append(min(moved) - pressed if moved else 1.0)
    return latencies


def main():
    show("First frame, median of 5 starts", statistics.median(first_frame() for _ in range(5)), "s", "under 2.5")
    shown = window("club", "human")  # the table fills the window only in a person's game
    run_events(3)
    rate, cost, whole_cost, at_medium = frames(shown)
    show("Frame rate", rate, "fps", "at least 30")
    show("Python, its GL calls included", cost * 1000, "ms a frame", "under 4")
    show("The window's whole process", whole_cost * 1000, "ms a frame")
    show("Frames at medium quality, the best in software", at_medium * 100, "%")
    show("Memory of window and table", family_megabytes(), "MB", "under 500")
    show("Frame rate in a replay", replay_rate(shown), "fps")
    latencies = key_latencies(shown)
    show("Key press to rod's state, median", statistics.median(latencies) * 1000, "ms", "under 20")
    show("Key press to rod's state, worst of 60", max(latencies) * 1000, "ms")
    shown.shut_down()
    seconds, size = saved_goal()
    show("Saving a goal", seconds, "s")
    show("A saved goal", size / 1e6, "MB", "under 10")


if __name__ == "__main__":
    with scratch_home():
        say_when_drawn() if "--first-frame" in sys.argv else main()
