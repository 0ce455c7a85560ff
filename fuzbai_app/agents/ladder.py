"""The ten levels. docs/playing.md lists them, and benchmarks/levels.py sets and checks their steps."""

from dataclasses import dataclass, replace

from fuzbai_app.agents.levels import LEVELS, Level
from fuzbai_app.agents.pro.style import Style
from fuzbai_app.agents.weakness import Weakness


@dataclass(frozen=True)
class Repertoire:
    """The skills that the champion's networks may choose from."""

    pushes: bool = True  # moving the ball along the rod
    passes: bool = True


@dataclass(frozen=True)
class Rung:
    key: str
    name: str
    style: str
    rating: float  # on Elo's scale, from games between neighbours
    play: Level | Style | Repertoire  # shooting on sight, pro's way, or the champion's
    weakness: Weakness | None = None


_SOFT = replace(LEVELS["rookie"], reaction=0, hesitation=25, slide_speed=1.0, power=0.25)
_QUICK = replace(LEVELS["blitz"], aims=0.0, scatter=0.1)
_CAREFUL = replace(Style(), nudge_below=0.0, passing=0.0, patience=120)
_PASSING = replace(Style(), passing=0.7)

LADDER = (
    Rung(
        "level1",
        "Beginner",
        "Slow to react, and kicks softly, straight ahead.",
        600,
        _SOFT,
        Weakness(20, 0.4, 1.0, 0.006),
    ),
    Rung(
        "level2",
        "Tinkerer",
        "Takes its time over the ball, and often misjudges it.",
        780,
        _CAREFUL,
        Weakness(18, 0.4, 0.35, 0.008),
    ),
    Rung("level3", "Slugger", "Hits everything hard, without aiming.", 960, _QUICK, Weakness(12, 0.55, 1.0, 0.006)),
    Rung(
        "level4",
        "Keeper of the ball",
        "Traps the ball and waits for a gap, but reacts late.",
        1140,
        _CAREFUL,
        Weakness(10, 0.6, 0.5, 0.004),
    ),
    Rung("level5", "Poacher", "Shoots at the goal on sight.", 1320, LEVELS["blitz"], Weakness(4, 0.85, 1.0, 0.002)),
    Rung(
        "level6",
        "Playmaker",
        "Likes to pass through the midfield to its attack.",
        1500,
        _PASSING,
        Weakness(4, 0.85, 1.0, 0.002),
    ),
    Rung(
        "level7",
        "Sniper",
        "Finds narrow lanes with the corner of its foot, and never passes.",
        1680,
        Repertoire(False, False),
        Weakness(5, 0.8, 1.0, 0.002),
    ),
    Rung("level8", "Professional", "Stops the ball, makes a gap and shoots through it.", 1860, Style()),
    Rung(
        "level9", "Contender", "The champion's game, a moment later.", 2040, Repertoire(), Weakness(2, 0.95, 1.0, 0.001)
    ),
    Rung(
        "level10",
        "Champion",
        "Learned by playing itself and the others. No weakness was given to it.",
        2220,
        Repertoire(),
    ),
)
RUNGS = {rung.key: rung for rung in LADDER}
RATINGS = {rung.key: rung.rating for rung in LADDER} | {
    "idle": 0.0,
    "rookie": 500.0,
    "club": 1000.0,
    "blitz": 1450.0,
    "pro": 1860.0,
    "champion": LADDER[-1].rating,
}
