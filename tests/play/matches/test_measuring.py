import json
from dataclasses import replace

import pytest
from distributed import LocalCluster

from fuzbai_app import Team
from fuzbai_app.engines.bullet.engine import bullet
from fuzbai_app.play.drills.catalogue import DRILLS
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.batch import GameResult, play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.win_rate import interval, summary_of_first
from fuzbai_app.recording.reader import load_log
from tests.support import fuzbai


def test_wilsons_interval_matches_the_published_example():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe 1998, table I


def test_a_record_follows_its_player_across_colours():
    game = GameResult(0, "a", "b", (5, 1), 60, (2, 0), 0, None, 60, [])
    record = summary_of_first([game, game, replace(game, score=(2, 2))], swap=True)
    assert (record.won, record.drawn, record.lost, record.goals_for, record.goals_against, record.fouls) == (
        1,
        1,
        1,
        8,
        8,
        4,
    )


@pytest.mark.parametrize("team", Team)
@pytest.mark.parametrize("drill", DRILLS)
def test_a_drill_tells_playing_from_standing_still_on_either_side(drill, team):
    def successes(player):
        seats = (Seat(player), Seat("club"))[:: team.forward]
        score = play_game(Setup(seats, task=DrillTask(DRILLS[drill], team, 12))).score
        assert sum(score) == 12
        return score[team]

    assert successes("pro") >= successes("idle") + 3


def test_a_record_with_games_missing_knows_who_was_red():
    game = GameResult(1, "b", "a", (1, 5), 60, (0, 2), 0, None, 60, [])
    record = summary_of_first([game, game], swap=True, numbers=[1, 3])
    assert record.player == "a"
    assert record.won == 2


def test_a_cluster_gives_the_same_games_and_sends_their_logs(tmp_path, monkeypatch):
    batch = ("simulate", "--red", "pro", "--blue", "club", "--games", 3, "--seconds", 5, "--swap", "--json")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    users, workers = tmp_path / "user", tmp_path / "worker"
    users.mkdir()
    workers.mkdir()
    monkeypatch.chdir(workers)
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        there = fuzbai(*batch, "--scheduler", cluster.scheduler_address, "--record", "games", cwd=users)
    games = json.loads(there.stdout)["games"]
    assert [load_log(users / game["log"]).header.seed for game in games] == [0, 1, 2]
    assert not list(workers.iterdir())
    assert [game | {"log": None} for game in games] == json.loads(fuzbai(*batch).stdout)["games"]


def test_the_urdf_has_sixteen_joints_that_put_figures_where_ours_stand(tmp_path):
    assert fuzbai("urdf", "-o", tmp_path / "t.urdf").returncode == 0
    client = bullet.connect(bullet.DIRECT)
    table = bullet.loadURDF(str(tmp_path / "t.urdf"), useFixedBase=True, physicsClientId=client)
    bullet.resetJointState(table, 0, 0.1, physicsClientId=client)
    foot = 0.258 + 0.1 - 0.35
    hit = bullet.rayTest((-0.45, foot, 0.0175), (-0.6, foot, 0.0175), physicsClientId=client)[0]
    assert (bullet.getNumJoints(table, client), hit[1], hit[3][0]) == (16, 1, pytest.approx(0.085 - 0.605, abs=0.002))
    bullet.disconnect(client)
