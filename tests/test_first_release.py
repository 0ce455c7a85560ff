"""What 2542f2e stored and documented still works.

That commit wrote everything in fixtures/first-release: a competition with its two logs, a track imported with
`--field 900x500`, a parameter file, settings, and `reports.json`, which is its `fuzbai report` of the three logs.
"""

import json
import shutil
import tomllib
from dataclasses import fields
from pkgutil import resolve_name

import h5py
import numpy as np
import pytest

from fuzbai_app import Params, Simulator
from fuzbai_app.competition.store import Store
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, fuzbai

STORED = FIXTURES / "first-release"
GAMES = sorted((STORED / "cup" / "logs").glob("*.h5"))
FIELD = STORED / "imported-field.h5"
SIMULATOR_MEMBERS = (
    "place_ball remove_ball place_rod command halt set_human step state observe encoders params watch_contacts contacts"
)


def assert_holds(new, old):
    """Keys may have been added."""
    for key, value in old.items():
        if isinstance(value, dict):
            assert_holds(new[key], value)
        else:
            assert new[key] == value, key


@pytest.mark.parametrize("path", [*GAMES, FIELD], ids=lambda path: path.stem[-14:])
def test_a_log_opens_with_every_value(path):
    log = load_log(path)
    with h5py.File(path) as file:
        assert "table" not in file.attrs
        for field in fields(log.header):
            if field.name not in ("table", "built_in"):  # which are filled in at load
                assert getattr(log.header, field.name) == file.attrs.get(field.name, field.default)
        for group in {"frames", "cameras", "commands"} & set(file):
            for name, dataset in file[group].items():
                if len(dataset):
                    np.testing.assert_array_equal(getattr(getattr(log, group), name), dataset[:])
        calls = file["events/call"].asstr()[:].tolist() if "events" in file else []
    assert [event.call.value for event in log.events or ()] == calls


def test_a_game_was_on_fuzbais_table_and_a_field_has_no_rods():
    assert [load_log(path).table for path in GAMES] == [FUZBAI, FUZBAI]
    field = load_log(FIELD).table
    assert field.has_size(0.9, 0.5)
    assert not field.has_rods
    assert not field.ramps


def test_its_logs_are_reported_as_they_were():
    before = json.loads((STORED / "reports.json").read_text(encoding="utf-8"))
    today = json.loads(fuzbai("report", *[report["log"] for report in before], "--json", cwd=STORED).stdout)
    for new, old in zip(today, before, strict=True):
        for key in ("score", "frames", "duration", "possession", "shots", "touches", "all_touches"):
            assert new[key] == pytest.approx(old[key]), key
        assert [goal["story"] for goal in new["goal_list"] or ()] == [goal["story"] for goal in old["goal_list"] or ()]
        assert new.keys() >= old.keys()


def test_a_parameter_file_keeps_every_value_and_means_fuzbais_table(tmp_path):
    params = Params.load(STORED / "params.toml")
    params.save(tmp_path / "again.toml")
    stored, again = (tomllib.loads(path.read_text()) for path in (STORED / "params.toml", tmp_path / "again.toml"))
    assert_holds(again, stored)
    with Simulator(params) as sim:
        assert sim.table == FUZBAI


def test_a_competition_keeps_its_results_logs_and_parameters(tmp_path):
    folder = shutil.copytree(STORED / "cup", tmp_path / "cup")
    standings = json.loads(fuzbai("competition", "standings", folder, "--json").stdout)
    assert [(line["team"], line["points"], line["goals_for"]) for line in standings] == [("A", 3, 1), ("B", 0, 0)]
    with Store(folder) as store:
        competition = store.read()
    assert Params.from_toml(competition.format.params) == Params.load(STORED / "params.toml")
    assert [load_log(store.logs / game.log).score for game in competition.games.values()] == [(0, 0), (0, 1)]


def test_settings_keep_every_value(home):
    home.mkdir()
    shutil.copy(STORED / "settings.json", Settings.path())
    settings, damage = Settings.load()
    assert damage == ""
    assert list(settings.model_extra) == ["drill_bests"]  # which `migrate` moves to the profiles
    assert_holds(settings.model_dump(mode="json"), json.loads((STORED / "settings.json").read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "name",
    [
        *(f"fuzbai_app:{name}" for name in ("Command", "Frame", "FuzbaiError", "Observation", "Params", "Team")),
        "fuzbai_app:Params.changed",
        "fuzbai_app:Params.load",
        "fuzbai_app:Params.save",
        "fuzbai_app.cli:main",
        "fuzbai_app.learning.gym_env:make_vector",
        "fuzbai_app.learning.policy:PolicyAgent.policy",
        "fuzbai_app.learning.self_play:SelfPlayEnv",
    ],
)
def test_what_its_docs_and_example_name_is_where_it_was(name):
    assert callable(resolve_name(name))


def test_the_simulator_has_its_documented_members():
    with Simulator(Params(), seed=1) as sim:
        sim.watch_contacts()
        assert [name for name in SIMULATOR_MEMBERS.split() if not hasattr(sim, name)] == []
