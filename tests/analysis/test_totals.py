"""Which games count, and the one time of a goal."""

from dataclasses import replace

import pytest

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import GOALS
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, SAMPLE, fuzbai

DRAW = FIXTURES / "log-v1.h5"  # pro's, 1 : 1


def left_after_two_seconds(folder, kind):
    setup = Setup((Seat("idle", "pro"), Seat("idle")), Rules(kind), record=folder)
    with Match(setup, [seat_player(seat) for seat in setup.seats]) as match:
        match.start()
        for _ in range(200):
            match.tick()
    return match.log


@pytest.mark.parametrize(("kind", "abandoned"), [(RuleSet.TOURNAMENT, True), (RuleSet.FREE, False)])
def test_report_takes_neither_an_abandoned_game_nor_free_play_for_a_draw(tmp_path, kind, abandoned):
    log = left_after_two_seconds(tmp_path, kind)
    text = fuzbai("report", DRAW, log).stdout
    totals = next(line.split() for line in reversed(text.splitlines()) if line.split()[:1] == ["pro"])
    games, won, drawn, lost = totals[1:5]
    assert (won, drawn, lost) == ("0", "1", "0")
    assert games == ("1" if abandoned else "2")
    assert ("Abandoned" in text) == abandoned
    assert as_json(Analysis(load_log(log)))["abandoned"] == abandoned


def test_a_first_release_log_without_its_finish_is_abandoned_unless_it_is_of_a_live_table():
    whole = load_log(DRAW)
    cut = replace(whole, events=whole.events[:-1])
    assert not whole.abandoned
    assert cut.abandoned
    assert not replace(cut, header=replace(cut.header, source="live")).abandoned


def test_goals_give_the_time_of_the_referees_call():
    analysis = Analysis(load_log(SAMPLE))
    called = [event.time for event in analysis.log.events if event.call in GOALS]
    assert [goal["time"] for goal in as_json(analysis)["goal_list"]] == called
