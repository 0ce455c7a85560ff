"""Kicks and blocks from ordinary play, the verdicts, and the cameras' faults."""

import json

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Params
from fuzbai_app.calibration.cases.dataset import case_by_hand
from fuzbai_app.calibration.cases.foot_case import FOOT_KEYS
from fuzbai_app.calibration.checking.scores import evaluate
from fuzbai_app.calibration.checking.verdicts import Verdicts
from fuzbai_app.calibration.fit import fit
from fuzbai_app.calibration.fitting import judging
from fuzbai_app.calibration.fitting.result import Estimate
from fuzbai_app.calibration.fitting.validation import FOLDS, Validation, deal_folds
from fuzbai_app.calibration.segments.camera_faults import FAULT_KEYS
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.calibration.segments.swings import SwingProfile, fit_swings, seen_turn
from fuzbai_app.calibration.segments.track import read_track
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from tests.calibration.recordings import dataset_of, rolled_by_hand
from tests.planted import as_lab_csv, polled, stripped_log
from tests.support import fuzbai

TRUTH = Params().changed({"figure.restitution": 0.3, "figure.friction": 0.2})
FAULTS = dict(zip(FAULT_KEYS, (0.004, 0.1, 0.003, -0.002), strict=True))


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return load_log(stripped_log(TRUTH, 70, 2, tmp_path_factory.mktemp("game")), merge_cameras=False)


def test_a_swings_speed_is_found_between_frames():
    random, truths, turns = np.random.default_rng(0), [], []
    for _ in range(30):
        way = random.choice([-1, 1])
        truths.append(SwingProfile(-random.uniform(0.025, 0.04), -1.5 * way, 0.9 * way, 100.0, 1250.0))
        time = np.arange(-0.1, 0.1, 0.02) + random.uniform(0, 0.02)
        angle = np.array([truths[-1].at(t)[0] for t in time]) + random.normal(0, 0.007, len(time))
        turns.append(seen_turn(3, 0.0, time, angle, 0.007, 0.0))
    ratios = [found.at(0)[1] / true.at(0)[1] for found, true in zip(fit_swings(turns, 0.007, 0.0), truths, strict=True)]
    assert np.percentile(np.abs(np.subtract(ratios, 1)), 90) < 0.06


@pytest.mark.parametrize(("every", "velocity"), [(1, "measured"), (2, "derived"), (1, "smoothed")])
def test_the_feet_are_fitted_from_a_file_without_commands(game, every, velocity):
    result = fit(dataset_of(as_lab_csv(game, every, velocity)), Params(), FOOT_KEYS, jobs=1)
    found, score = result.estimates["figure.restitution"], result.scores.of(Kind.KICK)
    assert found.identified and found.low < 0.3 < found.high < found.low + 0.2
    assert score.forecasts > 20
    assert abs(score.feet.speed_bias) < 0.06 < 0.12 < score.feet_defaults.speed_bias


def test_evaluate_says_that_wrong_feet_are_wrong_and_what_to_record(game, tmp_path):
    save_log(as_lab_csv(game), tmp_path / "game.h5")
    result = json.loads(fuzbai("calibrate", tmp_path / "game.h5", "--evaluate", "--json").stdout)
    assert list(result["kicks"]) == ["count", "speed_bias", "speed_error", "heading_error"]
    assert list(result["verdicts"]) == ["roll", "bounce", "figure", "kick"]
    assert result["kicks"]["speed_bias"] > 0.12 and result["verdicts"]["kick"] in ("rough", "poor")
    assert result["experiments"]["kick"].startswith("Kick a resting ball")
    right = Verdicts.of(evaluate(dataset_of(game).cases, TRUTH), has_rods=True)
    assert [right.by_kind[kind].grade for kind in (Kind.CONTACT, Kind.KICK)] == ["good", "good"]


def test_a_kick_can_be_marked_by_hand(game):
    kick = next(c for c in dataset_of(game).cases if c.segment.kind is Kind.KICK and len(c.time) > 8)
    marked = case_by_hand(read_track(game), 0, Kind.CONTACT, kick.segment.start, kick.segment.end)
    assert marked.segment.kind is Kind.KICK and marked.leaving == pytest.approx(kick.leaving, abs=0.3)
    with pytest.raises(FuzbaiError, match="needs the rods"):
        case_by_hand(read_track(rolled_by_hand(1)), 0, Kind.CONTACT, 0.1, 0.9)


def test_values_that_forecast_worse_are_not_adopted():
    dataset, start = dataset_of(rolled_by_hand(12)), Params().changed({"floor.rolling_deceleration": 0.1})

    def tested(drag):
        without, estimates = [start.changed({"floor.drag": drag})] * FOLDS, {"floor.drag": Estimate(drag, drag, drag)}
        return Validation(deal_folds(dataset.cases), without, estimates, start, dataset.table, lambda: None)

    better, worse = tested(0.25), tested(0.8)
    assert (better.estimates["floor.drag"].value, better.warnings) == (0.25, [])
    assert worse.estimates["floor.drag"].value == start.floor.drag and not worse.estimates["floor.drag"].identified
    assert "floor.drag was not adopted" in worse.warnings[0]
    assert worse.scores.headline.error == worse.scores.headline.before


def test_without_rods_nothing_is_said_of_the_feet():
    result = fit(dataset_of(rolled_by_hand(12)), Params(), jobs=1).as_json()
    assert result["kicks"] is None
    assert result["verdicts"] == {"roll": "good", "bounce": None, "figure": None, "kick": None}


def test_jitter_lost_frames_and_the_offset_are_recovered(game, tmp_path):
    faulty = load_log(stripped_log(Params().changed(FAULTS), 70, 2, tmp_path), merge_cameras=False)
    for log, planted in ((faulty, FAULTS), (game, dict.fromkeys(FAULTS, 0.0))):
        dataset = dataset_of(log)
        for key, truth in planted.items():
            found = judging.fault_estimate(key, dataset, Params())
            assert found.identified and found.low <= truth <= found.high, key
            assert found.value == pytest.approx(truth, rel=0.25), key
    unevenly = dataset_of(polled(faulty, 1))
    assert [judging.fault_estimate(key, unevenly, Params()).identified for key in FAULTS] == [False, False, True, True]
