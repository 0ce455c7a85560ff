"""The page in a real browser."""

import subprocess
import sys

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from fuzbai_app.competition import store
from fuzbai_app.competition.model import Entrant, Format
from tests.browser import DRIVER, PROGRAM, chromium, resize
from tests.served import free_ports, served
from tests.viewers import page_address

pytestmark = [
    pytest.mark.skipif(not (PROGRAM and DRIVER), reason="chromium and chromedriver are not on the path"),
    pytest.mark.xdist_group("browser"),
]
NAME = "<b>x</b>"
# The ball is the only thing on the canvas that is a warm white.
FIND_BALL = """
const canvas = document.querySelector("canvas");
const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
for (let n = 0; n < pixels.length; n += 4) {
  if (pixels[n] > 252 && pixels[n + 1] > 250 && pixels[n + 2] > 235 && pixels[n + 3] == 255) {
    return (n / 4) % canvas.width / canvas.width;
  }
}
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def until(condition, seconds=30):
    """Asks seldom, since each question costs the browser a frame."""
    return WebDriverWait(None, seconds, 0.1).until(lambda _: condition())


def texts(browser, selector):
    """Of those that show."""
    script = "return [...document.querySelectorAll(arguments[0])].filter(n => n.checkVisibility())"
    return browser.execute_script(f"{script}.map(n => n.textContent)", selector)


def overflows(browser, side):
    return browser.execute_script(
        f"const page = document.documentElement; return page.scroll{side} > page.client{side}"
    )


def test_a_game_is_followed_through_a_goal_and_a_restart(browser):
    (port,) = free_ports(1)
    resize(browser, 640, 420)
    with served("--red", "pro", "--blue", "idle", "--goals", 1, "--watch", port) as table:
        browser.get(address := page_address(table.process))
        until(lambda: texts(browser, ".banner") == ["Waiting for the kick-off"])
        assert texts(browser, ".score") == ["0", "0"]
        assert browser.execute_script(FIND_BALL) is None
        table.manage.post("/teams", {"red": NAME, "blue": "Žoga"})
        table.manage.post("/start")

        first = until(lambda: browser.execute_script(FIND_BALL))
        until(lambda: abs((browser.execute_script(FIND_BALL) or first) - first) > 0.1)
        until(lambda: texts(browser, ".score") == ["1", "0"], 90)
        until(lambda: texts(browser, ".tag") == [f"Replay · Goal for {NAME}"])
        until(lambda: browser.execute_script(FIND_BALL))  # though the table has no ball by now
        assert texts(browser, ".name") == [NAME, "Žoga"]
        assert texts(browser, ".calls b") == [f"{NAME} wins", f"Goal for {NAME}"]
        assert not texts(browser, "#status")
        assert browser.get_log("browser") == []
        loaded = browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
        assert loaded
        assert all(name.startswith(address) for name in loaded)

    until(lambda: "Stale" in "".join(texts(browser, "#status")))
    with served("--red", "idle", "--blue", "club", "--table", "compact", "--start", "--watch", port):
        until(lambda: texts(browser, ".name") == ["idle", "club"] and not texts(browser, "#status"))
        until(lambda: browser.execute_script(FIND_BALL))

        browser.get(f"{address}scoreboard")
        until(lambda: texts(browser, ".name") == ["idle", "club"])
        assert not texts(browser, "canvas")
        grounds = "return [document.documentElement, document.body].map(n => getComputedStyle(n).backgroundColor)"
        assert browser.execute_script(grounds) == ["rgba(0, 0, 0, 0)"] * 2


def test_a_competition_fits_a_projector_and_a_phone(browser, tmp_path):
    names = [NAME, "W" * 60, "Three", "Four"]
    store.create(tmp_path / "Cup", Format(), [Entrant(n, name, "idle") for n, name in enumerate(names, 1)])
    command = [
        sys.executable,
        "-m",
        "fuzbai_app",
        "competition",
        "run",
        tmp_path / "Cup",
        "--real-time",
        "--watch",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            resize(browser, 1280, 720)
            browser.get(address := page_address(process))
            until(lambda: sorted(texts(browser, ".name")) == sorted(names))
            assert texts(browser, ".title") == ["Table 1", "Table 2"]
            assert texts(browser, "#standings td:nth-child(2)") == names
            assert set(names) < set(texts(browser, "#bracket .tie span"))
            assert texts(browser, "#next li:first-child span") == ["Three", NAME]
            assert not overflows(browser, "Height")
            assert not overflows(browser, "Width")
            resize(browser, 360, 740)
            assert not overflows(browser, "Width")

            browser.get(f"{address}?table=2")
            until(lambda: texts(browser, ".title") == ["Table 2"])
        finally:
            process.terminate()
