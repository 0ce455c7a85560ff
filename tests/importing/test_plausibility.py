import pytest

from fuzbai_app.importing.plausibility import Cause, check_track
from fuzbai_app.recording.reader import load_log
from tests.support import SAMPLE


@pytest.fixture(scope="module")
def game():
    log = load_log(SAMPLE)
    return log.frames.time, log.frames.ball_position[:, :2].astype(float), log.table


@pytest.mark.parametrize("every", [1, 3, 13])
def test_a_true_game_raises_no_warning_at_any_frame_rate(game, every):
    time, place, field = game
    verdict = check_track(time[::every], place[::every], field)
    assert verdict.warnings == []
    assert not (verdict.off_field | verdict.strays | verdict.jumps).any()


@pytest.mark.parametrize(
    ("slower", "larger", "cause"),
    [
        (1, 1.1, Cause.PLACEMENT),
        (1, 10, Cause.PLACEMENT),
        (1, 0.65, Cause.PLACEMENT),
        (1, 0.1, Cause.PLACEMENT),
        (1, 0.001, Cause.PLACEMENT),
        (0.001, 1, Cause.CLOCK),
        (0.033, 1, Cause.CLOCK),
        (60, 1, Cause.CLOCK),
    ],
)
def test_a_game_that_is_wrong_by_a_factor_gets_a_warning(game, slower, larger, cause):
    time, place, field = game
    assert cause in {warning.cause for warning in check_track(time * slower, place * larger, field).warnings}


def test_a_game_on_its_side_is_refused(game):
    time, place, field = game
    (warning,) = check_track(time, place[:, ::-1], field).warnings
    assert warning.cause is Cause.TURNED and warning.fatal
