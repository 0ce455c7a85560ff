"""Why an attempt failed, from what the ball and the rods did, and what to try next."""

from fuzbai_app.core.table.rod import RIVAL_INDICES, Rod
from fuzbai_app.play.drills.attempt import RESTING, Attempt

_MOVED = 0.008  # m, less than which a rod counts as having stood still
_SOFT = 1.5  # m/s, under which a defender has the time to get across


def centimetres(metres: float) -> str:
    return f"{max(1, round(abs(metres) * 100))} cm"


def why_not_blocked(attempt: Attempt, rod: Rod) -> str:
    arrival = attempt.arrival(rod)
    if arrival is None:
        return "The ball never reached your figure."
    gap = arrival.beside(rod)
    moved = (arrival.position(rod) - attempt.moments[0].position(rod)) * rod.travel
    if arrival.feet_up(rod):
        return "Your feet were up as the ball came. To block, slide and don't kick."
    if abs(gap) < rod.side_reach:
        return f"It glanced off the foot, {centimetres(gap)} from its middle. Get squarely behind the ball."
    if abs(moved) < _MOVED:
        return f"You stood still, {centimetres(gap)} from its path. Slide to where the ball appears, and follow it."
    if moved * gap > 0:
        return f"You went the right way, but were {centimetres(gap)} short. Start sooner."
    if abs(moved) > abs(gap):
        return f"You slid {centimetres(gap)} too far. Let go sooner."
    return f"You went the wrong way, and ended {centimetres(gap)} from it. Wait to see the ball's path."


def why_no_kick(attempt: Attempt, rod: Rod) -> str:
    """Explains why the ball never left the rod at a kick's speed."""
    ball = attempt.ball
    if ball.x < rod.x - rod.reach:
        return f"The ball got away behind your {rod.role.label}. Stop it first, then kick."
    swung = [moment for moment in attempt.moments if moment.feet_up(rod)]
    if swung and abs(gap := swung[0].beside(rod)) > rod.side_reach:
        return f"You kicked with the ball {centimetres(gap)} beside the figure. Line up, or stop the ball first."
    if ball.x > rod.x + rod.reach:
        return "The ball only rolled out of reach. Stop it first, then kick."
    if ball.speed < RESTING:
        return "The ball was still at your feet. Choose a gap and kick sooner."
    return "The ball was still rolling along the rod. Slide a figure to it and stop it."


def _blocker(attempt: Attempt, rods: list[Rod]) -> tuple[Rod, float] | None:
    """Returns the first of these rods that had a foot in the ball's way, and how far from its middle."""
    for rod in rods:
        arrival = attempt.arrival(rod)
        if arrival and not arrival.feet_up(rod) and abs(gap := arrival.beside(rod)) < rod.side_reach + 0.003:
            return rod, gap
    return None


def _rivals_between(attempt: Attempt, start: float, end: float) -> list[Rod]:
    return [rod for rod in attempt.table.rods if rod.index in RIVAL_INDICES and start < rod.x < end]


def why_no_goal(attempt: Attempt) -> str:
    table, attack = attempt.table, attempt.table.own_rods[-1]
    shot = attempt.kick(attack)
    if shot is None:
        return why_no_kick(attempt, attack)
    wide = abs(shot.y_at(table.length) - table.middle) - (table.goal_width / 2 - table.ball_radius)
    if wide > 0:
        return f"The shot was {centimetres(wide)} wide. Stop the ball, and aim until the marker ends in the goal."
    if blocked := _blocker(attempt, _rivals_between(attempt, attack.x, table.length)):
        role = blocked[0].role.label
        if shot.speed < _SOFT:
            return f"Their {role} had time to block such a soft shot. Wind the kick up for longer."
        return f"It was on target, but their {role} was in the way. Move the ball along the rod, or aim beside them."
    return "The shot was on target, but didn't go in. Aim further from the post."


def why_no_pass(attempt: Attempt) -> str:
    *_, midfield, attack = attempt.table.own_rods
    if attempt.kick(midfield) is None:
        return why_no_kick(attempt, midfield)
    if _blocker(attempt, _rivals_between(attempt, midfield.x, attack.x)):
        return "Their midfield cut the pass out. Stop the ball, and aim between two of their figures."
    arrival = attempt.arrival(attack)
    if arrival is None:
        return "The pass never reached your attack. Aim it straighter."
    if abs(gap := arrival.beside(attack)) > attack.side_reach:
        return f"It passed {centimetres(gap)} from your attacker. Slide to meet the ball, and stop it."
    return "It reached your attack and got away. Pass softly, and stop it as it comes."
