"""The process of one of the competition's tables."""

from fuzbai_app.competition.model import GameEnd
from fuzbai_app.play.hosting import messages as m
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pipes import ChildEnd

Report = m.Snapshot | m.Called | Problem | GameEnd


def run_games(parent: ChildEnd[m.Order, Report]) -> None:
    # Imported here so that the scheduler, which only names this function, doesn't load Bullet.
    from fuzbai_app.competition.one_game import OneGame

    while game := parent.first(m.NewGame):
        parent.send(OneGame(parent).play(game))
