"""What is measured of each rod, and how it is put in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fuzbai_app.analysis.advice.duels import Duels
from fuzbai_app.analysis.advice.following import STRETCH, stretches
from fuzbai_app.analysis.advice.results import PracticeKind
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
    told: str  # follows the rod's name
    praised: str  # likewise, where it is a strength
    advice: str
    practice: PracticeKind
    worse: int = 1  # the sign of a change for the worse
    floor: float = 0.0  # added to a mean before its logarithm is taken

    @property
    def is_share(self) -> bool:
        return self.unit == "%"


MEASURES = (
    Measure(
        "through", "Balls let through", "%", "let through {count} of the {out_of} balls that came at it ({value})",
        "stopped {count} of the {out_of} balls that came at it ({rest})",
        "Keep its feet down, and a figure on the ball's line.", _CONCEDED,
    ),
    Measure(
        "line", "Distance from the ball's line", "mm", "stood {value} from the line of {out_of} oncoming balls",
        "stood only {value} from the line of {out_of} oncoming balls",
        "Follow the ball before it is kicked.", _CONCEDED, floor=0.005,
    ),
    Measure(
        "reaction", "Reaction time", "ms", "took {value} to set off after {out_of} kicks at it",
        "set off {value} after {out_of} kicks at it",
        "Watch the rival's foot, and start with it.", _CONCEDED, floor=0.03,
    ),
    Measure(
        "slide", "Sliding speed", "m/s", "slid at {value} to meet {out_of} balls",
        "slid at a quick {value} to meet {out_of} balls",
        "Slide to the ball in one quick move.", _CONCEDED, worse=-1, floor=0.05,
    ),
    Measure(
        "lag", "Lag behind the ball", "ms", "followed the ball {value} late over {out_of} stretches of play",
        "followed the ball only {value} late over {out_of} stretches of play",
        "Move with the ball, to where it is going.", _CONCEDED, floor=0.1,
    ),
    Measure(
        "lean", "Lean to one side", "mm", "kept {value} to one side of the ball over {out_of} stretches of play",
        "kept within {value} of the ball's line over {out_of} stretches of play",
        "Stand square behind the ball, and cover both sides.", _CONCEDED, floor=0.01,
    ),
    Measure(
        "pace", "Top sliding speed", "m/s", "slid at no more than {value} over {out_of} stretches of play",
        "slid at up to {value} over {out_of} stretches of play",
        "Keep it moving with the ball, in quick slides.", _CONCEDED, worse=-1, floor=0.05,
    ),
    Measure(
        "wander", "Sliding without cause", "m/s",
        "wandered at {value} while the ball lay still, over {out_of} stretches of play",
        "moved at only {value} while the ball lay still, over {out_of} stretches of play",
        "Take up a place behind the ball, and hold it.", _CONCEDED, floor=0.02,
    ),
    Measure(
        "tilt", "Tilt of its feet", "°", "waited with its feet {value} off upright over {out_of} stretches of play",
        "kept its feet within {value} of upright over {out_of} stretches of play",
        "Keep its feet down while the ball is in front.", _CONCEDED, floor=0.15,
    ),
    Measure(
        "beside", "Distance from its own ball", "mm", "stood {value} to the side of the {out_of} balls that it had",
        "kept a figure within {value} of the {out_of} balls that it had",
        "Bring a figure behind the ball first.", _WASTED, floor=0.005,
    ),
    Measure(
        "unplayed", "Balls left unplayed", "%", "left {count} of the {out_of} balls that it had unplayed ({value})",
        "played {count} of the {out_of} balls that it had ({rest})",
        "Stop the ball, and kick it before it rolls away.", _WASTED,
    ),
    Measure(
        "stalled", "Balls not got past the next rod", "%",
        "failed to get {count} of its {out_of} balls past the next rod ({value})",
        "got {count} of its {out_of} balls past the next rod ({rest})",
        "Look for a gap between their figures before kicking.", _WASTED,
    ),
    Measure(
        "power", "Kick speed", "m/s", "sent its {out_of} kicks off at {value}",
        "sent its {out_of} kicks off at a hard {value}",
        "Wind up further, and swing through the ball.", _WASTED, worse=-1, floor=0.2,
    ),
    Measure(
        "dwell", "Time on the ball", "s", "took {value} over each of the {out_of} balls that it had",
        "needed only {value} for each of the {out_of} balls that it had",
        "Play sooner, before they have lined up.", _WASTED, floor=0.1,
    ),
    Measure(
        "astray", "Kicks off target", "%", "sent {count} of its {out_of} kicks off target ({value})",
        "sent {count} of its {out_of} kicks on target ({rest})",
        "Aim between the posts.", _WASTED,
    ),
    Measure(
        "missed", "Shots that didn't score", "%", "failed to score with {count} of its {out_of} shots ({value})",
        "scored with {count} of its {out_of} shots ({rest})",
        "Wait for an open lane, or move the ball to one.", _WASTED,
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


def _occasions(analysis: Analysis, duels: Duels, rod: Rod) -> Iterator[tuple[str, float, float]]:
    table, spells = analysis.log.table, list(duels.spells(rod))
    softest = _FULL_KICK * np.quantile([spell.kick.speed for spell in spells if spell.kick] or [0.0], 0.9)
    arrivals = list(duels.arrivals(rod))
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
    for spell in spells:
        yield "beside", spell.time, spell.gap
        yield "unplayed", spell.time, spell.kick is None
        yield "stalled", spell.time, not spell.advanced
        yield "dwell", spell.time, spell.seconds
        if kick := spell.kick:
            if kick.speed >= softest:
                yield "power", kick.time, kick.speed
            if rod.role is Role.ATTACK:
                heading = kick.y + kick.after[1] * (table.goal_line(rod.team) - kick.x) / kick.after[0]
                yield "astray", kick.time, not table.between_posts(heading)
    if analysis.log.events is None:
        return
    for shot in analysis.shots:
        if shot.rod == rod.index:
            yield "missed", shot.time, shot.outcome is not Outcome.GOAL
    # A rebound into the goal is a ball let through.
    own = {goal.kick for goal in analysis.goals if goal.own and goal.kick and goal.kick.struck}
    for touch in analysis.touches:
        if touch.rod == rod.index:
            yield "own", touch.time, touch in own


def take_samples(analysis: Analysis) -> list[list[Samples]]:
    """For each team, the samples of each of `CELLS`."""
    found: dict[tuple[int, str], Samples] = {}
    if analysis.attributed:
        duels = Duels(analysis)
        for rod in analysis.log.table.rods:
            for key, time, value in _occasions(analysis, duels, rod):
                if math.isfinite(value):
                    found.setdefault((rod.index, key), []).append((round(time, 3), round(float(value), 4)))
    return [[found.get((TEAM_INDICES[team][role - 1], measure.key), []) for role, measure in CELLS] for team in Team]


def tally(samples: list[Samples]) -> Floats:
    """Each cell's count, total and sum of squares. Tallies of several games add up."""
    return np.array([(len(cell), sum(v for _, v in cell), sum(v * v for _, v in cell)) for cell in samples], float)


def means(tallies: Floats) -> Floats:
    return np.asarray(tallies[..., TOTAL] / np.maximum(tallies[..., COUNT], 1))


def levelled(tallies: Floats) -> tuple[Floats, Floats]:
    """Each cell's mean on a scale where its error doesn't depend on its size, and that error's variance."""
    count, mean = np.maximum(tallies[..., COUNT], 1e-6), means(tallies)
    share = np.arcsin(np.sqrt(((tallies[..., TOTAL] + 3 / 8) / (count + 3 / 4)).clip(0, 1)))
    size = np.maximum(mean + _FLOORS, 1e-9)
    spread = np.maximum((tallies[..., SQUARES] / count - mean**2) / size**2, _LEAST_SPREAD**2)
    return np.where(_SHARES, share, np.log(size)), _CLUSTERING * np.where(_SHARES, 0.25, spread) / count


def plain(levels: Floats) -> Floats:
    """From that scale back to the measure's own."""
    sizes = (np.exp(levels.clip(-20, 20)) - _FLOORS).clip(0)
    return np.asarray(np.where(_SHARES, np.sin(levels.clip(0, np.pi / 2)) ** 2, sizes))
