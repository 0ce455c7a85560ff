"""The guided review in the window: its steps, its tries, and the details behind it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from fuzbai_app.analysis.guide.key_moments import Happening
from fuzbai_app.controllers.play.cards import Choice
from fuzbai_app.controllers.review.tries import TRIES, ReviewRound
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.present.scene import MARK
from tests.support import FIXTURES, ROOT, copy_of

GAME = ROOT / "logs" / "pro-club.h5"
COMPILING = 240_000  # ms
Key = Qt.Key


def press(window, *keys):
    for key in keys:
        QTest.keyClick(window.windowHandle(), key)


@pytest.fixture
def window(open_window, tmp_path, monkeypatch):
    monkeypatch.setattr("fuzbai_app.analysis.chances.judge.cached_judgement", lambda _: None)
    window = open_window()
    window.open_logs([copy_of(GAME, tmp_path)])
    return window


def test_it_opens_before_the_twin_answers_and_nothing_moves_when_it_does(qtbot, window):
    page = window.review().match
    opening = page.guide.card
    assert page.opinion.chances is None
    assert opening.title == "Club lost because they let too many shots in: 4 of Pro's 7 shots went in."
    assert page.guide.isVisible()
    assert not page.tabs.isVisible()
    press(window, Key.Key_Space)
    moments = list(page.tour.moments)
    assert (page.tour.step, page.playhead.direction) == (1, 1)
    assert moments[0].happening is Happening.CONCEDED
    assert not page.labels.widgets  # while it plays
    page.playhead.advance(60)
    assert page.playhead.time == moments[0].time
    assert [label.text() for label in page.labels.widgets] == ["The ball"]

    focused = window.focusWidget()
    qtbot.waitUntil(lambda: not window.review().twin.busy, timeout=COMPILING)
    assert page.tour.moments == moments
    assert window.focusWidget() is focused
    assert "yellow ring" in page.guide.card.paragraphs[1].text
    assert [label.text() for label in page.labels.widgets] == ["The ball", "Slide a figure here"]
    assert page.view.scene.ghost_rods
    assert any(ribbon.colour == MARK for ribbon in page.view.scene.ribbons)

    press(window, Key.Key_Escape)
    card = page.guide.card
    assert (card.title, card.numbers) == (opening.title, opening.numbers)


def test_a_try_tells_its_result_at_the_same_step_and_the_end_offers_a_drill(qtbot, window):
    page, flow = window.review().match, window.play.flow
    page.guide.buttons["Walk through the key moments"].click()
    page.guide.buttons["Next"].click()
    page.guide.buttons["Try it"].click()
    assert window.current is window.play
    flow.restart()
    qtbot.waitUntil(lambda: flow.mode is PlayMode.FINISHED, timeout=120_000)
    blocked, card = flow.session.board.score[flow.activity.training.team], flow.card()
    assert card.title == f"You blocked {blocked} of {TRIES} balls"
    assert flow.session.log is None
    assert card.offers[0][1] is Choice.BACK_TO_REVIEW
    flow.choose(Choice.BACK_TO_REVIEW)
    assert page.isVisible()
    assert (page.tour.step, page.playhead.time) == (2, page.tour.moment.time)
    assert page.guide.card.paragraphs[-1].text == f"{card.title}."

    press(window, *[Key.Key_Space] * (len(page.tour.moments) - 1))
    assert page.guide.card.title == "Blocking shots with Club's goalkeeper"
    press(window, Key.Key_Space)
    assert isinstance(flow.activity, ReviewRound)
    assert len(flow.activity.training.drill.balls) == 4


def test_a_gamepad_alone_reaches_every_step_and_the_details(qtbot, window, plug_pad):
    review, pad = window.review(), plug_pad(window)
    page = review.match

    def push(*names):
        for name in names:
            for down in (1, 0):
                pad.button(name, down)
                window.navigator.poll_pads()

    push(b"a", b"a")
    assert page.tour.step == 2
    push(b"dpdown")
    assert window.focusWidget().text() == "Try it"
    push(b"b")
    assert (page.tour.step, window.focusWidget().text()) == (1, "Next")
    push(b"dpup", b"a")
    assert page.tabs.isVisible()
    push(b"b", b"b", b"b")
    assert review.library.isVisible()
    pad.unplug()


def test_details_open_for_a_moment_or_for_good(window):
    review = window.review()
    page, path = review.match, review.match.analysis.log.path
    review.open([path], 12.34)
    assert page.tabs.isVisible()
    assert (page.playhead.time, page.playhead.direction) == (12.34, 0)
    press(window, Key.Key_Escape)
    assert page.guide.isVisible()
    press(window, Key.Key_Escape)
    assert review.library.isVisible()

    review.open([path])
    assert page.guide.isVisible()
    page.details.click()
    page.keep_details.click()
    review.open([path])
    assert page.tabs.isVisible()
    window.shut_down()
    assert Settings.load()[0].review_details


def test_the_window_keeps_its_size_between_the_guide_and_the_details_of_a_video(qtbot, open_window, tmp_path):
    window = open_window(review=(copy_of(FIXTURES / "second-release" / "video.h5", tmp_path),))
    size = window.size()
    for _ in range(2):
        window.review().match.details.click()
        qtbot.wait(50)
        assert window.size() == size


def test_an_empty_library_offers_the_sample_and_then_has_it_ready_to_open(qtbot, open_window):
    window = open_window(review=())
    review = window.review()
    press(window, Key.Key_Space)
    assert review.match.guide.card.heading == "Club lost 1–5 to Pro"
    review.match.guide.buttons["From the other side"].click()
    assert review.match.guide.card.title.startswith("Pro won because they shot far more often: 11 shots to 4")
    press(window, Key.Key_Escape)
    qtbot.waitUntil(lambda: len(review.library.selected()) == 1)
    press(window, Key.Key_Return)
    assert review.match.guide.isVisible()
