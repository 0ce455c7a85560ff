"""The lesson: each skill once, a step at a time, and then a first game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fuzbai_app.controllers.bindings import Bindings, InputDevice
from fuzbai_app.controllers.play.activity import Activity, Guidance, Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt
from fuzbai_app.controllers.play.coached import Coached
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.controllers.viewpoint import Viewpoint
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.drills.lesson import STEPS, Step
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.present.scene import Ribbon

_TRIES = 4  # after which a card offers to skip the step
_TARGET_COLOUR = "#d78cff"
_LEAVE = "Leave the lesson", Choice.END


TITLES = {
    "slide": "Slide",
    "kick": "Kick",
    "block": "Block",
    "stop": "Stop and hold",
    "move": "Move the ball",
    "aim": "Aim",
    "power": "Power",
    "pass": "Pass",
    "shoot": "Shoot",
}
_HOW = {
    "slide": "You hold the rod marked in yellow. Slide it with {slide}.",
    "kick": "Press {kick}. A kick at nothing leaves your feet up for a moment, so wait for the ball.",
    "block": "Slide level with the ring using {slide}, and don't kick.",
    "stop": "Hold {stop} as the ball comes. Once it lies still, it is yours until you play it.",
    "move": "Hold {stop}, and keep it down while you slide with {slide}.",
    "aim": "Hold {stop} a moment to take the ball. Swing the marker into the goal with {slide}, then press {kick}.",
    "power": "Hold {stop} a moment to take the ball. Keep {kick} down to wind up, and let go to shoot.",
    "pass": "Hold {stop} a moment to take the ball. Then pass along the marker with {pass}.",
    "shoot": "Stop the ball with {stop}. Aim beside the goalkeeper with {slide}, and wind up with {kick}.",
}
_MOUSE = {"slide": "the mouse", "kick": "the left button", "pass": "a short right-click", "stop": "the right button"}


def how_to(step: str, device: InputDevice, bindings: Bindings, end_on: bool = False) -> str:
    """Seen `end_on`, the rods lie across the screen."""
    if device is InputDevice.MOUSE:
        words = _MOUSE
    else:
        words = {action: " and ".join(bindings.caps(action, device, end_on)) for action in _MOUSE}
        if device is InputDevice.GAMEPAD:
            words["slide"] = "the stick"
    return _HOW[step].format_map(words)


@dataclass(frozen=True)
class Lesson(Coached):
    """One step of it. Each leads to the next."""

    settings: Settings
    bindings: Bindings
    viewpoint: Viewpoint
    has_gamepad: Callable[[], bool]
    number: int = 0
    chosen_device: InputDevice | None = None

    open_settings = Setting(0)
    worth_keeping = False

    @property
    def step(self) -> Step:
        return STEPS[self.number]

    @property
    def training(self) -> DrillTask:
        return DrillTask(self.step, self.settings.trainee_team, _TRIES, enough=1, coached=True)

    @property
    def devices(self) -> list[InputDevice]:
        """Whoever has plugged a gamepad in most likely wants it."""
        return (
            [InputDevice.GAMEPAD, InputDevice.KEYS, InputDevice.MOUSE]
            if self.has_gamepad()
            else [InputDevice.KEYS, InputDevice.MOUSE]
        )

    @property
    def device(self) -> InputDevice:
        devices = self.devices
        return self.chosen_device if self.chosen_device in devices else devices[0]

    @property
    def title(self) -> str:
        return f"Step {self.number + 1} of {len(STEPS)}: {TITLES[self.step.name]}"

    @property
    def how(self) -> str:
        return how_to(self.step.name, self.device, self.bindings, end_on=not self.viewpoint.push(0, 1)[1])

    def setup(self, chosen: Setup) -> Setup:
        """Always on the table and with the controls that its words were written for."""
        setup = super().setup(chosen)
        red, blue = (replace(seat, scheme=Scheme.AUTO, assist=DEFAULT_ASSIST) for seat in setup.seats)
        return replace(setup, seats=(red, blue), params=Params(), table=FUZBAI, record=None)

    def task_line(self, session: Session) -> str:
        return f"{self.number + 1} of {len(STEPS)} · {self.step.aim}"

    def guidance(self, session: Session) -> Guidance:
        usual = super().guidance(session)
        return usual._replace(hint=f"{usual.hint}\n{self.how}".strip())

    def marks(self, session: Session) -> Sequence[Ribbon]:
        target = self.step.target(FUZBAI) if session.running else None
        rings = [self.ring_at(FUZBAI, *target, _TARGET_COLOUR)] if target else []
        return [*super().marks(session), *rings]

    def card(self, session: Session) -> Prompt:
        if session.board.mode is PlayMode.PAUSED:
            return self._briefing("Paused", ("Resume", Choice.RESUME))
        return super().card(session)

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        return self._briefing(self.title, start)

    def closing_card(self, session: Session) -> Prompt:
        if not self._passed(session):
            return self._briefing(self.title, ("Try again", Choice.START), self.miss(session))
        following = self._following()
        if isinstance(following, Lesson):
            done = f"✓ {TITLES[self.step.name]} is done."
            return following._briefing(following.title, ("Go on", Choice.START), done)
        detail = "To score, stop the ball, move it into a gap, and shoot.\nYour first opponent is the easiest one."
        return Prompt("You are ready", detail, [("Play a first game", following), ("Training", Choice.DRILLS)])

    def next_up(self, session: Session) -> Choice | Activity | None:
        return self._following() if self._passed(session) else None

    def finish(self, session: Session) -> None:
        if self._passed(session) and self.step.name not in self.settings.lesson_done:
            self.settings.lesson_done = [*self.settings.lesson_done, self.step.name]

    def _passed(self, session: Session) -> bool:
        return session.called_score[self.training.team] > 0

    def _following(self) -> "Lesson | Choice":
        return replace(self, number=self.number + 1) if self.number + 1 < len(STEPS) else Choice.FIRST_GAME

    def _briefing(self, title: str, main: Offer, before: str = "") -> Prompt:
        devices = self.devices
        other = devices[(devices.index(self.device) + 1) % len(devices)]
        offers = [
            main,
            (f"Use the {'keys' if other is InputDevice.KEYS else other}", replace(self, chosen_device=other)),
            ("Skip this step", self._following()),
            _LEAVE,
        ]
        detail = f"{before}\n\n{self.step.aim}\n{self.how}".strip()
        return Prompt(title, detail.replace(". ", ".\n"), offers)
