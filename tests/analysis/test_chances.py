"""The twin's judgement, on shots that are staged in Bullet so that their answers are known."""

import json
import math
import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from fuzbai_app import Command, Params, Simulator, Team
from fuzbai_app.analysis.chances import judge
from fuzbai_app.analysis.chances.captions import cover_in_words, options_in_words
from fuzbai_app.analysis.chances.cover import slide_seconds
from fuzbai_app.analysis.chances.results import Turn
from fuzbai_app.analysis.chances.turning_points import find_turning_points, is_wasted
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.recording.log import Header, ParameterChange
from fuzbai_app.recording.reader import load_log
from tests.contacts import log_of
from tests.support import SAMPLE, fuzbai, params

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]

ATTACK, DEFENCE, KEEPER = 5, 1, 7  # red's two, and blue's goalkeeper


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    """Results go to a folder of their own, while compiled code stays where it is."""
    monkeypatch.setattr("fuzbai_app.analysis.chances.cache._folder", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def set_up(sim, standing):
    for rod in FUZBAI.rods:
        sim.place_rod(rod.index, 0.5, 1.4 * rod.team.forward)
    for index, y in standing:
        sim.place_rod(index, FUZBAI.rods[index].position_for(y, 0.5), 0)


@cache
def shot(kicker=ATTACK, y=0.35, standing=(), power=1.0):
    """A straight kick of a resting ball. Rods are lifted, but for those with a figure standing at a y."""
    rod, referee, frames = FUZBAI.rods[kicker], Referee(Rules(), FUZBAI), []
    position = rod.position_for(y, 0.5)
    referee.start()
    with Simulator() as sim:
        set_up(sim, standing)
        sim.place_rod(kicker, position, 1.2 * rod.team.forward)
        sim.place_ball(rod.x + 0.01 * rod.team.forward, y)
        for tick in range(200):
            frames.append(sim.state())
            referee.watch(frames[-1])
            if tick == 10:
                sim.command(rod.team, [Command(rod.role, 1 - position if rod.team else position, -1.5, 1, power)])
            sim.step()
    return Analysis(log_of(frames, events=tuple(referee.events)))


def chance(analysis):
    return judge.play_shots(analysis).shots[0].chance


def changed(analysis, **columns):
    return Analysis(replace(analysis.log, frames=replace(analysis.log.frames, **columns)))


def test_an_open_goal_is_a_good_chance_and_a_blocked_or_wide_shot_is_none():
    assert chance(shot(standing=((KEEPER, 0.27),))) > 0.85
    assert chance(shot(standing=((KEEPER, 0.35),))) < 0.1
    assert chance(shot(y=0.2)) < 0.1


def test_blue_is_judged_as_red_is():
    red = shot(ATTACK, 0.35, ((KEEPER, 0.32),))
    blue = shot(2, 0.35, ((0, 0.38),))
    assert 0.1 < chance(red) < 0.9
    assert chance(blue) == pytest.approx(chance(red), abs=0.05)


def test_a_slow_shot_gives_the_goalkeeper_time():
    standing = ((KEEPER, 0.28),)
    assert chance(shot(DEFENCE, standing=standing, power=0.25)) < chance(shot(DEFENCE, standing=standing)) - 0.2


def test_nothing_after_the_kick_changes_its_chance():
    analysis = shot(standing=((KEEPER, 0.32),))
    frames, before = analysis.log.frames, chance(analysis)
    later = (frames.time > analysis.shots[0].touch.end + 1e-6)[:, None]
    names = "ball_position", "ball_velocity", "rod_position", "rod_angle"
    blind = changed(analysis, **{name: np.where(later, np.nan, getattr(frames, name)) for name in names})
    blind.shots = analysis.shots[:1]
    assert chance(blind) == before


def test_the_logs_parameters_count_as_they_were_at_the_kick():
    analysis = shot(DEFENCE)
    sticky = Header(params=params(floor__drag=3.0, floor__friction=1.5, floor__rolling_deceleration=1.0).to_toml())
    assert chance(Analysis(replace(analysis.log, header=sticky))) < chance(analysis) - 0.1
    late = (ParameterChange(1.0, "floor.drag", 3.0),)
    assert chance(Analysis(replace(analysis.log, changes=late))) == chance(analysis)


def test_without_rods_it_says_what_it_assumes_and_offers_no_lanes():
    analysis = shot()
    unknown = np.full_like(analysis.log.frames.rod_position, np.nan)
    track = changed(analysis, rod_position=unknown, rod_angle=unknown)
    judgement = judge.judgement_of(track)
    assert "assume upright defenders" in judgement.chances.assumed
    assert 0.05 < judgement.chances.shots[0].chance < chance(analysis) - 0.2
    assert judgement.verdicts[0].cover is None
    assert judge.options_at(track, 0.05) is None
    assert judge.chances_of(analysis).assumed == ""


def test_a_bare_field_has_no_expected_goals():
    field = Analysis(replace(shot().log, table=Table.bare(1.21, 0.7)))
    assert as_json(field)["expected_goals"] is None
    assert judge.judgement_of(field) is None
    assert judge.options_at(field, 0.05) is None


def goes_in(analysis, options, lane, standing):
    team = ROD_TEAMS[options.rod]
    with Simulator() as sim:
        set_up(sim, standing)
        velocity = lane.speed * math.cos(lane.direction), lane.speed * math.sin(lane.direction)
        sim.place_ball(*lane.path[0], *velocity, spin=(0, 0, 0))
        sim.step(0.6)
        return (sim.state().ball_position[0] - analysis.log.table.goal_line(team)) * team.forward > 0


@pytest.mark.parametrize(("kicker", "keeper"), [(ATTACK, KEEPER), (2, 0)])
def test_the_best_lane_passes_the_goalkeeper_in_bullet(kicker, keeper):
    standing = ((keeper, 0.35),)
    analysis = shot(kicker, standing=standing)
    verdict = judge.judgement_of(analysis).verdicts[0]
    assert not verdict.shot.scored
    assert verdict.options.best.chance > 0.6
    assert abs(verdict.options.best.path[-1][1] - 0.35) > 0.03
    assert goes_in(analysis, verdict.options, verdict.options.best, standing)
    assert "angled to the" in options_in_words(verdict.options)
    assert is_wasted(verdict)


def test_a_bank_shot_is_found_and_goes_in_in_bullet():
    analysis = shot(DEFENCE, 0.15)
    options = judge.options_at(analysis, 0.05)
    bank = next(lane for lane in options.lanes if lane.bank)
    assert abs(bank.path[1][1] - FUZBAI.middle) == pytest.approx(FUZBAI.middle - FUZBAI.ball_radius)
    assert goes_in(analysis, options, bank, ())


def test_nobody_has_options_while_the_ball_is_in_the_goal():
    assert judge.options_at(shot(), 1.5) is None


@pytest.mark.parametrize(("power", "in_time"), [(1.0, False), (0.25, True)])
def test_a_goal_tells_where_the_goalkeeper_should_have_stood(power, in_time):
    analysis = shot(DEFENCE if in_time else ATTACK, standing=((KEEPER, 0.28),), power=power)
    cover = judge.judgement_of(analysis).verdicts[0].cover
    assert cover.rod == KEEPER
    assert cover.spot[1] == pytest.approx(0.35, abs=0.01)
    assert cover.distance == pytest.approx(0.07, abs=0.01)
    assert cover.chance < 0.3
    assert cover.in_time is in_time
    assert "mm to its left" in cover_in_words(cover)


def test_a_person_has_a_persons_limits():
    log = shot(standing=((KEEPER, 0.28),)).log
    cover = judge.judgement_of(Analysis(replace(log, header=Header(people="blue")))).verdicts[0].cover
    assert cover.person
    assert cover.needed == pytest.approx(0.2 + math.sqrt(2 * (cover.distance - 0.01) / 30))


def test_a_long_slide_runs_at_top_speed():
    limits = Params().drives.goalkeeper
    assert slide_seconds(0.3, limits) - slide_seconds(0.2, limits) == pytest.approx(0.1 / limits.slide_speed)


def test_a_game_has_three_to_five_turning_points_that_can_be_tried_again():
    analysis = Analysis(load_log(SAMPLE))
    judgement = judge.judgement_of(analysis)
    points = judgement.turning_points
    assert 3 <= len(points) <= 5
    assert [point.time for point in points] == sorted({point.time for point in points})
    for point in points:
        assert point.time - 1.52 <= point.retry_time <= point.time < point.end
        assert np.isfinite(analysis.log.frames[analysis.log.frames.index_at(point.retry_time)].ball_position).all()
        assert analysis.log.header.names[point.team] in point.caption
    assert judge.cached_judgement(Analysis(load_log(SAMPLE))) == judgement


def test_an_agents_misses_make_way_in_a_persons_game():
    log = load_log(SAMPLE)
    judgement = judge.judgement_of(Analysis(log))
    team = next(point.team for point in judgement.turning_points if point.kind in (Turn.MISS, Turn.WASTED))

    def misses(people):
        analysis = Analysis(replace(log, header=replace(log.header, people=people)))
        points = find_turning_points(analysis, judgement.chances, judgement.verdicts)
        return sum(point.team is team and point.kind in (Turn.MISS, Turn.WASTED) for point in points)

    assert misses(team.opponent.label) < misses("") == misses("red blue")


def test_the_cache_follows_the_content_and_survives_damage(kept):
    analysis = shot(standing=((KEEPER, 0.32),))
    assert judge.cached_chances(analysis) is None
    chances = judge.chances_of(analysis)
    assert judge.cached_chances(Analysis(replace(analysis.log, path=kept / "moved.h5"))) == chances
    assert judge.cached_chances(changed(analysis, rod_position=analysis.log.frames.rod_position * 0.99)) is None
    (file,) = kept.rglob("*.json")
    file.write_text('{"shots": 3')
    assert judge.cached_chances(analysis) is None
    assert judge.chances_of(analysis) == chances


def test_a_cache_that_cannot_be_written_costs_nothing(kept):
    kept.write_text("a file in the folder's place")
    assert judge.chances_of(shot()) == judge.play_shots(shot())


def test_a_second_report_loads_no_numba():
    first = fuzbai("report", SAMPLE, "--json")
    second = fuzbai("report", SAMPLE, "--json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "fuzbai_app.analysis" in second.stderr
    assert "numba" not in second.stderr
    assert second.stdout == first.stdout
    (report,) = json.loads(first.stdout)
    for team in Team:
        own = [entry["chance"] for entry in report["shot_list"] if entry["team"] == team.label]
        assert report["expected_goals"][team.label] == pytest.approx(sum(own))
    assert report["expected_goals"]["blue"] > report["expected_goals"]["red"] > 0
