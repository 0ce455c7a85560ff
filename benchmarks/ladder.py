"""How the built-in agents fare against each other, with colours swapped."""

from measure import show

from fuzbai_app.match.batch import play_games, series
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.referee.rules import Rules, RuleSet


def play(one, other, kind):
    return list(play_games(series(Setup((Seat(one), Seat(other)), Rules(kind)), 40, swap=True), jobs=2))


if __name__ == "__main__":
    for better, worse in (("pro", "club"), ("club", "rookie")):
        games = play(better, worse, RuleSet.QUALIFICATION)
        wins = sum((g.score[0] - g.score[1]) * (1 if g.red == better else -1) > 0 for g in games)
        show(f"{better} beats {worse}", 100 * wins / 40, "% of 40 games", "at least 70")
    games = play("club", "club", RuleSet.TOURNAMENT)
    show("club against club, goals", sum(sum(g.score) for g in games) / 40, "a game", "at least 4")
    show("club against club, dead balls", sum(g.dead_balls for g in games) / 40, "a game", "at most 4")
