import pytest

from fuzbai_app import Team
from fuzbai_app.controllers import router as routing
from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.controllers.old_settings import migrate
from fuzbai_app.controllers.router import PadState, Router
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.controllers.viewpoint import Viewpoint
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.play.seats.person.seat import Press


def routed():
    sent = []
    router = Router(Bindings(Settings()), Viewpoint(), lambda _, news: sent.append(news.action))
    router.seat([Team.RED], two_handed=False)
    router.pads({0: PadState()}, focused=True)
    return router, sent


def on_pad(button):
    return lambda router, down: router.pads({0: PadState(buttons=frozenset([button] if down else []))}, focused=True)


@pytest.mark.parametrize(
    "kick",
    [
        lambda router, down: router.key("left.kick", down),
        lambda router, down: router.button(False, down),
        lambda router, down: router.pads({0: PadState(triggers=(False, down))}, focused=True),
        on_pad("a"),
    ],
)
def test_a_kick_is_wound_up_for_as_long_as_its_button_is_down(kick):
    router, sent = routed()
    kick(router, True)
    kick(router, False)
    assert sent == [Grip(wind=True), Press.KICK, Grip()]


@pytest.mark.parametrize("stop", [lambda router, down: router.key("right.stop", down), on_pad("y")])
def test_stop_is_held(stop):
    router, sent = routed()
    stop(router, True)
    stop(router, False)
    assert sent == [Grip(stop=True), Grip()]


@pytest.mark.parametrize(("seconds", "presses"), [(0.1, [Press.PASS]), (0.3, [])])
def test_the_right_button_passes_if_clicked_and_only_stops_if_held(monkeypatch, seconds, presses):
    router, sent = routed()
    for now, down in ((0.0, True), (seconds, False)):
        monkeypatch.setattr(routing.time, "perf_counter", lambda now=now: now)
        router.button(True, down)
    assert sent == [Grip(stop=True), Grip(), *presses]


def test_older_settings_keep_the_key_and_button_that_stop_would_take():
    settings = Settings(keys={"left.lift": ("X", "X")}, pad_buttons={"lift": "y"})
    migrate(settings, Profiles())
    bindings = Bindings(settings)
    assert bindings.binding_of("X") == "left.lift"
    assert bindings.binding_of(bindings.key("left.stop")[0]) == "left.stop"
    assert bindings.buttons()["lift"] == "y"
    assert bindings.buttons()["stop"] == "x"
