"""The numbers that foosball coaches keep. Each is a list of moments, and each moment belongs to one rod."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import pairwise
from typing import Any, NamedTuple

from fuzbai_app.analysis.match import WHOLE, Analysis, Range, within
from fuzbai_app.analysis.moves import is_pass_attempt, played_touches
from fuzbai_app.analysis.shots import Outcome, Shot
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS, TEAM_INDICES, Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.recording.players import Participant, participants

_ALONG_THE_WALL = 1.5  # ball diameters from a side wall, within which a pass goes by the rival's five-rod


class Count(StrEnum):
    PASSES_TRIED = auto()
    PASSES_COMPLETED = auto()
    WALL_PASSES_TRIED = auto()
    WALL_PASSES_COMPLETED = auto()
    LANE_PASSES_TRIED = auto()
    LANE_PASSES_COMPLETED = auto()
    POSSESSIONS = auto()
    SHOTS = auto()
    GOALS = auto()
    PULL_SIDE_SHOTS = auto()
    PULL_SIDE_GOALS = auto()
    MIDDLE_SHOTS = auto()
    MIDDLE_GOALS = auto()
    PUSH_SIDE_SHOTS = auto()
    PUSH_SIDE_GOALS = auto()
    CLEARS_TRIED = auto()
    CLEARS_COMPLETED = auto()
    BLOCKS = auto()
    STEALS = auto()

    @property
    def label(self) -> str:
        return self.value.replace("_side", "-side").replace("_", " ").capitalize()


class CoachingRow(NamedTuple):
    """It reads as `part` of `whole`, if it has a whole."""

    title: str
    role: Role | None  # None if every rod counts
    part: Count
    whole: Count | None = None

    @property
    def counts(self) -> tuple[Count, ...]:
        return (self.part, self.whole) if self.whole else (self.part,)


ROWS = (
    CoachingRow("Five-rod passes completed", Role.MIDFIELD, Count.PASSES_COMPLETED, Count.PASSES_TRIED),
    CoachingRow("Passes along the wall", Role.MIDFIELD, Count.WALL_PASSES_COMPLETED, Count.WALL_PASSES_TRIED),
    CoachingRow("Passes through the lane", Role.MIDFIELD, Count.LANE_PASSES_COMPLETED, Count.LANE_PASSES_TRIED),
    CoachingRow("Three-rod possessions with a shot", Role.ATTACK, Count.SHOTS, Count.POSSESSIONS),
    CoachingRow("Three-rod possessions with a goal", Role.ATTACK, Count.GOALS, Count.POSSESSIONS),
    CoachingRow("Pull-side shots that scored", Role.ATTACK, Count.PULL_SIDE_GOALS, Count.PULL_SIDE_SHOTS),
    CoachingRow("Middle shots that scored", Role.ATTACK, Count.MIDDLE_GOALS, Count.MIDDLE_SHOTS),
    CoachingRow("Push-side shots that scored", Role.ATTACK, Count.PUSH_SIDE_GOALS, Count.PUSH_SIDE_SHOTS),
    CoachingRow("Two-rod clears completed", Role.DEFENCE, Count.CLEARS_COMPLETED, Count.CLEARS_TRIED),
    CoachingRow("Blocks", None, Count.BLOCKS),
    CoachingRow("Steals", None, Count.STEALS),
)


@dataclass(frozen=True, slots=True, order=True)
class CountedMoment:
    time: float
    rod: int
    count: Count


class CoachingNumbers:
    """It is empty for a log whose touches can't be put down to rods."""

    def __init__(self, analysis: Analysis, span: Range = WHOLE) -> None:
        self.players = participants(analysis.log.header, analysis.log.swaps)
        finders = (_passes, _possessions, _clears, _blocks_and_steals) if analysis.attributed else ()
        self._moments = sorted(within([moment for find in finders for moment in find(analysis)], span))

    def moments(self, team: Team, count: Count, role: Role | None = None) -> list[CountedMoment]:
        rods = TEAM_INDICES[team] if role is None else (TEAM_INDICES[team][role - 1],)
        return [moment for moment in self._moments if moment.count is count and moment.rod in rods]

    def of(self, player: Participant) -> list[CountedMoment]:
        return [moment for moment in self._moments if player.holds(moment.rod, moment.time)]

    def counts(self, player: Participant) -> Counter[Count]:
        return Counter(moment.count for moment in self.of(player))

    def table(self) -> list[list[str]]:
        """Returns a header and the rows, with a column for each player."""
        titles = (f"{player_title(player.name)} ({player.team.label})" for player in self.players)
        return coaching_table(dict(zip(titles, map(self.counts, self.players), strict=True)))

    def as_json(self, team: Team) -> dict[str, dict[str, Any]]:
        rods: dict[str, dict[str, Any]] = {role.label: {} for role in Role}
        for role in Role:
            for count in (one for row in ROWS if row.role in (role, None) for one in row.counts[::-1]):
                times = [moment.time for moment in self.moments(team, count, role)]
                rods[role.label][count.value] = {"count": len(times), "moments": times}
        attack = rods[Role.ATTACK.label]
        had = attack[Count.POSSESSIONS]["count"]
        for count in (Count.SHOTS, Count.GOALS):
            attack[f"{count}_per_possession"] = attack[count]["count"] / had if had else None
        return rods


