"""What the page shows of the window: the screen that was last in front, and whatever is under way on the others."""

import time
from dataclasses import dataclass, replace

from fuzbai_app.controllers.competition import CompetitionSession
from fuzbai_app.controllers.live import LiveSession
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.play.hosting.messages import LATEST_CALLS
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.spectators.messages import ShownCompetition
from fuzbai_app.spectators.sources import (
    LIVE_TITLE,
    STALE_AFTER,
    camera_view,
    competition_view,
    simulated_view,
    table_views,
)


@dataclass(frozen=True)
class WindowSources:
    front: str  # "play", "live" or "competition"
    play: Session
    plays_fixture: bool
    live: LiveSession | None
    competition: CompetitionSession | None

    def tables(self) -> list[ShownTable]:
        views = []
        if session := self.competition:
            views += table_views(session.competition, session.status)
        if self.front == "play" or self.play.running:
            views.append(_played_view(self.play))
        if self.live and (view := _live_view(self.live)):
            views.append(view)
        return views

    def competition_view(self) -> ShownCompetition | None:
        if (session := self.competition) is None:
            return None
        has_fixture = self.plays_fixture or (self.live and self.live.fixture)
        if self.front == "competition" or session.status.shown or has_fixture:
            return competition_view(session.store.folder.name, session.competition, session.status)
        return None


def _played_view(session: Session) -> ShownTable:
    calls = [called.event for called in session.calls[-LATEST_CALLS:]]
    view = simulated_view(session.setup, session.stamp, session.frame, session.board, calls)
    stale = session.stamp > 0 and time.perf_counter() - session.stamp > STALE_AFTER
    return replace(view, stale=stale)


def _live_view(session: LiveSession) -> ShownTable | None:
    if (camera := session.camera) and camera.status:
        return camera_view(camera.status, camera.settings.names, camera.calls)
    if (status := session.status) is None:
        return None
    board = session.fixture.board(status) if session.fixture else status.board
    stale = status.health.age > STALE_AFTER
    return ShownTable(
        LIVE_TITLE, session.names, status.table, status.stamp, status.frame, board, tuple(session.calls), stale
    )
