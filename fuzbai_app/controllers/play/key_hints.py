"""Which key a person is reminded of during a game. A hint comes when its key would help, until they have used it."""

import math
from typing import NamedTuple

from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.seats.person.seat import Input, Press
from fuzbai_app.play.seats.person.steering import Grip
from fuzbai_app.runtime.names import name_key

_WORDS = {"slide": "Slide the rod", "kick": "Kick", "stop": "Hold to stop the ball", "pass": "Pass"}
_READING_TIME = 2.5  # s for which a hint stays after its moment has passed
_NEAR = 0.15  # m between the ball and the held rod
_ROLLING = 0.2  # m/s


class KeyHint(NamedTuple):
    action: str

    @property
    def words(self) -> str:
        return _WORDS[self.action]


class KeyHints:
    def __init__(self, settings: Settings, session: Session) -> None:
        self._settings, self._session = settings, session
        self._shown: dict[Team, tuple[str, float]] = {}  # an action, and the game's time when it last would help

    def _used(self, team: Team) -> list[str]:
        return self._settings.keys_used.setdefault(name_key(self._session.setup.seats[team].label), [])

    def note(self, team: Team, news: Input) -> None:
        if not self._session.running:  # the same keys work the menus
            return
        action = news.action
        if isinstance(action, Grip):
            done = {"slide": bool(action.slide) or action.point is not None, "stop": action.stop}
        else:
            done = {"kick": action is Press.KICK, "pass": action is Press.PASS}
        used = self._used(team)
        used += [name for name, happened in done.items() if happened and name not in used]

    def hint(self, team: Team) -> KeyHint | None:
        unused, now = _WORDS.keys() - self._used(team), self._session.frame.time
        action, since = self._shown.get(team, ("", -math.inf))
        if action not in unused or not 0 <= now - since <= _READING_TIME:
            action = ""
        if helpful := [each for each in self._helpful(team) if each in unused and action in ("", each)]:
            action = helpful[0]
            self._shown[team] = action, now
        return KeyHint(action) if action else None

    def _helpful(self, team: Team) -> list[str]:
        """What could be done just now, the most urgent first."""
        session = self._session
        hand = next((hand for hand in session.hands if ROD_TEAMS[hand.rod] is team), None)
        if hand is None or session.board.mode is not PlayMode.PLAYING:
            return ["slide"]
        away = session.frame.ball_position[0] - session.setup.table.rods[hand.rod].x
        speed = session.frame.ball_velocity[0]
        moments = {
            "kick": abs(away) < _NEAR,
            "slide": True,
            "stop": away * speed < 0 and abs(speed) > _ROLLING,
            "pass": hand.holding and ROD_ROLES[hand.rod] is not Role.ATTACK,
        }
        return [action for action, helps in moments.items() if helps]
