import json
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Params, Simulator, Team, load_table
from fuzbai_app.calibration.checking.scores import evaluate
from fuzbai_app.calibration.fit import fit
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.calibration.segments.track import dejittered
from fuzbai_app.core.config.params import fit_together
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.seats.steps import RodSteps
from fuzbai_app.recording.log import Frames, Header
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.recorder import Recorder
from fuzbai_app.recording.writer import save_log
from tests.calibration.recordings import TRACES, dataset_of, needs_traces, rolled_by_hand
from tests.planted import hidden_params, pixel_track_dataset, polled, stripped_log
from tests.support import fuzbai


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
    assert (tmp_path / "r.html").read_text().count("<img") == 11


def test_odd_rolls_sway_nothing():
    dataset = dataset_of(rolled_by_hand(24))
    dataset.add_log(rolled_by_hand(4, deceleration=0.01, drag=1.2))
    floor = fit(dataset, Params(), jobs=1).params.floor
    assert floor.rolling_deceleration + floor.drag / 2 == pytest.approx(0.225, rel=0.03)


def test_a_value_on_its_bound_is_flagged_and_never_left_outside_its_interval():
    found = fit(dataset_of(rolled_by_hand(20, deceleration=-0.02)), Params(), jobs=1).estimates[
        "floor.rolling_deceleration"
    ]
    assert "bound" in found.flag
    assert found.low <= found.value <= found.high < 0.03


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
    assert np.abs(dejittered(true + np.random.default_rng(0).uniform(-0.003, 0.003, 1000)) - true).max() < 0.001


@pytest.mark.parametrize(("name", "unevenly"), [("fuzbai", True), ("three-keeper", False), ("compact", False)])
def test_hidden_parameters_are_recovered_from_play(tmp_path, name, unevenly):
    truth, table = hidden_params(3), load_table(name)
    log = load_log(stripped_log(truth, 70, 3, tmp_path, table=table), merge_cameras=False)
    dataset = dataset_of(polled(log, 3) if unevenly else log)
    result = fit(dataset, Params(), jobs=2)
    found, claimed = result.params, [(key, e) for key, e in result.estimates.items() if e.identified]
    assert np.mean([e.low <= truth.get(key) <= e.high for key, e in claimed]) > 0.85
    assert result.warnings == []
    assert {case.segment.kind for case in dataset.cases} >= set(Kind) - {Kind.CONTACT}
    rolling = [p.floor.rolling_deceleration + p.floor.drag / 2 for p in (found, truth)]
    assert rolling[0] == pytest.approx(rolling[1], rel=0.1)
    assert found.wall.restitution == pytest.approx(truth.wall.restitution, abs=0.05)
    assert found.cameras.delay == pytest.approx(truth.cameras.delay, abs=0.005)
    assert found.cameras.position_noise == pytest.approx(truth.cameras.position_noise, rel=0.1)
    assert table.has_size(found.table.length, found.table.width)
    assert fit_together(found, table)[1] == table
    assert fit_together(found, FUZBAI)[1] == FUZBAI


def rod_steps(truth, folder, cap=1.0):
    steps = RodSteps()
    recorder = Recorder.into(folder, Header("live"), pytest.fail)
    steps.begin(0)
    with Simulator(truth) as sim:
        sim.remove_ball()
        while not steps.finished:
            commands = [
                c._replace(slide_speed=min(cap, c.slide_speed), turn_speed=min(cap, c.turn_speed))
                for c in steps.act(sim.observe(Team.RED))
            ]
            sim.command(Team.RED, commands)
            for command in commands:
                recorder.command(sim.time, Team.RED, command)
            sim.step()
            recorder.frame(sim.state(), sim.observe(Team.RED))
    recorder.close()
    return load_log(recorder.path)


def test_the_rod_steps_give_every_drive_limit_and_the_delay(tmp_path):
    truth = hidden_params(5)
    estimates = fit(dataset_of(rod_steps(truth, tmp_path)), Params(), jobs=1).estimates
    for key in [key for key in estimates if key.startswith(("drives", "cameras.delay"))]:
        assert estimates[key].identified, key
        assert estimates[key].value == pytest.approx(truth.get(key), rel=0.03), key


def test_capped_steps_polled_unevenly_claim_no_top_speed_and_hold_the_truth(tmp_path):
    truth = hidden_params(6)
    estimates = fit(dataset_of(polled(rod_steps(truth, tmp_path, cap=0.2), 6)), Params(), jobs=1).estimates
    drives = {key: found for key, found in estimates.items() if key.startswith(("drives", "cameras.delay"))}
    assert sum(found.low <= truth.get(key) <= found.high for key, found in drives.items()) >= len(drives) - 1
    for key in [key for key in drives if key.endswith("_speed")]:
        assert "reached only 20%" in drives[key].flag and "speed cap of 100%" in drives[key].flag


@needs_traces
def test_real_tracks_are_forecast_better_after_a_fit():
    fitted, others = fit(pixel_track_dataset(TRACES[::2]), Params()).params, pixel_track_dataset(TRACES[1::2])
    after = evaluate(others.cases, fitted).headline
    assert after.error < min(0.75 * after.naive, after.defaults)
    assert others.share_used > 0.1


def test_a_fit_to_a_log_without_ramps_leaves_games_their_ramps():
    dataset = dataset_of(replace(rolled_by_hand(12), table=Table(ramps=False)))
    assert fit(dataset, Params(), ["floor.drag"], jobs=1).params.table == Params().table


def test_the_parameters_and_the_report_cannot_share_a_file(tmp_path):
    save_log(rolled_by_hand(12), tmp_path / "a.h5")
    result = fuzbai("calibrate", tmp_path / "a.h5", "-o", tmp_path / "x.html", "--report", tmp_path / "b/../x.html")
    assert result.returncode == 2 and "both name" in result.stderr
    assert not (tmp_path / "x.html").exists()
