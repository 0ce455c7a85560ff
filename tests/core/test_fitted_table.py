"""A fit knows its table, and is played on it unless another is named."""

import json
import tomllib

import pytest

from fuzbai_app import FuzbaiError, Params, Simulator, load_table
from fuzbai_app.calibration.cases.dataset import read_dataset
from fuzbai_app.calibration.fit import fit
from fuzbai_app.competition.store import Store
from fuzbai_app.controllers.tables import offered_name
from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.learning.gym_env import FuzbaiEnv
from fuzbai_app.play.seats.learned.weights_file import load_learned
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, fuzbai, params

CLUB = load_table(FIXTURES / "table-v1.toml")
GAME = ("--red", "club", "--blue", "idle")


@pytest.fixture
def fitted(tmp_path):
    params(floor__drag=0.3).tied_to(CLUB).save(tmp_path / "fit.toml")
    return tmp_path / "fit.toml"


@pytest.fixture
def unplayable(tmp_path):
    """As parameter file 1 had it: a size, and no table."""
    (tmp_path / "large.toml").write_text("[table]\nlength = 3.0\nwidth = 2.0\nramps = false")
    return tmp_path / "large.toml"


def test_the_table_survives_saving_and_changing(fitted):
    loaded = Params.load(fitted).changed({"wall.friction": 0.2})
    assert (loaded.own_table, loaded.floor.drag) == (CLUB, 0.3)
    with Simulator(loaded) as sim:
        assert sim.table == CLUB


@pytest.mark.parametrize(("named", "table"), [((), CLUB), (("--table", "fuzbai"), FUZBAI)])
def test_a_game_is_played_on_the_fits_table_unless_another_is_named(fitted, tmp_path, named, table):
    fuzbai("simulate", *GAME, "--seconds", "1", "--params", fitted, *named, "--record", tmp_path / "logs")
    assert [load_log(path).table for path in (tmp_path / "logs").iterdir()] == [table]


def test_a_competition_is_played_on_the_fits_table(fitted, tmp_path):
    cup = tmp_path / "cup"
    fuzbai("competition", "new", cup, "--team", "A=club", "--team", "Pro=idle", "--seconds", "1", "--params", fitted)
    fuzbai("competition", "run", cup)
    with Store(cup) as store:
        logs = [load_log(path) for path in store.logs.iterdir()]
    assert [log.table for log in logs] == [CLUB, CLUB]
    assert {log.header.built_in for log in logs} == {"club idle", "idle club"}


def test_training_and_the_environments_use_the_fits_table(fitted, unplayable, tmp_path):
    fuzbai("train", "--from", "champion", "--minutes", "0", "--params", fitted, "-o", tmp_path / "a.npz", "--json")
    assert load_learned(tmp_path / "a.npz").table == table_to_toml(CLUB)
    with FuzbaiEnv(params=fitted, record=tmp_path / "logs") as env:
        env.reset(seed=0)
    assert [load_log(path).table for path in (tmp_path / "logs").iterdir()] == [CLUB]
    with pytest.raises(FuzbaiError, match="3000 × 2000 mm"):
        FuzbaiEnv(params=unplayable)


@pytest.mark.parametrize(
    "command",
    [
        ("simulate", *GAME),
        ("serve", *GAME),
        ("play",),
        ("drill", "club"),
        ("train", "-o", "a.npz"),
        ("competition", "new", "cup", "--team", "A=club", "--team", "B=idle"),
    ],
    ids=lambda command: command[0],
)
def test_a_field_without_rods_is_refused(unplayable, tmp_path, command):
    refusal = fuzbai(*command, "--params", unplayable, cwd=tmp_path).stderr
    assert "3000 × 2000 mm" in refusal and "--table" in refusal


def test_the_window_offers_a_fits_table_once(home):
    assert offered_name(CLUB) == offered_name(CLUB) == "club-table"
    assert load_table("club-table") == CLUB


def test_files_that_the_last_release_wrote_open_whole(tmp_path):
    table, fit = FIXTURES / "table-v1-saved.toml", FIXTURES / "params-v1-fitted.toml"
    assert tomllib.loads(table_to_toml(load_table(table))) == tomllib.loads(table.read_text(encoding="utf-8"))
    stored = tomllib.loads(fit.read_text(encoding="utf-8"))
    stored["cameras"] |= dict.fromkeys(("jitter", "dropped", "offset_x", "offset_y"), 0.0)  # that release had none
    assert tomllib.loads(Params.load(fit).to_toml()) == stored
    assert json.loads(fuzbai("simulate", *GAME, "--seconds", "1", "--params", fit, "--json").stdout)["games"]


@pytest.mark.parametrize("name", ["compact", "three-keeper"])
def test_a_fit_is_made_for_the_table_of_its_logs(tmp_path, name):
    game = ("--red", "club", "--blue", "club", "--seconds", 20, "--goals", 0)
    fuzbai("simulate", *game, "--table", name, "--record", tmp_path / "logs")
    fitted = fit(read_dataset(list((tmp_path / "logs").iterdir())), Params(), ["floor.drag"], jobs=1)
    assert Params.from_toml(fitted.params.to_toml()).own_table == load_table(name)
