"""A person's seat: a few inputs become commands for four rods."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from fuzbai_app.core.config.params import Drives
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.guard import ROLLING, guard_angle, guard_position
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.skills.trapping import trap_angle
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK, Frame
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.seats.person.assist import ASSIST_SETTINGS, DEFAULT_ASSIST, Assist
from fuzbai_app.play.seats.person.hand import Grip, Hand
from fuzbai_app.play.seats.person.hand_state import HandState
from fuzbai_app.play.seats.person.recovery import Recovery
from fuzbai_app.play.seats.person.rod_choice import RodChoice
from fuzbai_app.play.seats.player import Player

# The rods that a person isn't holding guard about as well as pro's, which sees as late, but they never kick.
_GUARD_REACTION = 4  # ticks
_GUARD_SPEED = 0.4  # share of the top sliding speed
_GUARD_COVER = 0.045  # m
_PASS_TAKES, _PASS_LOCK = 90, 30  # ticks for which a pass is awaited, and for which its rod stays in hand


class Scheme(StrEnum):
    AUTO = "auto"
    MANUAL = "manual"
    TWO_HANDED = "two-handed"


class Press(Enum):
    KICK = auto()
    PASS = auto()
    ROD_BACK = auto()
    ROD_FORWARD = auto()
    ROD_SWAP = auto()  # between goalkeeper and defence, or midfield and attack


@dataclass(frozen=True, slots=True)
class Input:
    """News from one hand, in its team's own view. Hand 1 exists only in the two-handed scheme."""

    hand: int
    action: Grip | Press


class Person(Player):
    """Sees the table itself, as the screen shows it, and not the cameras."""

    def __init__(self, scheme: Scheme = Scheme.AUTO, assist: Assist = DEFAULT_ASSIST, on_motors: bool = False) -> None:
        """Motors, seen through cameras, are too slow and too late to hold a ball by touching it."""
        self._scheme, self.assist = scheme, Assist.NONE if scheme is Scheme.TWO_HANDED else assist
        self._settings = (
            ASSIST_SETTINGS[self.assist]._replace(holds=False, receives=False)
            if on_motors
            else ASSIST_SETTINGS[self.assist]
        )
        self.begin(0)

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        self._table = table
        self._drives = [Drive(rod, Drives()) for rod in table.own_rods]
        for drive in self._drives:
            drive.configure(Drives(), human=True)
        two = self._scheme is Scheme.TWO_HANDED
        self._hands = [Hand(rod, self._settings, rights_itself=not two) for rod in ((1, 2) if two else (2,))]
        self._recoveries = [Recovery() for _ in self._drives]
        self._choice = RodChoice(2)
        self._noticed: deque[BallTrajectory | None] = deque(maxlen=_GUARD_REACTION + 1)
        self._turns = [0.0] * 4
        self._allowed: Sequence[int] = range(4)

    @property
    def held(self) -> list[int]:
        """The drives in hand, 0 to 3."""
        return [hand.rod for hand in self._hands]

    @property
    def hands(self) -> tuple[HandState, ...]:
        """In the person's own view."""
        return tuple(hand.state(self._drives[hand.rod], self._recoveries[hand.rod]) for hand in self._hands)

    def confine(self, rods: Sequence[int]) -> None:
        """Keep the hands to these neighbouring drives, 0 to 3."""
        self._allowed, self._hands = rods, self._hands[: len(rods)]
        for hand, rod in zip(self._hands, rods, strict=False):
            hand.take(rod)

    def handle_input(self, news: Input) -> None:
        hand = self._hands[min(news.hand, len(self._hands) - 1)]
        if isinstance(news.action, Grip):
            hand.hold(news.action)
        elif news.action in (Press.KICK, Press.PASS):
            hand.kick(soft=news.action is Press.PASS)
        else:
            forward = news.action is Press.ROD_FORWARD or (news.action is Press.ROD_SWAP and not hand.rod % 2)
            rod = hand.rod + (1 if forward else -1)
            if rod in self.held:  # reach past the other hand
                rod += rod - hand.rod
            if rod in self._allowed:
                hand.take(rod)
                self._choice.override(rod)

    def move(self, frame: Frame) -> Sequence[Command]:
        """Called once a tick, with the frame in the person's own view."""
        ball = self._look(frame)
        first = self._hands[0]
        if self._scheme is Scheme.AUTO and not first.busy:
            first.take(min(self._allowed[-1], max(self._allowed[0], self._choice.update(ball))))
        passes = first.deeds.passes
        commands = [hand.command(self._drives[hand.rod], ball, self._recoveries[hand.rod]) for hand in self._hands]
        if self._scheme is not Scheme.TWO_HANDED:
            commands += [self._guard(drive, ball) for k, drive in enumerate(self._drives) if k != first.rod]
        if first.deeds.passes > passes and self._settings.receives and first.rod + 1 in self._allowed:
            first.take(first.rod + 1)
            first.expect_ball(_PASS_TAKES)
            self._choice.override(first.rod, _PASS_LOCK)
        commands = [self._recoveries[command.drive - 1].limit(command) for command in commands]
        return [c._replace(angle=c.angle + self._turns[c.drive - 1]) for c in self._remember(commands)]

    def _look(self, frame: Frame) -> BallTrajectory | None:
        for k, drive in enumerate(self._drives):
            position = float(frame.rod_position[drive.rod.index])
            if not self._noticed:  # a game may begin with the rods anywhere
                drive.slide.put(position)
            drive.slide.speed, drive.slide.place = (position - drive.slide.place) / TICK, position
            # Skills think within one turn, however often the rod has gone round.
            angle = float(frame.rod_angle[drive.rod.index])
            turns = round(angle / math.tau) * math.tau
            drive.turn.target += self._turns[k] - turns
            drive.turn.place, self._turns[k] = angle - turns, turns
        (x, y, _), (vx, vy, _) = frame.ball_position.tolist(), frame.ball_velocity.tolist()
        ball = None if math.isnan(x + y + vx + vy) else BallTrajectory(self._table, x, y, vx, vy)
        self._noticed.append(ball)
        return ball

    def _remember(self, commands: list[Command]) -> list[Command]:
        for command in commands:
            self._drives[command.drive - 1].order(*command[1:])
        return commands

    def _guard(self, drive: Drive, ball: BallTrajectory | None) -> Command:
        noticed = self._noticed[0]
        if ball is None or noticed is None:
            return Command(drive.rod.role, 0.5, 0.0, _GUARD_SPEED)
        position = guard_position(drive, noticed.after(_GUARD_REACTION * TICK), _GUARD_COVER)
        angle = guard_angle(drive, ball)
        # Stop is for the whole team, since a shot is past before anybody could change rods.
        ahead = ball.x - drive.rod.x
        would_strike = ahead < -0.02 or (drive.turn.place < -0.3 and ahead < drive.rod.reach)
        if self._settings.receives and self._hands[0].stopping and ball.vx < ROLLING and not would_strike:
            angle = trap_angle(drive.rod, ball)
        return Command(drive.rod.role, position, angle, _GUARD_SPEED)
