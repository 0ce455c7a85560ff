import pytest

from fuzbai_app import FuzbaiError, Table, load_table
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.match.batch import play_game
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.recording.reader import load_log
from fuzbai_app.referee.rules import Rules, RuleSet


@pytest.mark.parametrize("name", ["three-keeper", "compact"])
@pytest.mark.parametrize("agent", ["rookie", "club", "blitz", "pro"])
def test_every_agent_scores_on_every_table_and_its_log_carries_the_table(agent, name, tmp_path):
    table, rules = load_table(name), Rules(RuleSet.QUALIFICATION, 600, 2)
    result = play_game(Setup((Seat("idle"), Seat(agent)), rules, record=tmp_path, table=table))
    log = load_log(result.log)
    assert result.score[1] == 2
    assert log.table == table
    assert Analysis(log).figures().shots[1] > 0


def test_nobody_plays_on_a_field_without_rods():
    with pytest.raises(FuzbaiError, match="its rods are unknown"):
        Setup((Seat("club"), Seat("club")), table=Table.bare(0.46, 0.31))
