"""The countdown before a serve, and the cheer and replay after a goal."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from fuzbai_app.controllers.play.activity import Guidance
from fuzbai_app.controllers.play.goal_show import GoalShow
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Event
from fuzbai_app.play.hosting.messages import Wait
from fuzbai_app.present.scene import MARK, Scene, ring
from fuzbai_app.ui.screens.play.captions import Captions

_COUNT_FROM = 3
_SPARE = 1.0  # s after which the table goes on by itself, should the window hang


class Moments(QObject):
    def __init__(self, screen: QWidget, session: Session, captions: Captions, sound: Callable[[str], None]) -> None:
        super().__init__(screen)
        self._screen, self._session, self._captions, self._sound = screen, session, captions, sound
        self.show: GoalShow | None = None
        self._count = 0

    @property
    def waiting(self) -> bool:
        """Whether the table, or the end card, waits for a replay."""
        return self.show is not None and self.show.replayed

    def cheer(self, goal: Event) -> None:
        """Only a person's game waits, and only if no agent keeps time by its own clock."""
        session = self._session
        self._begin(GoalShow(session, goal, replayed=bool(session.people) and not session.setup.needs_real_time))

    def replay(self, goal: Event) -> None:
        self._begin(GoalShow(self._session, goal, cheer=0.0))

    def _begin(self, show: GoalShow) -> None:
        self.show = show
        if show.replayed:
            self._session.send(Wait(show.seconds + _SPARE))
            self._screen.window().windowHandle().installEventFilter(self)

    def skip(self) -> None:
        if self.show:
            self.show.skip()

    def end(self) -> None:
        if self.waiting:
            self._session.send(Wait(0.0))
            self._screen.window().windowHandle().removeEventFilter(self)
        self.show = None

    def keep_up(self) -> None:
        if self.show and (self.show.over or self._session.board.mode in (PlayMode.PAUSED, PlayMode.WAITING)):
            self.end()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The key goes on to its usual use, so one that slides a rod is already held when play goes on."""
        pressed = event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and not event.isAutoRepeat()
        if pressed or event.type() == QEvent.Type.MouseButtonPress:
            self.skip()
        return False

    def present(self, counts_down: bool) -> Scene:
        """Say the words of the moment, and return the table as it is to be drawn."""
        if self.show:
            self._captions.call_out("GOAL!" if self.show.cheering else "", self.show.team)
            return self.show.scene()
        session, scene = self._session, self._session.scene()
        left = session.serve_left if counts_down and session.board.mode is PlayMode.SERVE else 0.0
        count = math.ceil(left * _COUNT_FROM)
        if count and count != self._count:
            self._sound("count")
        self._count = count
        self._captions.call_out(str(count) if count else "")
        if not count:
            return scene
        table = scene.table
        spot = ring(table.length / 2, table.serve_y, table.ball_radius + 0.07 * left, MARK, 0.005, table.ball_radius)
        return replace(scene, ribbons=[*scene.ribbons, spot])

    def guidance(self) -> Guidance:
        return (
            Guidance("Replay · any key skips") if self.waiting and self.show and not self.show.cheering else Guidance()
        )
