"""The moments of a game that the frames leave open, for the user to check."""

from dataclasses import dataclass

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Outcome

_LONG_GAP = 0.5  # s, in which a shot fits


@dataclass(frozen=True, slots=True, order=True)
class UncertainMoment:
    time: float
    reason: str


def uncertain_moments(analysis: Analysis) -> list[UncertainMoment]:
    log, called = analysis.log, {goal.time for goal in analysis.goals}
    found = [
        UncertainMoment(goal.time, f"The shot of this goal for {goal.team.label} was not seen.")
        for goal in analysis.goals
        if not goal.seen
    ]
    for gap in analysis.sight.gaps:
        if gap.end == log.end and gap.end not in called and gap.seconds >= _LONG_GAP / 2:
            found.append(UncertainMoment(gap.start, "The ball was not seen again. Was there a goal?"))
        elif gap.seconds >= _LONG_GAP:
            found.append(UncertainMoment(gap.start, f"The ball was not seen for {gap.seconds:.1f} s."))
    for shot in analysis.shots:
        if shot.outcome is Outcome.UNSEEN:
            found.append(UncertainMoment(shot.time, f"The end of this shot by {shot.team.label} was not seen."))
    return sorted(found)
