"""The process of one of the competition's tables."""

from fuzbai_app.competition.model import Ended
from fuzbai_app.hosting import messages as m
from fuzbai_app.runtime.pipes import ChildEnd

Report = m.Snapshot | m.Problem | Ended


def run_booth(post: ChildEnd[m.Order, Report]) -> None:
    # Imported here so that the hall, which only names this function, doesn't load Bullet.
    from fuzbai_app.competition.one_game import OneGame

    while game := post.first(m.NewGame):
        post.send(OneGame(post).play(game))
