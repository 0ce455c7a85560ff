"""A new user's first visit, from the home screen to their second opponent, with each device alone."""

import time

import av
import pytest

from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.drills.lesson import STEPS
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.runtime.folders import clips_folder
from tests.ui.drivers import GamepadUser, KeyboardUser, MouseUser
from tests.ui.test_play import wait

pytestmark = pytest.mark.timeout(900)
LONG = 600_000  # ms
MOST_GAMES = 15


def follow_the_ball(user, within):
    """Returns whether the ball is at the held rod, with a figure that near."""
    session = user.window.play.session
    x, y, _ = session.frame.ball_position
    if session.board.mode is not PlayMode.PLAYING or not session.hands or not x > 0:
        return False
    rod = session.setup.table.rods[session.hands[0].rod]
    gap = rod.beside(session.frame.rod_position[rod.index], y)
    if abs(gap) > within:
        user.line_up(gap)
    return abs(gap) <= within and abs(x - rod.x) < rod.reach


def play_out(user, move):
    """Until a card shows the result. A busy machine may pause the game on the way."""
    play = user.window.play
    while play.flow.mode is not PlayMode.FINISHED:
        if play.flow.mode is PlayMode.PAUSED:
            user.choose("Resume")
        elif play.session.running:
            move()
        user.qtbot.wait(40)


def kicking(user):
    last = 0.0

    def move():
        nonlocal last
        if follow_the_ball(user, 0.03) and time.monotonic() > last + 0.5:
            last = time.monotonic()
            user.kick()

    return move


def take_the_lesson(user):
    """It plays the first two steps, and skips the others."""
    card = user.window.play.card
    for title, move in (("Slide", lambda: follow_the_ball(user, 0.008)), ("Kick", kicking(user))):
        while title in card.title.text():
            user.choose(card.buttons[0].text())
            play_out(user, move)
    assert user.window.settings.lesson_done == ["slide", "kick"]
    for _ in STEPS[2:]:
        user.choose("Skip this step")


def beat_the_beginner(user):
    """With a goal of the user's own, so that the review has a kick to try again."""
    play = user.window.play
    for _ in range(MOST_GAMES):
        assert play.session.setup.titles == ("Beginner", "Ana")
        play_out(user, kicking(user))
        if play.card.prompt.celebrates and play.card.prompt.debrief.best_goal:
            return
        user.choose("Rematch")
    pytest.fail(f"No win in {MOST_GAMES} games")


def try_a_moment_and_save_it(user):
    qtbot, review = user.qtbot, user.window.review()
    user.choose("Walk through the key moments")
    while not user.button("Try it"):
        user.choose("Next")
    user.choose("Try it")
    user.choose("Start")
    play_out(user, kicking(user))
    user.choose("Back to the review")
    assert review.match.guide.isVisible()
    user.choose("Save clip")
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=LONG)
    while not user.button("Next opponent"):
        user.choose("Next")


@pytest.mark.parametrize("device", ["keys", "gamepad", "mouse"])
def test_from_the_first_start_to_the_second_opponent(qtbot, open_window, plug_pad, stalls, monkeypatch, device):
    # One goal, the most assist, one ball at the try, and no verdict from the twin keep the journey short.
    Settings(goals=1, assist=Assist.MUCH, quality="low").save()
    monkeypatch.setattr("fuzbai_app.controllers.review.tries.TRIES", 1)
    monkeypatch.setattr("fuzbai_app.controllers.review.chance_worker.ChanceWorker.judge", lambda *_: None)
    window, stalls.resumes = open_window(None, None, home=True, keeps_length=True), False
    window.play._timer.setInterval(50)  # fewer pictures leave the processor to the table and the clip
    if device == "gamepad":
        user = GamepadUser(qtbot, window, plug_pad(window))
    else:
        user = (KeyboardUser if device == "keys" else MouseUser)(qtbot, window)

    user.choose("Start here")
    user.spell("Ana")
    take_the_lesson(user)
    beat_the_beginner(user)
    play = window.play
    assert play.card.victory.isVisible() and "(+" in play.card.debrief.ratings.text()
    assert window.context.profiles.records("Ana")["level1"].won

    user.choose("Review")
    try_a_moment_and_save_it(user)
    (clip,) = clips_folder().glob("*.mp4")
    with av.open(clip) as saved:
        assert saved.streams.video[0].frames and saved.streams.audio

    user.choose("Next opponent")
    assert play.card.opponent.name.text() == "Tinkerer"
    user.choose("Start")
    wait(qtbot, lambda: play.session.running)
    assert play.session.setup.seats[Team.RED].player == "level2" and play.session.setup.rules.golden_goal
    stalls.seen.clear()  # saving the clip may have taken the table's core
