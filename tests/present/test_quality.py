"""How the picture follows the frame rate, and how it shakes."""

from fuzbai_app.present.quality import HIGH, LOW, LOWEST, MEDIUM, Governor
from fuzbai_app.present.shake import Shake


def shown(governor, cost, seconds):
    """The quality of each picture, on a machine where each quality costs so many seconds."""
    qualities = []
    while seconds > 0:
        qualities.append(governor.quality)
        governor.note(cost[governor.quality])
        seconds -= cost[qualities[-1]]
    return qualities


def test_a_slow_machine_soon_gets_the_finest_quality_that_keeps_up():
    cost = {HIGH: 0.2, MEDIUM: 0.045, LOW: 0.026, LOWEST: 0.02}
    shown(governor := Governor(HIGH), cost, 3)
    assert set(shown(governor, cost, 60)) == {LOW}


def test_quality_comes_back_when_the_machine_is_free_again_but_not_past_the_best():
    shown(governor := Governor(MEDIUM), {MEDIUM: 0.09, LOW: 0.05, LOWEST: 0.03}, 5)
    assert governor.quality is LOWEST
    assert shown(governor, dict.fromkeys((MEDIUM, LOW, LOWEST), 0.01), 20)[-1] is MEDIUM


def test_it_seldom_tries_a_quality_that_was_too_slow():
    qualities = shown(Governor(HIGH), {HIGH: 0.04, MEDIUM: 0.016}, 300)
    assert qualities.count(HIGH) < 0.01 * len(qualities)


def test_quality_is_kept_where_lowering_it_gains_nothing():
    qualities = shown(Governor(MEDIUM), {MEDIUM: 0.06, LOW: 0.057, LOWEST: 0.055}, 300)
    assert qualities.count(MEDIUM) > 0.95 * len(qualities)


def test_a_step_that_gains_nothing_does_not_hide_the_next():
    assert shown(Governor(MEDIUM), {MEDIUM: 0.06, LOW: 0.059, LOWEST: 0.03}, 5)[-1] is LOWEST


def test_hitches_change_nothing():
    governor = Governor(HIGH)
    for picture in range(500):
        governor.note(0.5 if picture % 20 == 0 else 0.016)
        assert governor.quality is HIGH


def test_only_a_hard_hit_shakes_the_picture_by_a_few_pixels_and_briefly():
    shake, size = Shake(), (1280, 720)
    shake.hit(0.5, 10.0)
    assert shake.offset(10.0, size) == (0, 0)
    shake.hit(1.0, 10.0)
    assert 2 <= max(abs(shift) for ms in range(200) for shift in shake.offset(10 + ms / 1000, size)) <= 6
    assert shake.offset(10.25, size) == (0, 0)
