"""What one side did in a game, as far as it was seen."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fuzbai_app.analysis.advice.rod_events import Possession, RodEvents
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.runs import true_runs
from fuzbai_app.analysis.shots import Goal, Outcome, Shot
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.teams import Team

Example = Goal | Shot | Possession
_SWING = 8.0  # rad/s at which a foot goes forward in a kick, at least
_UPRIGHT, _FOLLOWED_THROUGH = 0.3, 0.7  # rad by which a foot is in front of its rod


@dataclass(frozen=True)
class PlayRecord:
    team: Team
    goals: list[Goal]  # that counted for this side
    own_goals: list[Goal]  # that it put into its own goal
    shots: list[Shot]  # whose end was seen
    balls: list[Possession]
    kicks: int | None  # None unless the log has the rods' true angles, without which a soft kick goes unnoticed
    swings: int | None

    def ended(self, *outcomes: Outcome) -> list[Shot]:
        return [shot for shot in self.shots if shot.outcome in outcomes]

    @property
    def shot_goals(self) -> list[Goal]:
        return [goal for goal in self.goals if goal.kick and not goal.own]

    def balls_by_rod(self) -> dict[int, list[Possession]]:
        return {rod: [ball for ball in self.balls if ball.rod == rod] for rod in TEAM_INDICES[self.team]}


def play_records(analysis: Analysis) -> list[PlayRecord]:
    """Red's, and then blue's."""
    log, records = analysis.log, []
    rod_events = RodEvents(analysis) if analysis.attributed else None
    has_angles = analysis.attributed and log.frames.has_rods and log.video is None
    for team in Team:
        rods = TEAM_INDICES[team]
        balls = [ball for rod in rods for ball in rod_events.possessions(log.table.rods[rod])] if rod_events else []
        kicks, swings = _kicks_and_swings(analysis, team) if has_angles else (None, None)
        record = PlayRecord(
            team,
            [goal for goal in analysis.goals if goal.team is team],
            [goal for goal in analysis.goals if goal.own and goal.team is not team],
            [shot for shot in analysis.shots if shot.team is team and shot.outcome is not Outcome.UNSEEN],
            balls,
            kicks,
            swings,
        )
        records.append(record)
    return records


def _kicks_and_swings(analysis: Analysis, team: Team) -> tuple[int, int]:
    """A swing takes the feet from upright, or from behind it, to well in front."""
    log, swings, came_forward = analysis.log, 0, False
    for rod in TEAM_INDICES[team]:
        forward = wrap_angle(-team.forward * log.frames.rod_angle[:, rod])
        came_forward |= bool((forward > _UPRIGHT).any())
        turned = wrap_angle(np.diff(forward))
        fast = (turned > _SWING * np.diff(log.frames.time)) & (analysis.seconds[1:] > 0)
        for first, end in true_runs(fast):
            swings += bool(forward[first] < _UPRIGHT and forward[first] + turned[first:end].sum() > _FOLLOWED_THROUGH)
    # A person's rods lift and lower their feet by themselves, which may knock the ball but is no kick.
    if log.header.is_person(team) and not came_forward:
        return 0, 0
    return sum(touch.team is team and touch.struck for touch in analysis.touches), swings


def commonest(rods: Iterable[int | None]) -> tuple[int, int]:
    """The rod that comes up most, and how often. There must be one."""
    return Counter(rod for rod in rods if rod is not None).most_common(1)[0]
