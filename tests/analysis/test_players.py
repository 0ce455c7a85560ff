"""In doubles, each person has the statistics of the rods that they held."""

from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Team
from fuzbai_app.analysis.advice.games import advice_for, own_play, played
from fuzbai_app.analysis.advice.measures import CELLS, COUNT
from fuzbai_app.analysis.advice.progress import names_in, progress_of
from fuzbai_app.analysis.advice.rods import rod_statistics
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.core.table.teams import Role
from fuzbai_app.recording.log import Header
from fuzbai_app.recording.players import participants, read_sides
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.errors import FuzbaiError
from tests.analysis.written import player_totals, written
from tests.support import SAMPLE, fuzbai

# Red's defence passes to its attack, which scores.
GOAL = (0, 0.23, 0.2), (1, 0.23, 0.2), (1.6, 0.83, 0.33), (3, 0.83, 0.33), (3.1, 1.25, 0.35), (4, 1.25, 0.35)


def named(log, red, blue):
    return replace(log, header=replace(log.header, source="import", red=red, blue=blue))


def test_an_import_names_its_players(tmp_path):
    frames, track, log = written(*GOAL).frames, tmp_path / "track.csv", tmp_path / "game.h5"
    np.savetxt(
        track, np.c_[frames.time, frames.ball_position[:, :2]], "%.4f", ",", header="t (s),x (m),y (m)", comments=""
    )
    assert fuzbai("import", track, "-o", log, "--red", "Ana + Žiga", "--blue", "Cy").returncode == 0
    players = as_json(Analysis(load_log(log)))["players"]
    assert [player["coaching"]["goals"]["count"] for player in players] == [0, 1, 0]
    assert [{key: player[key] for key in ("name", "team", "rods")} for player in players] == [
        {"name": "Ana", "team": "red", "rods": ["goalkeeper", "defence"]},
        {"name": "Žiga", "team": "red", "rods": ["midfield", "attack"]},
        {"name": "Cy", "team": "blue", "rods": ["goalkeeper", "defence", "midfield", "attack"]},
    ]


@pytest.mark.parametrize("red", ["", "Ana+", "A+B+C", "A\nB", "x" * 41, "Ana+ana", "Ana+CY"])
def test_unclear_names_are_refused(red):
    with pytest.raises(FuzbaiError, match=r"A side is NAME|Two players are called"):
        read_sides(red, "Cy")


@pytest.mark.parametrize("header", [Header(red="A+B"), Header("import", red="C++")])
def test_any_other_plus_is_part_of_one_name(header):
    assert [player.name for player in participants(header)] == [header.red, "blue"]


def test_totals_and_progress_follow_a_person_who_changes_position(tmp_path):
    logs = [named(written(*GOAL), "Ana+Bo", "Cy+Di"), named(written(*GOAL[:-1], (5, 1.25, 0.35)), "Cy+ana", "Bo")]
    header, *rows = player_totals(map(Analysis, logs))
    totals = {row[0]: [row[header.index(title)] for title in ("Games", "Won", "Shots", "Passes")] for row in rows}
    assert totals == {"Ana": list("2211"), "Bo": list("2110"), "Cy": list("2101"), "Di": list("1000")}

    paths = [tmp_path / "one.h5", tmp_path / "two.h5"]
    for log, path in zip(logs, paths, strict=True):
        save_log(log, path)
    assert {name.title() for name in names_in(paths)} == set(totals)
    rods = progress_of("Ana", paths).rods
    assert [(rod.passes_completed, rod.goals) for rod in rods] == [(0, 0), (1, 0), (0, 0), (0, 1)]
    assert [rod.role for rod in progress_of("Di", paths).rods] == [Role.MIDFIELD, Role.ATTACK]


def test_partners_share_out_their_sides_play():
    analysis = Analysis(named(load_log(SAMPLE), "Ana+Bo", "Cy"))
    header, *rows = player_totals([analysis])
    shots = {row[0]: int(row[header.index("Shots")]) for row in rows}
    by_rod = [rod.shots for rod in rod_statistics(analysis, Team.RED)]
    assert (shots["Ana"], shots["Bo"]) == (sum(by_rod[:2]), sum(by_rod[2:]))
    assert [advice.player for advice in advice_for([analysis])] == ["Ana", "Bo", "Cy"]
    counts = own_play(*played(analysis)[Team.RED], participants(analysis.log.header)[0])[0].tallies[0, :, COUNT]
    assert {role for (role, _), count in zip(CELLS, counts, strict=True) if count} == {Role.GOALKEEPER, Role.DEFENCE}
