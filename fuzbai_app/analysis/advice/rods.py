"""Each rod's statistics in attack and defence."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from fuzbai_app.analysis.advice.results import RodStatistics
from fuzbai_app.analysis.advice.rod_events import RodEvents
from fuzbai_app.analysis.chances.results import Chances, ShotChance
from fuzbai_app.analysis.match import WHOLE, Analysis, Range, within
from fuzbai_app.analysis.moves import is_pass_attempt
from fuzbai_app.analysis.shots import Outcome, Shot
from fuzbai_app.core.table.rod import ROD_ROLES, TEAM_INDICES
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.recording.players import Participant

_LEADS_TO = 6.0  # s within which a shot is put down to the pass or the loss before it


def _facing(shot: Shot) -> Iterator[tuple[str, int]]:
    """Yields the rival's rods that a shot came to. A goalkeeper doesn't face one that is going wide."""
    if shot.outcome is Outcome.UNSEEN:
        return
    forward = shot.team.forward
    for index in TEAM_INDICES[shot.team.opponent]:
        if index == shot.stopped_by:
            yield "blocked", index
        elif (index - shot.rod) * forward > 0:
            reached = shot.stopped_by is None or (shot.stopped_by - index) * forward > 0
            if reached and (shot.outcome is Outcome.GOAL or ROD_ROLES[index] is not Role.GOALKEEPER):
                yield "let_through", index


def shots_met(analysis: Analysis, span: Range) -> tuple[Counter[int], Counter[int]]:
    """Counts the shots that each rod faced, and those that it let through."""
    met = [meeting for shot in within(analysis.shots, span) for meeting in _facing(shot)]
    return Counter(index for _, index in met), Counter(index for name, index in met if name == "let_through")


def _counted(analysis: Analysis, span: Range) -> Iterator[tuple[str, int | None]]:
    for shot in within(analysis.shots, span):
        yield "shots", shot.rod
        if shot.outcome is Outcome.GOAL:
            yield "goals", shot.rod
        for name, index in _facing(shot):
            yield name, index
            yield "shots_faced", index
    for move in within(analysis.moves, span):
        if move.is_pass or is_pass_attempt(move.start):
            yield "passes_tried", move.start.rod
        if move.is_pass:
            yield "passes_completed", move.start.rod
        else:
            yield "lost", move.start.rod
            yield "won", move.end.rod
    for goal in within(analysis.goals, span):
        if goal.own and goal.kick:
            yield "own_goals", goal.kick.rod
        elif goal.kick is None:  # the user may have named the scorer
            yield "goals", goal.rod


def _credit(analysis: Analysis, shots: Iterable[ShotChance]) -> tuple[dict[int | None, float], dict[int | None, float]]:
    """A chance is made by the rod that passed for it, or else the shooter, and given by the rival who last had it."""
    made: dict[int | None, float] = defaultdict(float)
    given: dict[int | None, float] = defaultdict(float)
    passer = {move.end: move.start.rod for move in analysis.moves if move.is_pass}
    places = {touch.time: index for index, touch in enumerate(analysis.touches)}
    for shot in shots:
        maker, index = shot.rod, places[shot.time]
        rally, alone = analysis.touches[index].rally, True
        for touch in (analysis.touches[back] for back in range(index, -1, -1)):
            if touch.rally != rally or shot.time - touch.time > _LEADS_TO:
                break
            if touch.team is not shot.team:
                given[touch.rod] += shot.chance
                break
            alone = alone and touch.rod == shot.rod
            if alone and (source := passer.get(touch)) is not None:
                maker = source
        made[maker] += shot.chance
    return made, given


def rod_statistics(
    analysis: Analysis, team: Team, chances: Chances | None = None, span: Range = WHOLE
) -> tuple[RodStatistics, ...]:
    """The rods run from goalkeeper to attack. There are none if the log can't tell."""
    if not analysis.attributed:
        return ()
    counts, rod_events = Counter(_counted(analysis, span)), RodEvents(analysis)
    made, given = _credit(analysis, within(chances.shots, span) if chances else ())
    found = []
    for index in TEAM_INDICES[team]:
        arrivals = within(list(rod_events.arrivals(analysis.log.table.rods[index])), span)
        reactions = [arrival.reaction for arrival in arrivals if math.isfinite(arrival.reaction)]
        own: dict[str, Any] = {name: count for (name, rod), count in counts.items() if rod == index}
        if reactions:
            own.update(reactions=len(reactions), reaction=sum(reactions) / len(reactions))
        if chances:
            own.update(chances_made=made[index], chances_given=given[index])
        found.append(RodStatistics(ROD_ROLES[index], **own))
    return tuple(found)


def own_rods(analysis: Analysis, player: Participant, chances: Chances | None) -> tuple[RodStatistics, ...]:
    """Each rod counts for the time in which the player held it."""
    return added(
        [rod for rod in rod_statistics(analysis, player.team, chances, span) if rod.role in roles]
        for span, roles in player.stints()
    )


def added(games: Iterable[Sequence[RodStatistics]]) -> tuple[RodStatistics, ...]:
    """Sums each rod's statistics over several games, leaving out the games that can't tell."""
    totals, every = [], [rod for game in games for rod in game]
    for rods in filter(None, ([rod for rod in every if rod.role is role] for role in Role)):
        sums: dict[str, Any] = {}
        for name in (field.name for field in fields(RodStatistics) if field.name not in ("role", "reaction")):
            known = [value for rod in rods if (value := getattr(rod, name)) is not None]
            sums[name] = sum(known) if known else None
        if sums["reactions"]:
            sums["reaction"] = sum((rod.reaction or 0.0) * rod.reactions for rod in rods) / sums["reactions"]
        totals.append(RodStatistics(rods[0].role, **sums))
    return tuple(totals)
