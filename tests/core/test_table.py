import pickle
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Observation, Table, load_table
from fuzbai_app.core.config.table_file import named_tables, save_table, table_from_toml
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.table import FUZBAI
from tests.support import FIXTURES, frame

SHIPPED = ["fuzbai", "three-keeper", "compact"]
CLUB = FIXTURES / "table-v1.toml"


def test_reach_and_dead_zones_follow_from_the_dimensions():
    assert pytest.approx(0.062, abs=2e-4) == FUZBAI.rods[0].reach
    dead = [x for x in np.arange(0.53, 0.68, 0.0005) if FUZBAI.rod_in_reach(x, 0.35) is None]
    assert dead[-1] - dead[0] == pytest.approx(0.026, abs=0.001)
    assert FUZBAI.rod_in_reach(0.08, 0.35).index == 0
    assert FUZBAI.rod_in_reach(0.08, 0.1) is None


def test_a_short_travel_leaves_a_gap_between_two_figures():
    table = table_from_toml("[defence]\nspacing = 0.4\ntravel = 0.1")
    assert table.rod_in_reach(0.23, 0.15).index == 1
    assert table.rod_in_reach(0.23, 0.35) is None


@pytest.mark.parametrize("name", SHIPPED)
def test_blue_is_red_turned_round(name):
    table = load_table(name)
    assert [rod.x for rod in table.rods] == sorted(rod.x for rod in table.rods)
    for red, blue in ((table.rods[a], table.rods[b]) for a, b in zip(*TEAM_INDICES, strict=True)):
        assert red.role == blue.role
        assert red.x + blue.x == pytest.approx(table.length)
        assert red.figure_y(0.3, 0) + blue.figure_y(0.7, blue.figures - 1) == pytest.approx(table.width)


def test_a_mirrored_frame_is_the_other_teams_view_on_a_table_of_any_size():
    seen = load_table("compact").mirror.frame(frame(1.0, (0.2, 0.1), (1, -2), {7: 0.2}, {7: 0.5}))
    assert seen.ball_position[:2] == pytest.approx((0.85, 0.5))
    assert seen.ball_velocity == pytest.approx((-1, 2, 0))
    assert (seen.rod_position[0], seen.rod_angle[0]) == pytest.approx((0.8, -0.5))


def test_mirroring_an_observation_twice_changes_nothing():
    mirror, seen = load_table("compact").mirror, Observation(0.0, np.random.default_rng(0).random((3, 2, 21)))
    assert mirror.observation(seen).ball_position[1, 0] == pytest.approx((1.05, 0.6) - seen.ball_position[1, 1])
    assert mirror.observation(mirror.observation(seen)).rows == pytest.approx(seen.rows)


def test_a_file_centres_its_figures_and_takes_missing_keys_from_fuzbai():
    table = load_table(CLUB)
    keeper, defence, *_ = table.own_rods
    assert table.name == "Club table"
    assert [keeper.figure_y(0.5, figure) for figure in range(3)] == pytest.approx([0.135, 0.34, 0.545])
    assert (defence.x, defence.travel, defence.figures) == (0.23, 0.356, 2)
    assert defence.figure_y(0.5, 0) + defence.figure_y(0.5, 1) == pytest.approx(0.68)


@pytest.mark.parametrize("table", [*map(load_table, SHIPPED), Table.bare(0.3, 0.2)], ids=lambda table: table.name)
def test_a_table_survives_a_file_and_a_pipe(table, tmp_path):
    save_table(table, tmp_path / "t.toml")
    assert load_table(tmp_path / "t.toml") == table
    assert pickle.loads(pickle.dumps(table)).rods == table.rods


def test_a_file_as_people_type_it_gives_the_same_table(tmp_path):
    typed = CLUB.read_text().replace("1.20", "1,20").replace("false", "False").replace("[goalkeeper]", "[Goalkeeper]")
    (tmp_path / "t.TOML").write_bytes(b"\xef\xbb\xbf" + typed.replace("\n", "\r\n\r\n").encode())
    assert load_table(str(tmp_path / "t.TOML")) == load_table(CLUB)
    assert table_from_toml('name = "x = 1,5 = TRUE"').name == "x = 1,5 = TRUE"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("width = 0.6", "defence's figures would go 13 mm through a wall"),
        ("[attack]\nfirst_offset = 0.2", "attack's figures would go 112 mm through a wall.*first_offset"),
        ("[defence]\nx = 0.06", "out of order.*defence.x and goalkeeper.x"),
        ("length = 1.05", "out of order.*attack.x and defence.x and length"),
        ("[midfield]\nx = 0.58", "too close.*midfield.x"),
        ("[goalkeeper]\nfigures = 3", "goalkeeper.spacing is 0 mm"),
        ("[midfield]\nfigures = 0", "midfield.figures must be from 1 to 6"),
        ("length = 1200", "length must be.*millimetres. Write 1.2"),
        ("goal_width = 0.6\nwidth = 0.5", "goal_width .* less than width"),
        ("ball_diameter = 0.02", "ball_diameter must be from 0.028"),
        ("[defense]\nx = 0.2", "unknown key defense.x .did you mean defence.x"),
        ("[attack]\nfigures = 2.5", "attack.figures must be a whole number"),
        ("length = nan", "length must be a number"),
        ('name = "a\\u001b"', "name must be one line"),
        ("format_version = 2", "version 2. Update FuzbAI"),
    ],
)
def test_an_impossible_table_is_refused_by_name(text, cause):
    with pytest.raises(FuzbaiError, match=cause):
        table_from_toml(text)


def test_tables_are_found_by_name_with_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("FUZBAI_HOME", str(tmp_path))
    save_table(replace(FUZBAI, name="Ours", goal_width=0.25), tmp_path / "tables" / "Ours.toml")
    assert list(named_tables()) == ["compact", "ours", "three-keeper"]
    assert load_table(" OURS").goal_width == 0.25
    with pytest.raises(FuzbaiError, match="Choose fuzbai, compact, ours, three-keeper or a"):
        load_table("garlando")
