"""The twin's judgement in words."""

from fuzbai_app.analysis.chances.results import Cover, Lane, ShotOptions
from fuzbai_app.core.table.rod import ROD_LABELS, ROD_TEAMS
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import MatchLog

UNSEEN_SHOTS = "Expected goals leave out the shots that were not seen."
_STRAIGHT = 0.05  # sideways for each metre forward
IN_PLACE = 0.01  # m from where a rod should have stood


def assumptions(log: MatchLog) -> str:
    """Says what the twin has to assume for this log. The text is empty if it assumes nothing."""
    if not log.frames.has_slides:
        return (
            "The log has no rods, so expected goals assume upright defenders, "
            "with a near rod roughly facing the ball, and the others about its line to the middle of the goal."
        )
    if not log.frames.has_rods:
        return "The log has no rod angles, so expected goals assume upright defenders, and the shooter's rods lifted."
    if log.video is not None:
        return "Expected goals assume that rods were at rest at each kick, and that defenders not seen stood upright."
    return ""


def lane_in_words(lane: Lane, team: Team) -> str:
    """Left and right are the shooter's, facing the goal."""
    (x, y), (next_x, next_y) = lane.path[:2]
    side = "right" if (next_y - y) * team.forward > 0 else "left"
    if lane.bank:
        return f"a bank shot off the {side} wall"
    return "a straight shot" if abs(next_y - y) < _STRAIGHT * abs(next_x - x) else f"a shot angled to the {side}"


def options_in_words(options: ShotOptions) -> str:
    rod, best = ROD_LABELS[options.rod], options.best
    if best is None:
        return f"The {rod} had no open lane."
    lanes = "one open lane:" if len(options.lanes) == 1 else f"{len(options.lanes)} open lanes. The best was"
    return f"The {rod} had {lanes} {lane_in_words(best, options.team)}, with a chance of {best.chance:.0%}."


def cover_in_words(cover: Cover) -> str:
    rod = ROD_LABELS[cover.rod]
    if cover.distance < IN_PLACE:
        return f"The {rod} was on the ball's line, and had to stay there with its feet down."
    side = "right" if (cover.position - cover.stood) * ROD_TEAMS[cover.rod].forward > 0 else "left"
    place = f"The {rod} should have stood {cover.distance * 1000:.0f} mm to its {side}"
    times = f"{'a person' if cover.person else 'its motor'} needs {cover.needed:.2f} s"
    if cover.in_time:
        return f"{place}, and had the time: {times}, and the ball took {cover.available:.2f} s."
    return f"{place} before the kick: {times}, and the ball took only {cover.available:.2f} s."
