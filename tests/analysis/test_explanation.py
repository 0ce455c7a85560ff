"""What the guided review says of many kinds of game."""

import re
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.guide import commentary
from fuzbai_app.analysis.guide.explanation import explain, reviewed_side
from fuzbai_app.analysis.guide.key_moments import Happening, key_moments
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.drills.catalogue import drill_named
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.play.seats.person.seat import Input, Press
from fuzbai_app.recording.log import PositionSwap
from fuzbai_app.recording.reader import load_log
from tests.analysis.written import written
from tests.support import FIXTURES, ROOT, SAMPLE


def played_by_ana(folder, opponent, seconds, kick_every=0):
    """She never slides. She presses kick every so many ticks, or not at all."""
    setup = Setup((Seat(opponent), Seat("human", "Ana")), Rules(seconds=seconds), seed=2, record=folder)
    players = [seat_player(seat) for seat in setup.seats]
    with Match(setup, players) as match:
        match.start()
        ticks = 0
        while match.referee.running:
            ticks += 1
            if kick_every and ticks % kick_every == 0:
                players[Team.BLUE].handle_input(Input(0, Press.KICK))
            match.tick()
    return load_log(next(folder.glob("*.h5")))


def filmed(log, **header):
    """As a tracker would give it: the ball alone, between people."""
    no_rods = np.full_like(log.frames.rod_position, np.nan)
    header = replace(log.header, source="import", built_in="", rules="", **{"red": "Ana", "blue": "Bo"} | header)
    return replace(log, header=header, frames=replace(log.frames, rod_position=no_rods, rod_angle=no_rods))


def hidden(log, *spans):
    lost = np.any([(start < log.frames.time) & (log.frames.time < end) for start, end in spans], axis=0)[:, None]
    position, velocity = (np.where(lost, np.nan, one) for one in (log.frames.ball_position, log.frames.ball_velocity))
    return replace(log, frames=replace(log.frames, ball_position=position, ball_velocity=velocity))


def explained(log, team=None):
    return explain(Analysis(log), reviewed_side(log) if team is None else team)


@pytest.fixture(scope="module")
def game():
    """Club, as red, beats rookie 3–0."""
    return load_log(ROOT / "logs" / "club-rookie.h5")


def test_an_idle_player_never_kicked_though_the_rods_lifted_themselves(tmp_path):
    log = played_by_ana(tmp_path, "pro", 25)
    assert np.abs(log.frames.rod_angle[:, [2, 4, 6, 7]]).max() > 0.5
    found = explained(log)
    assert re.fullmatch(r"You (lost|didn't \w+) because you never kicked the ball: .* \d+ times\.", found.sentence)
    assert found.practise.exercise.title.startswith("Kicking with your ")


def test_a_button_masher_is_told_that_the_kicks_missed(tmp_path):
    found = explained(played_by_ana(tmp_path, "pro", 30, kick_every=15))
    swings, hits = (int(row.blue) for row in found.numbers[:2])
    assert f"because most of your kicks missed the ball: you swung {swings} times" in found.sentence
    assert 4 * hits < swings <= 30 * 100 / 15


def test_a_goalless_game(tmp_path):
    found = explained(played_by_ana(tmp_path, "idle", 15))
    assert found.result == "You drew 0–0 with Idle"
    assert found.sentence.startswith("You didn't score because you never kicked the ball")


def test_a_drill_gives_its_successes_and_shows_its_misses(tmp_path):
    drill = DrillTask(drill_named("goalkeeping"), attempts=4)
    analysis = Analysis(load_log(play_game(Setup((Seat("idle"), Seat("club")), record=tmp_path, task=drill)).log))
    found, (saved, conceded) = explained(analysis.log), analysis.log.score
    assert found.sentence == f"Idle succeeded in {saved} of 4 attempts."
    moments = key_moments(analysis, found, None)
    assert [commentary.what_happened(one, analysis, found.voice) for one in moments] == ["Conceded."] * conceded != []


def test_each_side_of_a_game_between_agents_hears_the_true_counts(game):
    shots = Analysis(game).statistics().shots
    assert reviewed_side(game) is Team.BLUE
    assert explained(game).sentence.startswith(
        f"Rookie lost because they let too many shots in: 3 of Club's {shots[0]} "
    )
    assert explained(game, Team.RED).sentence == (
        f"Club won because they finished better: 3 of their {shots[0]} shots went in, "
        f"against none of Rookie's {shots[1]} shots."
    )


