import json
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Params, Simulator, Team, load_table
from fuzbai_app.agents.steps import RodSteps
from fuzbai_app.calibration.dataset import Dataset, read_dataset
from fuzbai_app.calibration.fit import fit
from fuzbai_app.calibration.result import score
from fuzbai_app.calibration.segments import Kind
from fuzbai_app.calibration.track import steadied
from fuzbai_app.recording.log import Frames, Header, MatchLog
from fuzbai_app.recording.recorder import Recorder
from fuzbai_app.recording.writer import save_log
from fuzbai_app.table.params import fit_together
from fuzbai_app.table.table import FUZBAI, Table
from tests.planted import hidden_params, pixel_track_dataset, stripped_log
from tests.support import ROOT, fuzbai

TRACES = sorted((ROOT.parent / "shared" / "traces").glob("*.csv"))


def rolled_by_hand(count, deceleration=0.1, drag=0.25, noise=0.001):
    """Straight rolls from the exact solution of v' = −a − kv, with the ball lifted in between."""
    random, time, path = np.random.default_rng(3), np.arange(80) / 60, []
    for _ in range(count):
        speed, heading, brake = random.uniform(0.22, 0.8), random.uniform(0, 2 * np.pi), deceleration / drag
        way = (speed + brake) * (1 - np.exp(-drag * time)) / drag - brake * time
        along = np.outer(way - way[-1] / 2, (np.cos(heading), np.sin(heading)))
        path += [along + np.array([1.0, 0.7]) + random.uniform(-noise, noise, along.shape), np.full((20, 2), np.nan)]
    path = np.vstack(path)
    unknown = np.full((len(path), 8), np.nan)
    frames = Frames(np.arange(len(path)) / 60, np.pad(path, ((0, 0), (0, 1))), unknown[:, :3], unknown, unknown)
    return MatchLog(
        Header("import", params="[table]\nlength=2.0\nwidth=1.4\nramps=false"), frames, Table.bare(2.0, 1.4)
    )


def dataset_of(log):
    dataset = Dataset()
    dataset.add_log(log)
    return dataset


def test_a_closed_form_trace_is_recovered_and_has_no_restitution(tmp_path):
    save_log(rolled_by_hand(30), tmp_path / "rolls.h5")
    done = fuzbai(
        "calibrate", tmp_path / "rolls.h5", "-o", tmp_path / "p.toml", "--report", tmp_path / "r.html", "--json"
    )
    result = json.loads(done.stdout)
    for key, truth in (("floor.rolling_deceleration", 0.1), ("floor.drag", 0.25), ("cameras.position_noise", 0.001)):
        found = result["parameters"][key]
        assert found["identified"] and found["value"] == pytest.approx(truth, rel=0.06)
        assert found["low"] < truth < found["high"]
    wall = result["parameters"]["wall.restitution"]
    assert (wall["identified"], wall["value"]) == (False, 0.56)
    assert result["error_after"] < 0.002 < 0.005 < result["error_before"] < result["error_constant_velocity"]
    scored = fuzbai("calibrate", tmp_path / "rolls.h5", "--evaluate", "--params", tmp_path / "p.toml", "--json")
    assert json.loads(scored.stdout)["error"] < 0.002
    assert (tmp_path / "r.html").read_text().count("<img") == 8


def test_odd_rolls_sway_nothing():
    dataset = dataset_of(rolled_by_hand(24))
    dataset.add_log(rolled_by_hand(4, deceleration=0.01, drag=1.2))
    floor = fit(dataset, Params(), jobs=1).params.floor
    assert floor.rolling_deceleration + floor.drag / 2 == pytest.approx(0.225, rel=0.03)


def test_a_value_on_its_bound_is_flagged_and_left():
    found = fit(dataset_of(rolled_by_hand(20, deceleration=-0.02)), Params(), jobs=1).estimates[
        "floor.rolling_deceleration"
    ]
    assert (found.value, "bound" in found.flag) == (0.03, True)


