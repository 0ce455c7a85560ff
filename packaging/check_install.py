"""Use an installed FuzbAI through its command, in an empty folder: python packaging/check_install.py COMMAND...

The command is a `fuzbai` program, or `python -m fuzbai_app`. This script's own Python needs FuzbAI's dependencies, and
the window an X11 screen, such as Xvfb's.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import httpx
import numpy as np

PATIENCE = 600  # s; the first use of the batch engine compiles it
ANY_PORTS = "--red-port 0 --blue-port 0 --manage-port 0 --watch 0"


class Install:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder
        self._environment = os.environ | {"FUZBAI_HOME": str(folder / "home")}

    @contextmanager
    def started(self, arguments: str) -> Iterator["subprocess.Popen[str]"]:
        line = [*self.command, *arguments.split()]
        with subprocess.Popen(line, cwd=self.folder, env=self._environment, stdout=subprocess.PIPE, text=True) as child:
            try:
                yield child
            finally:
                child.terminate()
        errors = self.folder / "home" / "errors.log"
        assert not errors.exists(), errors.read_text()

    def run(self, arguments: str) -> str:
        with self.started(arguments) as child:
            output, _ = child.communicate(timeout=PATIENCE)
        assert child.returncode == 0, f"`{arguments}` ended with {child.returncode}"
        return output

    def ask(self, arguments: str) -> Any:
        return json.loads(self.run(f"{arguments} --json"))


def plays_champion(install: Install) -> str:
    """The agent file runs in a child process."""
    install.run("starter -o mine.py")
    (game,) = install.ask("simulate --red champion --blue mine.py --seconds 40 --goals 0 --record logs")["games"]
    assert game["score"][0] > 0 and not game["warnings"], game
    return "the champion scored {} to an agent file's {}".format(*game["score"])


def film_shot(path: Path) -> None:
    """A floor of 420 by 238 px. The ball rolls into the goal on the right, and stays away for a second."""
    rows, columns = np.mgrid[:288, :480]
    floor = np.full((288, 480, 3), 60, np.uint8)
    floor[25:263, 30:450] = 50, 120, 50
    with av.open(str(path), "w") as video:
        stream = video.add_stream("h264", 30, options={"preset": "ultrafast"})
        stream.width, stream.height = 480, 288
        for index in range(60):
            picture = floor.copy()
            if index < 30:
                picture[np.hypot(columns - 140 - 10.5 * index, rows - 100 - 1.5 * index) < 6] = 235
            picture[:, np.isin(columns[0] % 52, (8, 9, 10))] = 110  # rods
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode())


def imports_video(install: Install) -> str:
    film_shot(install.folder / "shot.mp4")
    marks = "--field 1200x680 --corners 30,25,450,25,450,263,30,263 --ball 140,100@0"
    install.run(f"import shot.mp4 -o shot.h5 {marks}")
    (report,) = install.ask("report shot.h5")
    assert report["score"] == [1, 0], report
    return "a drawn H.264 clip was tracked, and its goal called"


def watch(child: "subprocess.Popen[str]") -> int:
    """Fetches the page and all that it loads, and follows the ball. Returns the number of files."""
    assert child.stdout
    address = next(line.split()[1] for line in child.stdout if line.startswith("Spectators:"))
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        wanted, fetched = {"/"}, set[str]()
        while wanted:
            fetched.add(name := wanted.pop())
            text = client.get(name).raise_for_status().text
            wanted |= set(re.findall(r'"(?:\./)?(\w+\.(?:js|css|svg))"', text)) - fetched
        assert "table.js" in fetched, fetched
        names, places, deadline = set[str](), set[tuple[int, int]](), time.monotonic() + 90
        with client.stream("GET", "/events") as events:
            messages = (json.loads(line[5:]) for line in events.iter_lines() if line.startswith("data:"))
            while len(places) < 20 or "champion" not in names:
                assert time.monotonic() < deadline, f"the page showed {names}, and the ball at {places}"
                for table in next(messages)["tables"]:
                    names |= {name.lower() for name in table.get("names", ())}
                    places |= {(row[1], row[2]) for row in table.get("frames", ())}
    return len(fetched)


def serves_page(install: Install) -> str:
    with install.started(f"serve --red champion --blue pro --start {ANY_PORTS}") as child:
        return f"the spectators' page served {watch(child)} files, and a moving ball"


def opens_window(install: Install) -> str:
    from PySide6.QtGui import QGuiApplication

    screen = QGuiApplication(["check"]).primaryScreen()

    def shows_grass() -> bool:
        picture = screen.grabWindow(0).toImage().scaled(40, 40)
        pixels = (picture.pixelColor(x, y) for x in range(40) for y in range(40))
        return sum(pixel.green() > 1.5 * max(pixel.red(), pixel.blue()) for pixel in pixels) > 80

    assert not shows_grass(), "the screen is green without the window"
    with install.started(f"play --red champion --blue pro --start {ANY_PORTS}") as child:
        watch(child)
        deadline = time.monotonic() + 60
        while not shows_grass():
            assert time.monotonic() < deadline, "the table never came on the screen"
            time.sleep(0.5)
    return "the window drew the champion's game, and served the page"


def finds_devices(install: Install) -> str:
    found = install.ask("doctor")
    assert re.match(r"\d\.\d on ", found["OpenGL"]) and "unknown" not in found.values(), found
    return f"doctor found OpenGL {found['OpenGL']}; gamepads: {found['Gamepads']}"


def game_log(install: Install) -> Path:
    return next(install.folder.glob("logs/*.h5")).relative_to(install.folder)


def judges_chances(install: Install) -> str:
    (report,) = install.ask(f"report {game_log(install)}")
    assert report["expected_goals"]["red"] > 0, report["expected_goals"]
    return "compiled code gave expected goals of {red:.2f} and {blue:.2f}".format(**report["expected_goals"])


def calibrates(install: Install) -> str:
    key = "floor.rolling_deceleration"
    fit = install.ask(f"calibrate {game_log(install)} --free {key} --jobs 2 --report fit.pdf")
    assert fit["error_after"] < fit["error_constant_velocity"], fit
    assert (install.folder / "fit.pdf").read_bytes().startswith(b"%PDF")
    return f"calibration gave {key} = {fit['parameters'][key]['value']:.3f}, and a PDF"


def exports_video(install: Install) -> str:
    install.run(f"export {game_log(install)} -o game.mp4 --start 1 --end 1.2")
    with av.open(str(install.folder / "game.mp4")) as video:
        frames = len(list(video.decode(video=0)))
    assert frames >= 10, frames
    return f"a video of {frames} frames was written"


QUICK = plays_champion, imports_video, serves_page
SLOW = opens_window, finds_devices, judges_chances, calibrates, exports_video


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the champion, video import and the page")
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    program = shutil.which(given.program) or parser.error(f"{given.program} is no program")
    with tempfile.TemporaryDirectory() as folder:
        install = Install([os.path.abspath(program), *given.arguments], Path(folder))
        for check in QUICK if given.quick else QUICK + SLOW:
            print("Works:", check(install), flush=True)


if __name__ == "__main__":
    main()