def test_a_rod_in_doubles_is_its_holders_unless_the_partners_swapped(game):
    log = filmed(game, red="Ana+Bo", blue="Cene+Dana")
    found = explained(log)
    assert found.result == "Cene and Dana lost 0–3 to Ana and Bo"
    assert found.sentence.endswith("2 of them from Bo's attack.")
    assert found.practise.exercise.title == "Blocking shots with Cene's goalkeeper"
    swapped = replace(log, swaps=(PositionSwap(time=10.0, team=Team.RED),))
    assert explained(swapped).sentence.endswith("2 of them from Ana and Bo's attack.")


def test_penalty_goals_and_an_abandoned_game(game):
    given = [Event(time, Call.PENALTY_GOAL, "Three fouls", Team.BLUE) for time in (20.0, 21.0, 22.0, 23.0)]
    events = sorted([*game.events, *given], key=lambda event: event.time)
    assert explained(replace(game, events=tuple(events)), Team.RED).sentence == (
        "Club lost because they fouled too often: all 4 of Rookie's goals came from penalties."
    )
    cut_short = explained(replace(game, events=game.events[:-1]))
    assert cut_short.result == "Rookie against Club, abandoned at 0–3"
    assert cut_short.sentence.startswith("Rookie was behind because")


def test_goals_whose_shots_were_not_seen_give_no_reason_and_no_advice(game):
    analysis = Analysis(hidden(filmed(game), *((goal.time - 1.5, goal.time) for goal in Analysis(game).goals)))
    found = explain(analysis, Team.BLUE)
    assert (
        found.sentence
        == "Too little was seen to say why the game went as it did: the shot shows in none of the 3 goals."
    )
    assert f"seen for {analysis.in_sight().seen:.0f} of the" in found.seen
    assert found.practise is None
    moments = key_moments(analysis, found, None)
    assert [(moment.happening, moment.was_played) for moment in moments] == [(Happening.OTHER_GOAL, False)] * 3


def test_a_reason_from_a_part_of_the_play_says_so(game):
    found = explained(hidden(filmed(game), (5, 9)))
    assert found.sentence.startswith("From what was seen, Bo lost because")
    assert found.seen.endswith("Nothing is claimed about the rest.")


def test_a_short_clip_and_a_field_without_rods_are_only_described(game):
    clip = explained(written((0, 0.5, 0.3), (5, 0.55, 0.3), hidden=(1, 4)))
    assert clip.sentence == "This recording is too short to judge a game by, and no shot was seen."
    assert clip.seen.startswith("The ball was seen for 2.0 of the 5.0 seconds of play.")
    bare = explained(replace(filmed(game), table=Table.bare(1.21, 0.7)))
    assert bare.sentence.endswith("so who kicked it can't be told.")
    assert (clip.practise, bare.practise) == (None, None)


@pytest.mark.parametrize("team", Team)
@pytest.mark.parametrize("path", [SAMPLE, ROOT / "logs" / "pro-club.h5", FIXTURES / "log-v1.h5"], ids=lambda p: p.stem)
def test_moments_come_in_order_with_the_deciding_goal_and_in_a_players_words(path, team):
    analysis = Analysis(load_log(path))
    found, (fewer, more) = explain(analysis, team), sorted(analysis.log.score)
    moments = key_moments(analysis, found, None)
    assert (3 if more > 2 else 0) <= len(moments) <= 5
    assert [moment.time for moment in moments] == sorted({moment.time for moment in moments})
    assert all(moment.start <= moment.time <= moment.end for moment in moments)
    if more > fewer:
        winner = Team(analysis.log.score.index(more))
        assert [goal for goal in analysis.goals if goal.team is winner][fewer] in [one.example for one in moments]
    words = [found.sentence, *(title for title, _, _ in found.numbers)]
    for moment in moments:
        words += [say(moment, analysis, found.voice) for say in (commentary.title, commentary.what_happened)]
        verdict = commentary.MomentVerdict(chance=0.34)
        words.append(commentary.better_play(moment, verdict, found.voice, analysis.log).words)
    assert not re.search(r"%|\bmm\b|m/s|motor|None|nan", " ".join(words))
