"""The levels. docs/reference/opponents.md lists them, and benchmarks/levels.py measures their steps."""

from dataclasses import dataclass, replace

from fuzbai_app.core.table.level_names import LEVEL_NAMES
from fuzbai_app.core.tactics.on_sight import LEVELS, Level
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.core.tactics.weakness import Weakness


@dataclass(frozen=True)
class Repertoire:
    """A learned agent that comes with the app, and the skills that its networks may choose from."""

    agent: str  # its file's name in resources/agents
    pushes: bool = True  # moving the ball along the rod
    passes: bool = True


@dataclass(frozen=True)
class Rung:
    key: str
    style: str
    rating: float  # on Elo's scale, from games between neighbours
    play: Level | Style | Repertoire  # shooting on sight, pro's way, or a learned agent's
    weakness: Weakness | None = None

    @property
    def name(self) -> str:
        return LEVEL_NAMES[self.key]


_SOFT = replace(LEVELS["rookie"], reaction=0, hesitation=25, slide_speed=1.0, power=0.25)
_QUICK = replace(LEVELS["blitz"], aims=0.0, scatter=0.1)
_CAREFUL = replace(Style(), nudge_below=0.0, passing=0.0, patience=120)
_PASSING = replace(Style(), passing=0.7)

LADDER = (
    Rung(
        "level1",
        "Slow to react, and kicks softly, straight ahead.",
        600,
        _SOFT,
        Weakness(20, 0.4, 1.0, 0.006),
    ),
    Rung(
        "level2",
        "Takes its time over the ball, and often misjudges it.",
        800,
        _CAREFUL,
        Weakness(15, 0.55, 0.35, 0.0045),
    ),
    Rung("level3", "Hits everything hard, without aiming.", 1000, _QUICK, Weakness(12, 0.63, 1.0, 0.0037)),
    Rung(
        "level4",
        "Traps the ball and waits for a gap, but shoots at half power.",
        1200,
        _CAREFUL,
        Weakness(8, 0.75, 0.5, 0.0025),
    ),
    Rung("level5", "Shoots at the goal on sight.", 1400, LEVELS["blitz"], Weakness(6, 0.82, 1.0, 0.0018)),
    Rung(
        "level6",
        "Likes to pass from its midfield to its attack.",
        1600,
        _PASSING,
        Weakness(4, 0.85, 1.0, 0.0015),
    ),
    Rung(
        "level7",
        "Stops the ball, moves it sideways to make a gap, and shoots.",
        1800,
        Style(),
        Weakness(2, 0.91, 1.0, 0.0009),
    ),
    Rung(
        "level8",
        "Shoots from anywhere, through narrow lanes, and never passes.",
        2000,
        Repertoire("veteran", pushes=False, passes=False),
        Weakness(6, 0.8, 1.0, 0.002),
    ),
    Rung(
        "level9",
        "The Veteran's game, but it never moves the ball along a rod.",
        2200,
        Repertoire("veteran", pushes=False),
        Weakness(2, 0.93, 1.0, 0.0007),
    ),
    Rung("level10", "Learned by playing itself and the others, and holds nothing back.", 2400, Repertoire("veteran")),
    Rung("level11", "Trained against rivals that hunted for its weaknesses.", 2700, Repertoire("champion")),
)
RUNGS = {rung.key: rung for rung in LADDER}
RATINGS = {rung.key: rung.rating for rung in LADDER} | {
    "idle": 0.0,
    "rookie": 530.0,
    "club": 1200.0,
    "blitz": 1600.0,
    "pro": 2000.0,
    "champion": LADDER[-1].rating,
}
