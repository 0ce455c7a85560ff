"""A replay and a slower pace change when ticks happen, and never what happens in them."""

import numpy as np

from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.hosting.hosted_game import HostedGame
from fuzbai_app.play.hosting.messages import NewGame, Speed, Wait
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.recording.reader import load_log


def logged_game(folder, orders):
    """`orders` are by the number of the tick that they come before."""
    seats = Seat("club"), Seat("human", assist=Assist.LITTLE)
    table = HostedGame(NewGame(1, Setup(seats, Rules(seconds=1.5), seed=4, record=folder), start=True), lambda _: None)
    ticks = 0
    while table.match.referee.running:
        if ticks in orders:
            table.obey(orders[ticks])
        table.tick()
        ticks += 1
    table.close()
    return load_log(table.match.log), ticks


def test_a_game_that_waited_has_the_same_frames_and_calls(tmp_path):
    plain, ticks = logged_game(tmp_path, {})
    waited, more_ticks = logged_game(tmp_path, {130: Wait(60.0), 170: Wait(0.0)})
    assert more_ticks == ticks + 40
    assert waited.events == plain.events
    np.testing.assert_array_equal(waited.frames.ball_position, plain.frames.ball_position)
    np.testing.assert_array_equal(waited.frames.rod_angle, plain.frames.rod_angle)


def test_the_log_holds_the_help_and_the_slowest_speed_of_play(tmp_path):
    log, _ = logged_game(tmp_path, {10: Speed(0.25), 20: Speed(1.0), 130: Speed(0.5), 140: Speed(1.0)})
    assert log.header.speed == 0.5
    assert log.header.assist == "little"


def test_a_table_with_a_remote_agent_never_waits():
    table = HostedGame(NewGame(1, Setup((Seat("remote"), Seat("human"))), start=True), lambda _: None)
    table.obey(Wait(60.0))
    table.tick()
    assert table.match.frame.time > 0
    table.close()
