"""What is measured of each rod, and how it is put in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fuzbai_app.analysis.advice.following import STRETCH, stretches
from fuzbai_app.analysis.advice.results import PracticeKind
from fuzbai_app.analysis.advice.rod_events import RodEvents
from fuzbai_app.analysis.match import Analysis, within
from fuzbai_app.analysis.shots import Outcome
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import TEAM_INDICES, Rod
from fuzbai_app.core.table.teams import Role, Team

Samples = list[tuple[float, float]]  # the time and the value of each occasion
_CONCEDED, _WASTED = PracticeKind.CONCEDED, PracticeKind.WASTED


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    unit: str  # `%` if each occasion is a yes or a no
    weakness: str  # a sentence that follows the rod's name
    strength: str
    advice: str
    practice: PracticeKind
    worse: int = 1  # the sign of a change for the worse
    floor: float = 0.0  # added to a mean before its logarithm is taken
    every_time: str = ""  # in place of `weakness`, if it happened on every occasion

    @property
    def is_share(self) -> bool:
        return self.unit == "%"


MEASURES = (
    Measure(
        "through", "Balls let through", "%", "let through {count} of the {out_of} balls that came at it ({value})",
        "stopped {count} of the {out_of} balls that came at it ({rest})",
        "Keep its feet down, and a figure on the ball's line.", _CONCEDED,
        every_time="stopped nothing: the ball came at it {out_of} times and always got through",
    ),
    Measure(
        "line", "Distance from the ball's line", "mm",
        "was out of line: over {out_of} incoming balls, its nearest figure stood {value} from the ball's path",
        "was well placed: over {out_of} incoming balls, its nearest figure stood only {value} from the ball's path",
        "Follow the ball before it is kicked.", _CONCEDED, floor=0.005,
    ),
    Measure(
        "reaction", "Reaction time", "ms", "reacted late: over {out_of} kicks at it, it took {value} to start moving",
        "reacted quickly: over {out_of} kicks at it, it took only {value} to start moving",
        "Watch the opponent's foot, and start to move when it does.", _CONCEDED, floor=0.03,
    ),
    Measure(
        "slide", "Sliding speed", "m/s", "was slow to block: it slid toward {out_of} incoming balls at {value}",
        "was quick to block: it slid toward {out_of} incoming balls at {value}",
        "Slide to the ball in one quick move.", _CONCEDED, worse=-1, floor=0.05,
    ),
    Measure(
        "lag", "Lag behind the ball", "ms", "followed the ball late: in {out_of} periods of play it was {value} behind",
        "followed the ball closely: in {out_of} periods of play it was only {value} behind",
        "Move with the ball, to where it is going.", _CONCEDED, floor=0.1,
    ),
    Measure(
        "lean", "Lean to one side", "mm",
        "left one side open: in {out_of} periods of play it stood {value} to one side of the ball",
        "covered both sides: in {out_of} periods of play it stayed within {value} of the ball's line",
        "Stand square behind the ball, and cover both sides.", _CONCEDED, floor=0.01,
    ),
    Measure(
        "pace", "Top sliding speed", "m/s", "moved slowly: in {out_of} periods of play its top speed was {value}",
        "moved quickly: in {out_of} periods of play its top speed was {value}",
        "Keep it moving with the ball, in quick slides.", _CONCEDED, worse=-1, floor=0.05,
    ),
    Measure(
        "wander", "Sliding without cause", "m/s",
        "kept moving while the ball lay still: in {out_of} periods of play it slid at {value}",
        "held its place while the ball lay still: in {out_of} periods of play it slid at only {value}",
        "Take up a place behind the ball, and hold it.", _CONCEDED, floor=0.02,
    ),
    Measure(
        "tilt", "Tilt of its feet", "°",
        "waited with its feet raised: in {out_of} periods of play its figures were tilted by {value}",
        "kept its feet down: in {out_of} periods of play its figures were tilted by only {value}",
        "Keep its feet down while the ball is in front.", _CONCEDED, floor=0.15,
    ),
    Measure(
        "beside", "Distance from its own ball", "mm",
        "didn't get behind the ball: it had the ball {out_of} times, with its nearest figure {value} to the side",
        "got behind the ball: it had the ball {out_of} times, with a figure within {value} of it",
        "Bring a figure behind the ball first.", _WASTED, floor=0.005,
    ),
    Measure(
        "unplayed", "Balls not kicked", "%",
        "often didn't kick: the ball reached it {out_of} times and rolled away {count} times ({value})",
        "kicked {count} of the {out_of} balls that reached it ({rest})",
        "Stop the ball, and kick it before it rolls away.", _WASTED,
        every_time="never kicked: the ball reached it {out_of} times and rolled away",
    ),
    Measure(
        "stalled", "Balls that didn't pass the next rod", "%",
        "had the ball {out_of} times, and {count} times ({value}) the ball didn't get past the next rod",
        "had the ball {out_of} times, and got it past the next rod {count} times ({rest})",
        "Look for a gap between their figures before kicking.", _WASTED,
        every_time="had the ball {out_of} times, and never got it past the next rod",
    ),
    Measure(
        "power", "Kick speed", "m/s", "kicked softly: its {out_of} kicks averaged {value}",
        "kicked hard: its {out_of} kicks averaged {value}",
        "Wind up further, and swing through the ball.", _WASTED, worse=-1, floor=0.2,
    ),
    Measure(
        "dwell", "Time on the ball", "s", "played slowly: it had the ball {out_of} times, for {value} on average",
        "played quickly: it had the ball {out_of} times, for only {value} on average",
        "Play sooner, before the defenders have lined up.", _WASTED, floor=0.1,
    ),
    Measure(
        "astray", "Kicks off target", "%", "aimed {count} of its {out_of} kicks wide of the goal ({value})",
        "aimed {count} of its {out_of} kicks between the posts ({rest})",
        "Aim between the posts.", _WASTED,
    ),
    Measure(
        "missed", "Shots that didn't score", "%", "failed to score with {count} of its {out_of} shots ({value})",
        "scored with {count} of its {out_of} shots ({rest})",
        "Wait for an open lane, or move the ball to one.", _WASTED,
        every_time="never scored: none of its {out_of} shots went in",
    ),
    Measure(
        "own", "Own goals", "%", "put the ball into its own goal with {count} of its {out_of} touches ({value})",
        "kept {count} of its {out_of} touches out of its own goal ({rest})",
        "Lift its feet over a ball that is behind it.", _WASTED,
    ),
)  # fmt: skip
CELLS = tuple((role, measure) for role in Role for measure in MEASURES)
COUNT, TOTAL, SQUARES = range(3)
_SHARES = np.array([measure.is_share for _, measure in CELLS])
_FLOORS = np.array([measure.floor for _, measure in CELLS])
WORSE = np.array([measure.worse for _, measure in CELLS])
_FULL_KICK = 0.5  # of a rod's hard kicks in that game; a softer one may be meant as a pass
_CLUSTERING = 1.3  # occasions in one rally are alike, which widens the error
_LEAST_SPREAD = 0.3  # of a mean; a few occasions may agree by chance


def _occasions(analysis: Analysis, rod_events: RodEvents, rod: Rod) -> Iterator[tuple[str, float, float]]:
    table, possessions = analysis.log.table, list(rod_events.possessions(rod))
    softest = _FULL_KICK * np.quantile(
        [possession.kick.speed for possession in possessions if possession.kick] or [0.0], 0.9
    )
    arrivals = list(rod_events.arrivals(rod))
    for stretch in stretches(analysis, rod):
        # A stretch is shown by a ball that got through in it, if one did.
        came = within(arrivals, (stretch.start, stretch.start + STRETCH))
        time = max(came, key=lambda one: one.through).time if came else max(stretch.start, analysis.log.start)
        yield "lag", time, stretch.lag
        yield "lean", time, stretch.lean
        yield "pace", time, stretch.pace
        yield "wander", time, stretch.wander
        yield "tilt", time, stretch.tilt
    for arrival in arrivals:
        yield "through", arrival.time, arrival.through
        yield "line", arrival.time, arrival.gap
        yield "reaction", arrival.time, arrival.reaction
        yield "slide", arrival.time, arrival.slide
    for possession in possessions:
        yield "beside", possession.time, possession.gap
        yield "unplayed", possession.time, possession.kick is None
        yield "stalled", possession.time, not possession.advanced
        yield "dwell", possession.time, possession.seconds
        if kick := possession.kick:
            if kick.measured and kick.speed >= softest:
                yield "power", kick.time, kick.speed
            if kick.measured and rod.role is Role.ATTACK:
                heading = kick.y + kick.after[1] * (table.goal_line(rod.team) - kick.x) / kick.after[0]
                yield "astray", kick.time, not table.between_posts(heading)
    if analysis.log.events is None:
        return
    for shot in analysis.shots:
        if shot.rod == rod.index and shot.outcome is not Outcome.UNSEEN:
            yield "missed", shot.time, shot.outcome is not Outcome.GOAL
    # A rebound into the goal is a ball let through.
    own = {goal.kick for goal in analysis.goals if goal.own and goal.kick and goal.kick.struck}
    for touch in analysis.touches:
        if touch.rod == rod.index:
            yield "own", touch.time, touch in own


def take_samples(analysis: Analysis) -> list[list[Samples]]:
    """Returns each team's samples for each of `CELLS`."""
    found: dict[tuple[int, str], Samples] = {}
    if analysis.attributed:
        rod_events = RodEvents(analysis)
        for rod in analysis.log.table.rods:
            for key, time, value in _occasions(analysis, rod_events, rod):
                if math.isfinite(value):
                    found.setdefault((rod.index, key), []).append((round(time, 3), round(float(value), 4)))
    return [[found.get((TEAM_INDICES[team][role - 1], measure.key), []) for role, measure in CELLS] for team in Team]


