"""Whole games on one core."""

import time

from measure import show

from fuzbai_app.match.batch import play_games, series
from fuzbai_app.match.setup import Seat, Setup

if __name__ == "__main__":
    began = time.perf_counter()
    simulated = sum(g.simulated_seconds for g in play_games(series(Setup((Seat("pro"), Seat("pro"))), 6)))
    show("Whole games, pro against pro", simulated / (time.perf_counter() - began), "× real time", "at least 25")
