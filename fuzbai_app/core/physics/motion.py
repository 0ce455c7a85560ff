"""How one axis of a drive moves: a trapezoidal velocity profile, in closed form."""

import math

GRAVITY = 9.81


def advance(
    place: float, speed: float, target: float, limit: float, acceleration: float, seconds: float
) -> tuple[float, float]:
    """Place and speed after `seconds` on the quickest way to rest at `target`. A `limit` of 0 brakes."""
    if limit <= 0.0:
        braking = min(seconds, abs(speed) / acceleration)
        after = speed - math.copysign(acceleration * braking, speed) if braking == seconds else 0.0
        return place + (speed + after) / 2.0 * braking, after

    # Work in the direction of the final approach, as seen from where braking now would end.
    distance, squared = target - place, speed * speed
    if distance >= (squared if speed > 0.0 else -squared) / (2.0 * acceleration):
        sign = 1.0
    else:
        sign, distance, speed = -1.0, -distance, -speed
    peak = math.sqrt(abs(acceleration * distance + squared / 2.0))
    if peak > limit:
        peak = limit

    change = acceleration if peak > speed else -acceleration
    ramp = (peak - speed) / change
    if seconds <= ramp:
        after = speed + change * seconds
        return place + sign * (speed + after) / 2.0 * seconds, sign * after
    if peak == 0.0:
        return target, 0.0
    covered = (speed + peak) / 2.0 * ramp
    cruise = (distance - covered) / peak - peak / (2.0 * acceleration)
    if seconds <= ramp + cruise:
        return place + sign * (covered + peak * (seconds - ramp)), sign * peak
    left = ramp + cruise + peak / acceleration - seconds
    if left <= 1e-9:
        return target, 0.0
    return target - sign * acceleration * left * left / 2.0, sign * acceleration * left