def coaching_table(players: Mapping[str, Mapping[Count, int]]) -> list[list[str]]:
    """Returns a header of the players' names, and a row for each number."""

    def cell(counts: Mapping[Count, int], row: CoachingRow) -> str:
        return " of ".join(str(counts.get(count, 0)) for count in row.counts)

    return [["", *players], *([row.title, *(cell(counts, row) for counts in players.values())] for row in ROWS)]


def _rod_of(table: Table, team: Team, role: Role) -> Rod:
    return table.rods[TEAM_INDICES[team][role - 1]]


def _passes(analysis: Analysis) -> Iterator[CountedMoment]:
    """A pass is a five-rod's stroke that sends the ball forward out of reach. It counts if its end was seen."""
    table, frames, shots = analysis.log.table, analysis.log.frames, {shot.touch: shot for shot in analysis.shots}
    for kick, stop in pairwise([*played_touches(analysis.touches), None]):
        if kick is None or kick.rod is None or ROD_ROLES[kick.rod] is not Role.MIDFIELD or not is_pass_attempt(kick):
            continue
        five = table.rods[kick.rod]
        three, rival = _rod_of(table, five.team, Role.ATTACK), _rod_of(table, five.team.opponent, Role.MIDFIELD)
        completed = stop is not None and (stop.rod, stop.rally) == (three.index, kick.rally)
        # A hard pass is fast enough to be taken for a shot, until the three-rod catches it.
        if kick in shots and not (completed and shots[kick].stopped_by == three.index):
            continue
        end = stop.time if stop else analysis.log.end
        way = (frames.ball_position[frames.span(kick.time, end), 0] - five.x) * five.team.forward
        has_left = (stop is not None and stop.rod != five.index) or (way > five.reach + table.ball_radius).any()
        if has_left and analysis.sight.shows(kick.time, end):
            y = kick.y + kick.after[1] * (rival.x - kick.x) / kick.after[0]
            lane = "wall" if min(y, table.width - y) < _ALONG_THE_WALL * table.ball_diameter else "lane"
            for result in ("tried", "completed") if completed else ("tried",):
                yield CountedMoment(kick.time, five.index, Count(f"passes_{result}"))
                yield CountedMoment(kick.time, five.index, Count(f"{lane}_passes_{result}"))


def _possessions(analysis: Analysis) -> Iterator[CountedMoment]:
    """A possession ends with a shot, another rod's play or the rally. One whose end was not seen doesn't count."""
    shots = {shot.touch: shot for shot in analysis.shots}
    kept = {*played_touches(analysis.touches), *shots}
    played = [touch for touch in analysis.touches if touch in kept]
    first: Touch | None = None
    for touch, following in pairwise([*played, None]):
        if touch is None or touch.rod is None or ROD_ROLES[touch.rod] is not Role.ATTACK:
            continue
        first, shot = first or touch, shots.get(touch)
        seen = analysis.sight.shows(touch.time, following.time if following else analysis.log.end)
        if seen and not shot and following and (following.rod, following.rally) == (touch.rod, touch.rally):
            continue
        if shot or seen:
            yield CountedMoment(first.time, touch.rod, Count.POSSESSIONS)
        if shot:
            yield from (CountedMoment(shot.time, shot.rod, count) for count in _shot_counts(analysis.log.table, shot))
        first = None


def _shot_counts(table: Table, shot: Shot) -> Iterator[Count]:
    """A player stands to the right of the way that they attack, and pulls the rods toward that side."""
    right, third = (shot.crossing - table.middle) * shot.team.forward, table.goal_width / 3
    side = "middle" if abs(right) <= third / 2 else "pull_side" if right > 0 else "push_side"
    for result in ("shots", "goals") if shot.outcome is Outcome.GOAL else ("shots",):
        yield Count(result)
        if shot.outcome is not Outcome.UNSEEN:
            yield Count(f"{side}_{result}")


def _clears(analysis: Analysis) -> Iterator[CountedMoment]:
    table, frames = analysis.log.table, analysis.log.frames
    for team in Team:
        two, rival = _rod_of(table, team, Role.DEFENCE).index, _rod_of(table, team.opponent, Role.ATTACK)
        tried = {
            shot.time: shot.stopped_by not in (two, rival.index)
            for shot in analysis.shots
            if shot.rod == two and shot.outcome is not Outcome.UNSEEN
        }
        for move in analysis.moves:
            if move.start.rod == two and is_pass_attempt(move.start):
                x = frames.ball_position[frames.span(move.time, move.end.time), 0]
                tried[move.time] = bool(((x - rival.x) * team.forward > rival.reach).any())
        for time, completed in tried.items():
            yield CountedMoment(time, two, Count.CLEARS_TRIED)
            if completed:
                yield CountedMoment(time, two, Count.CLEARS_COMPLETED)


def _blocks_and_steals(analysis: Analysis) -> Iterator[CountedMoment]:
    for shot in analysis.shots:
        if shot.stopped_by is not None and ROD_TEAMS[shot.stopped_by] is not shot.team:
            yield CountedMoment(shot.time, shot.stopped_by, Count.BLOCKS)
    for move in analysis.moves:
        lost, won = move.start.rod, move.end.rod
        if not move.is_pass and lost is not None and won is not None and abs(won - lost) == 1:
            yield CountedMoment(move.end.time, won, Count.STEALS)