def test_too_little_data_says_what_to_record():
    with pytest.raises(FuzbaiError, match=r"too little usable data: 2 rolls.*Record"):
        fit(dataset_of(rolled_by_hand(2)), Params())


def test_silently_dropped_frames_split_a_roll():
    log = rolled_by_hand(6)
    kept = ~np.isin(np.arange(len(log.frames)), (40, 41))
    columns = (column[kept] for column in list(vars(log.frames).values())[1:])
    first, second = dataset_of(replace(log, frames=Frames(log.frames.time[:-2], *columns))).cases[:2]
    assert (first.segment.end, second.segment.start) == pytest.approx((39 / 60, 40 / 60))


def test_arrival_times_are_put_back_on_the_beat():
    true = np.arange(1000) * 0.01 + 0.0037
    assert np.abs(steadied(true + np.random.default_rng(0).uniform(-0.003, 0.003, 1000)) - true).max() < 0.001


@pytest.mark.parametrize("name", ["fuzbai", "three-keeper", "compact"])
def test_hidden_parameters_are_recovered_from_play(tmp_path, name):
    truth, table = hidden_params(3), load_table(name)
    dataset = read_dataset([stripped_log(truth, 70, 3, tmp_path, table=table)])
    found = fit(dataset, Params(), jobs=2).params
    assert {case.segment.kind for case in dataset.cases} >= set(Kind) - {Kind.CONTACT}
    rolling = [p.floor.rolling_deceleration + p.floor.drag / 2 for p in (found, truth)]
    assert rolling[0] == pytest.approx(rolling[1], rel=0.1)
    assert found.wall.restitution == pytest.approx(truth.wall.restitution, abs=0.05)
    assert found.cameras.delay == pytest.approx(truth.cameras.delay, abs=0.005)
    assert found.cameras.position_noise == pytest.approx(truth.cameras.position_noise, rel=0.1)
    assert table.has_size(found.table.length, found.table.width)
    assert fit_together(found, table)[1] == table
    assert fit_together(found, FUZBAI)[1] == FUZBAI


def test_the_rod_steps_give_every_drive_limit_and_the_delay(tmp_path):
    truth, steps = hidden_params(5), RodSteps()
    recorder = Recorder.into(tmp_path, Header("live"), pytest.fail)
    steps.begin(0)
    with Simulator(truth) as sim:
        sim.remove_ball()
        while not steps.finished:
            sim.command(Team.RED, commands := steps.act(sim.observe(Team.RED)))
            for command in commands:
                recorder.command(sim.time, Team.RED, command)
            sim.step()
            recorder.frame(sim.state(), sim.observe(Team.RED))
    recorder.close()
    estimates = fit(read_dataset([recorder.path]), Params(), jobs=1).estimates
    for key in [key for key in estimates if key.startswith(("drives", "cameras.delay"))]:
        assert estimates[key].value == pytest.approx(truth.get(key), rel=0.03), key


@pytest.mark.skipif(not TRACES, reason="the real tracks have no licence, so they are not in the project")
def test_real_tracks_are_forecast_better_after_a_fit():
    fitted, others = fit(pixel_track_dataset(TRACES[::2]), Params()).params, pixel_track_dataset(TRACES[1::2])
    after = score(others.cases, fitted)
    assert after.error < min(0.75 * after.constant_velocity, score(others.cases, Params()).error)
    assert others.share_used > 0.1


def test_a_fit_to_a_log_without_ramps_leaves_games_their_ramps():
    dataset = dataset_of(replace(rolled_by_hand(12), table=Table(ramps=False)))
    assert fit(dataset, Params(), ["floor.drag"], jobs=1).params.table == Params().table


def test_the_parameters_and_the_report_cannot_share_a_file(tmp_path):
    save_log(rolled_by_hand(12), tmp_path / "a.h5")
    result = fuzbai("calibrate", tmp_path / "a.h5", "-o", tmp_path / "x.html", "--report", tmp_path / "b/../x.html")
    assert result.returncode == 2 and "both name" in result.stderr
    assert not (tmp_path / "x.html").exists()
