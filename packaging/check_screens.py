"""Open each screen of an installed FuzbAI from outside the checkout, to see that its resources came with it.

Run it with the Python that FuzbAI is installed in. It needs a screen, or Xvfb.
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def check() -> None:
    import httpx

    import fuzbai_app
    from fuzbai_app.controllers.launch import Launch
    from fuzbai_app.ui.shell.app import start_qt

    checkout = Path(__file__).resolve().parent.parent / "fuzbai_app"
    assert Path(fuzbai_app.__file__).resolve().parent != checkout, "this is the checkout, and no installed copy"
    app, faults = start_qt(), []
    sys.excepthook = lambda _, error, __: faults.append(error)

    from fuzbai_app.controllers.tuning import named_sets
    from fuzbai_app.ui.shell.spectators import SpectatorsDialog
    from fuzbai_app.ui.shell.window import MainWindow

    def wait(what: str, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + 90
        while not done():
            assert time.monotonic() < deadline and not faults, f"{what}: {faults or 'it never happened'}"
            app.processEvents()
            time.sleep(0.01)
        print("Works:", what, flush=True)

    def draws_grass() -> bool:
        picture = window.play.view.grabFramebuffer()
        row = (picture.pixelColor(x, picture.height() // 3) for x in range(picture.width()))
        return sum(pixel.green() > 1.5 * pixel.red() for pixel in row) > picture.width() / 4

    def serves_page() -> bool:
        page = window.spectators().page
        assert page is not None
        with httpx.Client(base_url=page.addresses[0], trust_env=False, timeout=60) as client:
            wanted, fetched = {"/"}, set[str]()
            while wanted:  # the page, and all that it loads
                fetched.add(name := wanted.pop())
                text = client.get(name).raise_for_status().text
                wanted |= set(re.findall(r'"(?:\./)?(\w+\.(?:js|css|svg))"', text)) - fetched
            with client.stream("GET", "/events") as events:
                facts = next(line for line in events.iter_lines() if line.startswith("data:"))
        return "table.js" in fetched and window.play.session.setup.titles[1] in facts

    starter = str(Path(fuzbai_app.__file__).parent / "resources" / "agents" / "starter.py")
    window = MainWindow(Launch((starter, "champion"), start=True, watch=("127.0.0.1", 0)))
    try:
        window.show()
        wait(
            "a game between the starter agent and the champion",
            lambda: window.play.session.frame.rod_angle[[0, 1, 3, 5]].any(),
        )
        wait("the shaders", draws_grass)
        wait("the spectators' page", serves_page)
        window.show_spectators()
        wait("its QR code", lambda: not window.findChildren(SpectatorsDialog)[0].code.pixmap().isNull())
        window.play.flow.end_game()
        window.review().library.open_sample()
        wait("the sample log in Review", lambda: window.review().match.analysis)
        wait("the page templates", lambda: "Goals" in window.review().match.story.toPlainText())
        wait("the shipped tables", lambda: fuzbai_app.load_table("three-keeper").has_rods)
        window.calibrate().open_sample()
        wait("Calibrate, with its presets", lambda: window.calibrate().session.score and "lab-v1" in named_sets())
        wait("Live table", window.live().card.isVisible)
        window.competition().open_sample()
        window.competition().toggle()
        wait("Competition", lambda: any(shown.frame.time for shown in window.competition().tables.tables))
    finally:
        sys.excepthook = sys.__excepthook__  # or a failure of this check would print nothing
        window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FUZBAI_HOME"] = folder
        os.chdir(folder)
        try:
            check()
        finally:
            os.chdir(Path.home())
