"""What keeps a calibration honest: its choice of bounces, its warnings, and its intervals."""

import json
import tomllib
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Params, Simulator
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.walls import wall_gaps
from fuzbai_app.calibration.checking.behaviour import recorded_behaviour, twin_behaviour
from fuzbai_app.calibration.checking.field_warnings import field_warnings
from fuzbai_app.calibration.checking.scores import evaluate
from fuzbai_app.calibration.fit import fit
from fuzbai_app.calibration.segments.bounces import LeftOut, WallSide
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.recording.writer import save_log
from tests.calibration.recordings import TRACES, dataset_of, log_of, needs_traces, rolled_by_hand
from tests.planted import pixel_track_dataset
from tests.support import fuzbai

FIELD = Table.bare(1.1, 0.6)
TRUTH = Params().changed({"wall.restitution": 0.75, "wall.friction": 0.06})


def bounced(params=TRUTH, count=16, seed=0, table=FIELD, pace=(0.5, 1.2)):
    """Balls rolled against the top wall in Bullet, as places at 50 frames a second."""
    random, paths = np.random.default_rng(seed), []
    with Simulator(params, table=table) as sim:
        for _ in range(count):
            speed = random.uniform(*pace)
            sim.place_ball(0.35, 0.06 + 0.25 * speed, speed * random.uniform(0.2, 0.8), -speed)
            path = []
            for _ in range(34):
                path.append(sim.state().ball_position[:2] + random.normal(0, 0.0003, 2))
                sim.step(0.02)
            paths.append(np.array(path))
    return paths


def bounce_log(paths, table=FIELD):
    return log_of(paths, table, rate=50)


def bounce_error(dataset, **values):
    params = TRUTH.changed({key.replace("_", "."): value for key, value in values.items()})
    return evaluate(dataset.cases, params).by_kind[Kind.BOUNCE].error


def test_a_bounces_error_sees_restitution_and_a_biased_edge_is_allowed_for():
    dataset = dataset_of(bounce_log([path - (0, 0.012) for path in bounced()]))
    gap, count = wall_gaps(dataset.cases)[WallSide.TOP]
    assert (gap, count) == (pytest.approx(-0.012, abs=0.002), 16)
    assert bounce_error(dataset) < 0.005
    assert bounce_error(dataset, wall_restitution=0.55) > 0.02
    assert bounce_error(dataset, wall_restitution=0.95) > 0.02


def test_a_forecast_never_sees_what_follows_the_bounce():
    paths = bounced(count=4)
    turns = [path[:, 1].argmin() for path in paths]
    slowed = [np.vstack([p[:at], p[at] + (p[at:] - p[at]) * (1, 0.6)]) for p, at in zip(paths, turns, strict=True)]
    assert bounce_error(dataset_of(bounce_log(slowed))) > 0.015 + bounce_error(dataset_of(bounce_log(paths)))


def test_a_kick_at_the_wall_is_no_bounce():
    time = np.arange(-15, 16)[:, None] / 50
    kick = (0.5, 0.0175) + np.where(time < 0, (0.0, -0.4), (0.0, 0.5)) * time
    turned = (0.5, 0.0175) + np.where(time < 0, (0.6, -0.6), (-0.1, 0.3)) * time
    noise = np.random.default_rng(0).normal(0, 0.0003, kick.shape)
    dataset = dataset_of(bounce_log([*bounced(count=3), kick + noise, turned + noise]))
    assert dataset.left_out == {LeftOut.GAINED: 1, LeftOut.FOOT: 1}
    assert sum(case.segment.kind is Kind.BOUNCE for case in dataset.cases) == 3
    assert "1 gained energy, 1 may have met a foot" in dataset.description


def test_the_twins_curves_run_through_bounces_made_with_its_values():
    recorded = recorded_behaviour(dataset_of(bounce_log(bounced())).cases)
    with BulletTwin() as twin:
        right, soft = (twin_behaviour(twin, params, FIELD, recorded) for params in (TRUTH, Params()))
    toward, away = recorded.speeds.T
    assert np.interp(toward, *right.speeds.T) == pytest.approx(away, abs=0.03)
    assert (np.interp(toward, *soft.speeds.T) < away - 0.03).all()
    assert np.interp(recorded.angles[:, 0], *right.angles.T) == pytest.approx(recorded.angles[:, 1], abs=6)


def test_wall_values_are_recovered_from_places_alone():
    result = fit(dataset_of(bounce_log(bounced(count=24))), Params(), jobs=1)
    for key in ("wall.restitution", "wall.friction"):
        found = result.estimates[key]
        assert found.identified and found.low < TRUTH.get(key) < found.high
    score = result.scores.by_kind[Kind.BOUNCE]
    assert 3 * score.error < score.defaults < score.naive
    assert result.engines_apart < 0.002
    assert not any("pattern" in warning for warning in result.warnings)


