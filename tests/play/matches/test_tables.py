import json

import pytest

from fuzbai_app import FuzbaiError, Table, load_table
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.config.table_file import save_table
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log
from tests.support import fuzbai


@pytest.mark.parametrize("name", ["three-keeper", "compact"])
@pytest.mark.parametrize("agent", ["rookie", "club", "blitz", "pro"])
def test_every_agent_scores_on_every_table_and_its_log_carries_the_table(agent, name, tmp_path):
    table, rules = load_table(name), Rules(RuleSet.QUALIFICATION, 600, 2)
    result = play_game(Setup((Seat("idle"), Seat(agent)), rules, record=tmp_path, table=table))
    log = load_log(result.log)
    assert result.score[1] == 2
    assert log.table == table
    assert Analysis(log).statistics().shots[1] > 0


def test_nobody_plays_on_a_field_without_rods():
    with pytest.raises(FuzbaiError, match="its rods are unknown"):
        Setup((Seat("club"), Seat("club")), table=Table.bare(0.46, 0.31))


def test_simulate_and_drill_take_a_table_by_name_or_file(tmp_path):
    players = ("--red", "club", "--blue", "idle", "--seconds", 1)
    game = fuzbai("simulate", *players, "--table", "compact", "--record", tmp_path, "--json")
    assert load_log(json.loads(game.stdout)["games"][0]["log"]).table == load_table("compact")
    save_table(Table.bare(0.46, 0.31), tmp_path / "toy.toml")
    refused = fuzbai("drill", "club", "--table", tmp_path / "toy.toml")
    assert refused.returncode == 2
    assert "its rods are unknown" in refused.stderr


def test_the_urdf_of_a_table_without_ramps_has_no_ramp_mesh(tmp_path):
    written = fuzbai("urdf", "-o", tmp_path / "t.urdf", "--table", "three-keeper")
    assert "ramp.obj" not in written.stdout + (tmp_path / "t.urdf").read_text()
    assert not list(tmp_path.glob("*.obj"))