def tally(samples: list[Samples]) -> Floats:
    """Returns each cell's count, total and sum of squares. Tallies of several games add up."""
    return np.array([(len(cell), sum(v for _, v in cell), sum(v * v for _, v in cell)) for cell in samples], float)


def means(tallies: Floats) -> Floats:
    return np.asarray(tallies[..., TOTAL] / np.maximum(tallies[..., COUNT], 1))


def stabilised(tallies: Floats) -> tuple[Floats, Floats]:
    """Returns each mean and its variance, after Anscombe's arcsine transform (1948) or, for a size, a logarithm."""
    count, mean = np.maximum(tallies[..., COUNT], 1e-6), means(tallies)
    share = np.arcsin(np.sqrt(((tallies[..., TOTAL] + 3 / 8) / (count + 3 / 4)).clip(0, 1)))
    size = np.maximum(mean + _FLOORS, 1e-9)
    spread = np.maximum((tallies[..., SQUARES] / count - mean**2) / size**2, _LEAST_SPREAD**2)
    return np.where(_SHARES, share, np.log(size)), _CLUSTERING * np.where(_SHARES, 0.25, spread) / count


def unstabilised(levels: Floats) -> Floats:
    """Undoes the transform of `stabilised`."""
    sizes = (np.exp(levels.clip(-20, 20)) - _FLOORS).clip(0)
    return np.asarray(np.where(_SHARES, np.sin(levels.clip(0, np.pi / 2)) ** 2, sizes))