def test_logs_that_disagree_are_named_and_widen_the_interval():
    dataset = dataset_of(rolled_by_hand(12, deceleration=0.08))
    alone = fit(dataset, Params(), ["floor.rolling_deceleration", "floor.drag"], jobs=1)
    dataset.add_log(rolled_by_hand(12, deceleration=0.14))
    both = fit(dataset, Params(), ["floor.rolling_deceleration", "floor.drag"], jobs=1)
    found = both.estimates["floor.rolling_deceleration"]
    assert any(warning.startswith("The logs disagree") for warning in both.warnings)
    assert not any("disagree" in warning for warning in alone.warnings)
    assert found.low < 0.08 < 0.14 < found.high
    assert found.by_log[1][0] - found.by_log[0][0] == pytest.approx(0.06, abs=0.01)


def test_restitution_that_falls_with_speed_is_noticed():
    fast = bounced(TRUTH.changed({"wall.restitution": 0.55}), 12, seed=1, pace=(1.0, 1.3))
    result = fit(dataset_of(bounce_log([*bounced(count=12, pace=(0.4, 0.7)), *fast])), TRUTH, ["wall.restitution"])
    assert any("for slow bounces" in warning for warning in result.warnings)


def test_a_value_far_from_any_tables_is_warned_of():
    result = fit(dataset_of(rolled_by_hand(12, drag=1.6)), Params(), jobs=1)
    assert any(warning.startswith("floor.drag comes out at 1.") for warning in result.warnings)


def test_bounces_away_from_the_wall_are_warned_of():
    (warning,) = field_warnings(dataset_of(bounce_log([path + np.array([0, 0.05]) for path in bounced(count=5)])))
    assert "50 mm short of the top wall" in warning.text


def test_different_tables_are_not_pooled(tmp_path):
    dataset = dataset_of(rolled_by_hand(4))
    with pytest.raises(FuzbaiError, match=r"different tables.*2000 × 1400 mm.*FuzbAI"):
        dataset.extend(dataset_of(replace(rolled_by_hand(4), table=FUZBAI)))
    assert len(dataset.sources) == 1
    save_log(rolled_by_hand(4), tmp_path / "a.h5")
    save_log(bounce_log(bounced(count=1)), tmp_path / "b.h5")
    done = fuzbai("calibrate", tmp_path / "a.h5", tmp_path / "b.h5", "--evaluate")
    assert done.returncode == 2 and "a.h5 and b.h5 are of different tables" in done.stderr


def test_a_saved_file_says_where_it_came_from_in_comments_alone(tmp_path):
    name = "a\n[wall]\nrestitution = 0.1 #.h5"
    log = rolled_by_hand(12)
    save_log(replace(log, header=replace(log.header, given_rate=60.0)), tmp_path / name)
    done = fuzbai("calibrate", tmp_path / name, "-o", tmp_path / "p.toml", "--json", "--free", "floor")
    text, result = (tmp_path / "p.toml").read_text(encoding="utf-8"), json.loads(done.stdout)
    assert tomllib.loads(text).keys() == {*Params().model_dump(), "made_for"}
    assert Params.load(tmp_path / "p.toml").wall == Params().wall
    assert "#   a\ufffd[wall]\ufffdrestitution = 0.1 #.h5: 0:19, frames at 60 a second, as given" in text
    assert "#   floor.drag = 0.2" in text and "floor.friction" not in text
    assert "results scale with it" in result["notes"][0]
    assert result["errors"] == {"roll": result["error_after"], "bounce": None, "figure": None}


@needs_traces
def test_real_bounces_tell_restitution_and_a_right_import_gets_no_warning():
    dataset = pixel_track_dataset(TRACES)
    result = fit(dataset, Params())
    fitted, *wrong = (
        evaluate(dataset.cases, result.params.changed(change)).by_kind[Kind.BOUNCE].error
        for change in ({}, {"wall.restitution": 0.1}, {"wall.restitution": 0.95})
    )
    assert min(wrong) > 2 * fitted
    assert result.warnings == []
    assert all(e.low <= e.value <= e.high for e in result.estimates.values())


@needs_traces
def test_a_doubled_extent_and_a_forgotten_field_are_warned_of():
    assert "never comes within" in field_warnings(pixel_track_dataset(TRACES[:1], extent=(1484, 790)))[0].text
    result = fit(pixel_track_dataset(TRACES[-1:], field=None), Params())
    assert "has ramps, but" in result.warnings[0] and "stretched by 9%" in result.warnings[1]
    assert not result.estimates["wall.restitution"].identified
