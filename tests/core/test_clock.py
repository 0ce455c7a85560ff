import pytest

from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.reader import load_log

CALLS = [(0, Call.START), (1, Call.SERVE), (11, Call.GOAL), (13, Call.SERVE), (14, Call.NOTE), (33, Call.FINISH)]


@pytest.mark.parametrize(("time", "played"), [(0.5, 0), (6, 5), (11, 10), (12, 10), (20, 17), (33, 30), (40, 30)])
def test_the_clock_stands_still_between_rallies(time, played):
    assert PlayingClock(Event(*call) for call in CALLS).played(time) == played


def test_a_playing_time_leads_back_to_its_moment():
    clock = PlayingClock(Event(*call) for call in CALLS)
    assert [clock.time_of(played) for played in (0, 5, 10, 17)] == [1, 6, 13, 20]


def test_a_recording_without_a_start_counts_from_its_beginning():
    assert PlayingClock().played(75) == PlayingClock([Event(75, Call.GOAL)]).played(80) == 75


def test_a_game_of_30_seconds_ends_at_30_on_the_scoreboard_in_its_calls_and_in_its_log(tmp_path):
    setup = Setup((Seat("pro"), Seat("idle")), Rules(seconds=30, goals=0), record=tmp_path)
    with Match(setup, [seat_player(seat) for seat in setup.seats]) as match:
        match.play()
    log, calls = load_log(match.log), match.referee.events
    assert log.end > 32
    assert match.referee.scoreboard().clock_text == log.clock.text(log.end) == "0:30"
    assert [call.played for call in calls] == pytest.approx([log.clock.played(call.time) for call in log.events])
    assert describe(match.log).played == pytest.approx(30, abs=0.41)
