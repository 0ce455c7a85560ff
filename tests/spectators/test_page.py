"""The page in a real browser."""

import subprocess
import sys

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from fuzbai_app.competition import store
from fuzbai_app.competition.model import Entrant, Format
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.teams import Team
from tests.browser import DRIVER, PROGRAM, chromium, resize
from tests.served import free_ports, served
from tests.spectators.staged import cup, staged_page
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


TEAMS = [f"Ljubljana Robotics {n}" for n in range(1, 5)] + [
    f"University of Ljubljana {letter}, Faculty of Electrical Engineering" for letter in "AB"
]
SCREENS = [(1920, 1080), (390, 844), (844, 390)]
# Each list holds what is wrong with the first table, or with the page's text.
FIND_FAULTS = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((n) => n.checkVisibility());
const box = (node) => node.getBoundingClientRect();
const game = document.querySelector(".game");
const table = box(game.querySelector("canvas"));
const words = all("body *").filter((n) => [...n.childNodes].some((child) => child.nodeType == 3 && child.data.trim()));
const outside = (b) => b.left < 0 || b.top < 0 || b.right > innerWidth || b.bottom > innerHeight;
const onTable = (b) => b.left < table.right && b.right > table.left && b.top < table.bottom && b.bottom > table.top;
const hit = (b) => document.elementFromPoint(b.left + b.width / 2, b.top + b.height / 2);
const faults = {
  small_text: words.filter((n) => parseFloat(getComputedStyle(n).fontSize) < 12),
  small_buttons: all("button").filter((n) => Math.min(box(n).width, box(n).height) < 44),
  unreachable: all("button", game).filter((n) => !n.contains(hit(box(n)))),
  covering: all(".banner, .board, .calls, button, #status").filter((n) => onTable(box(n))),
  out_of_view: all("canvas, .board", game).filter((n) => outside(box(n))),
  cut_off: all(".name, td, #next span, .rounds > :first-child span").filter((n) => n.scrollWidth > n.clientWidth + 1),
};
return Object.entries(faults).flatMap(([kind, nodes]) => nodes.map((n) => `${kind}: ${n.outerHTML.slice(0, 80)}`));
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
        until(lambda: texts(browser, ".banner") == [f"Replay · Goal for {NAME}"])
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


@pytest.mark.parametrize("in_competition", [False, True])
def test_seven_goals_and_a_replay_fit_each_screen(browser, in_competition):
    pairs = [tuple(TEAMS[n : n + 2]) for n in ((0, 2, 4) if in_competition else (0,))]
    with staged_page() as page:
        page.set_up(pairs, cup(TEAMS, played=20) if in_competition else None)
        browser.get(page.address)
        until(lambda: texts(browser, ".name") == [name for pair in pairs for name in pair])
        page.score(7)
        until(lambda: len(texts(browser, ".game:first-child button")) == 7)
        for size in SCREENS:
            resize(browser, *size)
            browser.execute_script("document.querySelectorAll('button')[1].click()")
            until(lambda: texts(browser, ".game:first-child .banner") == [f"Replay · Goal for {TEAMS[1]}"])
            assert browser.execute_script(FIND_FAULTS) == [], size
            assert not overflows(browser, "Width")
        if in_competition:
            assert sorted(texts(browser, "#standings td:nth-child(2)")) == TEAMS
            assert set(texts(browser, ".tie small")) <= {"+0.5 advantage", "+1 advantage"}
            assert texts(browser, ".tie small")
            assert not any(texts(browser, ".tie b"))


def test_a_replay_button_keeps_the_focus_and_only_the_table_goes_full_screen(browser):
    resize(browser, 640, 420)
    with staged_page() as page:
        page.set_up([("A", "B")])
        browser.get(page.address)
        until(lambda: texts(browser, ".name"))
        page.score(1)
        (button,) = until(lambda: browser.find_elements("css selector", "button"))
        browser.execute_script("document.documentElement.requestFullscreen = () => (window.wentFullScreen = true)")
        ActionChains(browser).double_click(button).perform()
        assert not browser.execute_script("return window.wentFullScreen")

        page.call(Call.GOAL, Team.BLUE)
        until(lambda: len(texts(browser, "button")) == 2)
        page.pairs = [("A", "B"), ("C", "D")]
        until(lambda: len(texts(browser, ".name")) == 4)
        assert browser.switch_to.active_element == button

        ActionChains(browser).double_click(browser.find_element("css selector", "canvas")).perform()
        assert browser.execute_script("return window.wentFullScreen")
