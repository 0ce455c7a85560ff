"""A real page that is fed with written-out games, so that a test decides what it shows."""

import contextlib
import threading
import time

from fuzbai_app.competition.model import Competition, CompetitionGame, Entrant, Format, GameState
from fuzbai_app.competition.scheduler import SchedulerStatus
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.spectators.broadcast import Broadcast
from fuzbai_app.spectators.sources import competition_view
from tests.support import frame, until


def cup(names, played=0):
    """In each of the first `played` games, the team that registered first wins by one goal."""
    teams = {n: Entrant(n, name, "idle") for n, name in enumerate(names, 1)}
    games = [
        CompetitionGame(g.red, g.blue, state=GameState.FINISHED, score=(2, 1) if g.red < g.blue else (1, 2))
        for g in Competition(Format(), teams).schedule[:played]
    ]
    return Competition(Format(), teams, {game.key: game for game in games})


class StagedPage:
    def __init__(self, page):
        self.page, (self.address,) = page, page.addresses
        self.set_up([])

    def set_up(self, pairs, competition=None):
        self.pairs, self.calls = pairs, ()
        self.competition = competition and competition_view("Cup", competition, SchedulerStatus())
        self.seconds, self.sent = 0.0, 0

    def call(self, call, team):
        """At every table, once there are frames for a replay."""
        enough = self.sent + 6
        until(lambda: self.sent > enough)
        self.calls += (Event(self.seconds, call, team=team, played=self.seconds),)

    def score(self, goals):
        for n in range(goals):
            self.call(Call.GOAL, Team(n % 2))

    def feed(self):
        self.seconds, self.sent = self.seconds + 0.2, self.sent + 1
        score = tuple(sum(e.call is Call.GOAL and e.team is team for e in self.calls) for team in Team)
        board = Scoreboard(PlayMode.PLAYING, score, left=120.0, clock=self.seconds)
        now, rolling = time.perf_counter(), frame(self.seconds, (0.4 + self.seconds / 20 % 0.4, 0.3))
        tables = [
            ShownTable(f"Table {n}", names, FUZBAI, now, rolling, board, self.calls[-20:])
            for n, names in enumerate(self.pairs, 1)
        ]
        self.page.show(tables, self.competition)


@contextlib.contextmanager
def staged_page():
    stop = threading.Event()
    with contextlib.closing(Broadcast("127.0.0.1", 0, print)) as page:
        staged = StagedPage(page)

        def keep_feeding():
            while not stop.wait(0.03):
                staged.feed()

        feeder = threading.Thread(target=keep_feeding)
        feeder.start()
        try:
            yield staged
        finally:
            stop.set()
            feeder.join()
