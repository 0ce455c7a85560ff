"""What a side did badly, in a player's words, each with its evidence and the exercise that mends it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fuzbai_app.analysis.advice.results import PracticeKind
from fuzbai_app.analysis.advice.rod_events import Possession
from fuzbai_app.analysis.guide.play_record import Example, PlayRecord, commonest
from fuzbai_app.analysis.guide.voice import Voice, part_of, times
from fuzbai_app.analysis.shots import Outcome
from fuzbai_app.core.table.rod import ROD_ROLES, TEAM_INDICES
from fuzbai_app.core.table.teams import Role, Team

KICK_TIP = "Slide a figure behind the ball, and kick it before it rolls away."
PASS_TIP = "Stop the ball, and aim between two of the figures in front of it."
SHOT_TIP = "Stop the ball, move it until a gap to the goal opens, and then shoot."
BLOCK_TIP = "Keep a figure between the ball and the goal, with its feet down."
OWN_GOAL_TIP = "Stop the ball before kicking, and lift the feet over a ball that is behind them."
_FEWEST_BALLS = 4  # that a rod must have had, before anything is said of how it played them
_MOSTLY = 0.65  # the share of those balls from which something was the rule
_USUAL_CONVERSION = 0.15  # goals for each shot, about, between the built-in agents
_FEWEST_SWINGS = 30
_WILD = 0.25  # the share of swings that met the ball, below which a side kicked without looking


class Comparison(NamedTuple):
    title: str
    red: str
    blue: str


@dataclass(frozen=True)
class Exercise:
    title: str
    tip: str
    role: Role
    kind: PracticeKind

    @property
    def drill(self) -> str:
        """The name of the standard drill that comes closest."""
        if self.kind is PracticeKind.CONCEDED:
            return "goalkeeping"
        return "shooting" if self.role is Role.ATTACK else "passing"


@dataclass(frozen=True)
class GameReason:
    claim: str  # a clause that can follow "because"
    evidence: str  # a clause that can follow a colon
    numbers: Sequence[Comparison] = ()
    examples: Sequence[Example] = ()  # the clearest first
    exercise: Exercise | None = None  # for the side at fault
    at_fault: Team | None = None


def compared(title: str, team: Team, own: object, other: object) -> Comparison:
    red, blue = (own, other) if team is Team.RED else (other, own)
    return Comparison(title, str(red), str(blue))


def let_more_in(side: PlayRecord, rival: PlayRecord) -> bool:
    """Whether the side conceded more goals above the usual rate than it scored below that rate."""
    conceded, scored = (len(one.shot_goals) - _USUAL_CONVERSION * len(one.shots) for one in (rival, side))
    return conceded >= -scored


def _longest(balls: Sequence[Possession]) -> list[Possession]:
    return sorted(balls, key=lambda ball: -ball.seconds)


class Faults:
    """Each method returns None unless the side had that fault."""

    def __init__(self, side: PlayRecord, rival: PlayRecord, voice: Voice) -> None:
        self._side, self._rival, self._voice, self._team = side, rival, voice, side.team
        self._name, self._whose = voice.name(side.team), voice.whose(side.team)

    def _row(self, title: str, own: object, other: object) -> Comparison:
        return compared(title, self._team, own, other)

    def _rivals_balls(self, rod: int) -> list[Possession]:
        return [ball for ball in self._rival.balls if ROD_ROLES[ball.rod] is ROD_ROLES[rod]]

    def _kicking(self, rod: int) -> Exercise:
        return Exercise(f"Kicking with {self._voice.rod(rod)}", KICK_TIP, ROD_ROLES[rod], PracticeKind.WASTED)

    def never_kicked(self) -> GameReason | None:
        side = self._side
        if side.kicks != 0 or not side.balls:
            return None
        return GameReason(
            f"{self._name} never kicked the ball",
            f"it came within reach of {self._whose} figures {times(len(side.balls))}",
            [self._row("Kicks", 0, self._rival.kicks)],
            _longest(side.balls),
            self._kicking(commonest(ball.rod for ball in side.balls)[0]),
            self._team,
        )

    def kicked_the_air(self) -> GameReason | None:
        side, rival = self._side, self._rival
        swings, kicks = side.swings or 0, side.kicks or 0
        if swings < _FEWEST_SWINGS or not 0 < kicks < _WILD * swings or not side.balls:
            return None
        wasted = [ball for ball in side.balls if not ball.advanced] or side.balls
        rod, _ = commonest(ball.rod for ball in wasted)
        tip = "Kick only when the ball is at a figure's feet. A figure that swings can't block."
        return GameReason(
            f"most of {self._whose} kicks missed the ball",
            f"{self._name} swung {swings} times and hit it only {times(kicks)}",
            [self._row("Swings", swings, rival.swings), self._row("Hits on the ball", kicks, rival.kicks)],
            _longest(wasted),
            Exercise("Waiting for the ball before kicking", tip, ROD_ROLES[rod], PracticeKind.WASTED),
            self._team,
        )

    def _worst_rod(self, failed: Sequence[Possession]) -> tuple[int, list[Possession], int] | None:
        """Of the rods that mostly failed, the one that did so most often: its failures, and how many balls it had."""
        found = [
            (rod, [ball for ball in failed if ball.rod == rod], len(balls))
            for rod, balls in self._side.balls_by_rod().items()
        ]
        mostly = [(rod, lost, had) for rod, lost, had in found if had >= _FEWEST_BALLS and len(lost) >= _MOSTLY * had]
        return max(mostly, key=lambda one: len(one[1]), default=None)

    def left_unplayed(self) -> GameReason | None:
        worst = self._worst_rod([ball for ball in self._side.balls if ball.kick is None])
        if worst is None or self._side.kicks is None:
            return None
        rod, left, had = worst
        shot = any(shot.rod == rod and shot.touch.struck for shot in self._side.shots)
        never, theirs = len(left) == had and not shot, self._rivals_balls(rod)
        kicked = f"{had - len(left)} of {had}", f"{sum(ball.kick is not None for ball in theirs)} of {len(theirs)}"
        return GameReason(
            f"{self._voice.rod(rod)} {'never' if never else 'seldom'} kicked",
            f"the ball came within its reach {had} times" + ("" if never else f", and it left {len(left)} unplayed"),
            [self._row(f"Balls that the {ROD_ROLES[rod].label} kicked", *kicked)],
            _longest(left),
            self._kicking(rod),
            self._team,
        )

    def got_stuck(self) -> GameReason | None:
        """The attack is left out, since what becomes of its balls is told by its shots."""
        stuck = [ball for ball in self._side.balls if not ball.advanced and ROD_ROLES[ball.rod] is not Role.ATTACK]
        if (worst := self._worst_rod(stuck)) is None:
            return None
        rod, lost, had = worst
        name, role, theirs = self._voice.rod(rod), ROD_ROLES[rod], self._rivals_balls(rod)
        through = had - len(lost)
        passed = f"got it past the next rod only {times(through)}" if through else "never got it past the next rod"
        counts = f"{through} of {had}", f"{sum(ball.advanced for ball in theirs)} of {len(theirs)}"
        return GameReason(
            f"{name} couldn't get the ball forward",
            f"it had the ball {had} times and {passed}",
            [self._row(f"Balls that the {role.label} got forward", *counts)],
            sorted(_longest(lost), key=lambda ball: ball.kick is None),
            Exercise(f"Getting the ball forward from {name}", PASS_TIP, role, PracticeKind.WASTED),
            self._team,
        )

    def missed_shots(self) -> GameReason | None:
        side = self._side
        wide, stopped = side.ended(Outcome.WIDE), side.ended(Outcome.SAVED, Outcome.BLOCKED)
        if not (missed := max(stopped, wide, key=len)):
            return None
        shots = part_of(len(missed), len(side.shots), self._whose, "shot")
        if missed is wide:
            claim, evidence = f"{self._whose} aim was off", f"{shots} went wide"
        else:
            claim, evidence = f"{self._whose} shots didn't get through", f"{shots} hit a figure on the way"
        rod, _ = commonest(shot.rod for shot in missed)
        outcomes = (Outcome.WIDE,) if missed is wide else (Outcome.SAVED, Outcome.BLOCKED)
        title = "Shots that went wide" if missed is wide else "Shots that hit a figure"
        return GameReason(
            claim,
            evidence,
            [self._row(title, len(missed), len(self._rival.ended(*outcomes)))],
            sorted(missed, key=lambda shot: (shot.rod != rod, shot.outcome is Outcome.BLOCKED)),
            Exercise(f"Finding the gap with {self._voice.rod(rod)}", SHOT_TIP, ROD_ROLES[rod], PracticeKind.WASTED),
            self._team,
        )

    def let_shots_in(self) -> GameReason | None:
        rival = self._rival
        if not (goals := rival.shot_goals):
            return None
        rod, scored = commonest(goal.kick.rod for goal in goals if goal.kick)
        evidence = f"{part_of(len(goals), len(rival.shots), self._voice.whose(rival.team), 'shot')} went in"
        if 2 * scored > len(goals) > 1:
            evidence += f", {'all' if scored == len(goals) else scored} of them from {self._voice.rod(rod)}"
        keeper = self._voice.rod(TEAM_INDICES[self._team][Role.GOALKEEPER - 1])
        return GameReason(
            f"{self._name} let {'a shot' if len(goals) == 1 else 'too many shots'} in",
            evidence,
            [self._row("Shots that went in", len(self._side.shot_goals), len(goals))],
            sorted(goals, key=lambda goal: goal.kick is None or goal.kick.rod != rod),
            Exercise(f"Blocking shots with {keeper}", BLOCK_TIP, Role.GOALKEEPER, PracticeKind.CONCEDED),
            self._team,
        )

    def own_goals(self) -> GameReason | None:
        if not (goals := self._side.own_goals):
            return None
        rod, count = commonest(goal.kick.rod for goal in goals if goal.kick)
        name, theirs = self._voice.rod(rod), self._voice.whose(self._rival.team)
        culprit = name if count == len(goals) else f"{self._whose} own figures"
        return GameReason(
            f"{self._name} scored {'an own goal' if len(goals) == 1 else f'{len(goals)} own goals'}",
            f"{part_of(len(goals), len(self._rival.goals), theirs, 'goal')} came off {culprit}",
            [self._row("Own goals", len(goals), len(self._rival.own_goals))],
            goals,
            Exercise(f"Clearing the ball safely with {name}", OWN_GOAL_TIP, ROD_ROLES[rod], PracticeKind.WASTED),
            self._team,
        )

    def in_making_chances(self) -> GameReason | None:
        return self.never_kicked() or self.kicked_the_air() or self.left_unplayed() or self.got_stuck()

    def worst(self) -> GameReason | None:
        """The one that is most worth practising, whatever the result."""
        in_goal, in_attack = self.let_shots_in(), self.missed_shots()
        in_finishing = (in_goal or in_attack) if let_more_in(self._side, self._rival) else (in_attack or in_goal)
        return self.in_making_chances() or in_finishing or self.own_goals()
