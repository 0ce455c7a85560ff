"""Sparring scripts for a person's seat. They use only a person's inputs, see 200 ms late and err by 10 mm."""

import math
import random
from collections import deque

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rod import RIVAL_INDICES
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.play.seats.person.seat import Input, Press

LATE = 20  # ticks
ERROR = 0.010  # m, the standard deviation of where the ball seems to be and of where an aim points
_QUICKEST = 15  # ticks from one press to the next
_ROOM = 0.004  # m to either side of the ball, for which the aimer takes a lane


class Script:
    """Hands off. `play` takes the frame in the person's own view, before each tick."""

    def __init__(self, person, table, seed):
        self.person, self.table, self.random = person, table, random.Random(seed)
        self.ticks, self._pressed_at = 0, -_QUICKEST
        self._seen, self._grip = deque(maxlen=LATE + 1), Grip()
        self._error = 0.0, 0.0

    def play(self, frame):
        self._seen.append((frame, self.person.hands[0]))
        if self.ticks % LATE == 0:
            self._error = self.random.gauss(0, ERROR), self.random.gauss(0, ERROR)
        self.ticks += 1
        if len(self._seen) > LATE:
            self.decide(*self._seen[0])

    def decide(self, frame, hand):
        """From the table and the hand as they were 200 ms ago."""

    def ball_in(self, frame):
        """Where the ball would be by now, had nothing touched it."""
        (x, y, _), (vx, vy, _) = frame.ball_position.tolist(), frame.ball_velocity.tolist()
        if math.isnan(x):
            return None
        return BallTrajectory(self.table, x + self._error[0], y + self._error[1], vx, vy).after(LATE * TICK)

    def hold(self, grip):
        if grip != self._grip:
            self._grip = grip
            self.person.handle_input(Input(0, grip))

    def press(self, press, pause=_QUICKEST):
        if self.ticks - self._pressed_at >= pause:
            self._pressed_at = self.ticks
            self.person.handle_input(Input(0, press))


class Masher(Script):
    """Presses kick about six times a second, blind."""

    def decide(self, frame, hand):
        if self.random.random() < 0.4:
            self.press(Press.KICK)


class RandomKeys(Script):
    """Holds and presses any keys, blind."""

    def decide(self, frame, hand):
        chance = self.random
        if self.ticks % _QUICKEST == 0:
            slide, turn = chance.choice((-1, 0, 1)), chance.choice((-1, 0, 0, 0, 0, 1))
            self.hold(Grip(slide, turn, lift=chance.random() < 0.1, stop=chance.random() < 0.2))
            if chance.random() < 0.6:
                self.press(chance.choice((*[Press.KICK] * 5, Press.PASS, Press.ROD_BACK, Press.ROD_FORWARD)))


class Rhythm(Script):
    """Stops, winds up and kicks once a second, blind."""

    def decide(self, frame, hand):
        beat = self.ticks % 100
        self.hold(Grip(stop=beat < 55, wind=60 <= beat < 95))
        if beat == 60:
            self.press(Press.KICK)


class Follower(Script):
    """Points at the ball, and kicks whenever it seems to be at the rod."""

    def decide(self, frame, hand):
        if ball := self.ball_in(frame):
            rod = self.table.rods[hand.rod]
            self.hold(Grip(point=self.in_the_way(rod, ball)))
            if abs(ball.x + ball.vx * 0.05 - rod.x) < rod.reach and abs(ball.vx) < 1.5:
                self.press(Press.KICK, pause=2 * LATE)

    def in_the_way(self, rod, ball):
        y = ball.y_after(ball.time_to(rod.x, 0.2) if ball.vx < -0.3 else 0.0)
        if rod.role == Role.GOALKEEPER:
            post = self.table.goal_width / 2 - self.table.ball_radius
            return min(self.table.middle + post, max(self.table.middle - post, y))
        return y


class Aimer(Follower):
    """Stops the ball, moves it if no lane is open, aims at the widest one, and shoots or passes."""

    def __init__(self, person, table, seed, passes=True):
        super().__init__(person, table, seed)
        self._passes = passes
        self._plan = None

    def decide(self, frame, hand):
        self._frame, self._hand, self._ball = frame, hand, self.ball_in(frame)
        if self._ball is None:
            self._plan = None
            return
        if hand.holding and self._plan is None:
            self._plan = self._with_ball()
        if self._plan is not None and not next(self._plan, False):
            self._plan = None
        if self._plan is None:
            self.hold(Grip(point=self.in_the_way(self.table.rods[hand.rod], self._ball), stop=True))

    def in_the_way(self, rod, ball):
        """While a rival has the ball, on the line from it to the goal."""
        table = self.table
        if ball.x < rod.x + rod.reach or ball.vx < -0.3 or rod.role == Role.GOALKEEPER:
            return super().in_the_way(rod, ball)
        aim = min(table.middle + table.goal_width / 4, max(table.middle - table.goal_width / 4, ball.y))
        return aim + (ball.y - aim) * rod.x / ball.x

    def _with_ball(self):
        """Yields once a tick, for as long as it goes on."""
        table, rod = self.table, self.table.rods[self._hand.rod]
        passes = self._passes and rod.role in (Role.DEFENCE, Role.MIDFIELD)
        for tries_left in (2, 1, 0):
            for _ in range(60):
                if math.hypot(self._ball.vx, self._ball.vy) > 0.05:
                    yield from self._wait(Grip(point=table.middle), 1)
            if not self._hand.holding:
                return
            room, aim = self._widest_lane(rod, passes)
            if room > _ROOM or not tries_left or rod.role == Role.GOALKEEPER:
                break
            way = math.copysign(self.random.uniform(0.05, 0.1), table.middle - self._ball.y)
            to = self._ball.y + way
            if rod.role == Role.ATTACK:  # from beside a post, the defenders leave more of the goal open
                to = table.middle - math.copysign(table.goal_width * self.random.uniform(0.4, 0.8), way)
            yield from self._wait(Grip(point=self._ball.y, stop=True), 5)
            yield from self._wait(Grip(point=to, stop=True), 60)
        aim += self.random.gauss(0, ERROR)
        if passes:
            yield from self._wait(Grip(point=aim), 20)
            self.press(Press.PASS)
        else:
            self.hold(Grip(point=aim, wind=True))
            self.press(Press.KICK)
            yield from self._wait(Grip(point=aim, wind=True), 40)
        self.hold(Grip(point=aim))
        for _ in range(LATE + 15):  # until it can have seen the ball go
            yield True

    def _wait(self, grip, ticks):
        for _ in range(ticks):
            if self._hand.holding:
                self.hold(grip)
                yield True

    def _widest_lane(self, rod, passes):
        """The room that the best line leaves to either side of the ball, and its y at the far end."""
        table, ball = self.table, self._ball
        rivals = [table.rods[index] for index in RIVAL_INDICES if table.rods[index].x > rod.x]
        mouth = table.goal_width / 2 - table.ball_radius
        on_goal = [table.middle + mouth * step / 10 for step in range(-9, 10)]
        lanes = [(min(self._room(y, rivals), mouth - abs(y - table.middle)), y) for y in on_goal if self._can_aim(y)]
        best = max(lanes, default=(-1.0, table.middle))
        if passes or (best[0] < 0.004 and rod.role != Role.ATTACK):  # at least past the next rod
            ends = [table.width * step / 30 for step in range(3, 28)]
            best = max((self._room(y, rivals[:1]) - 0.05 * abs(y - ball.y), y) for y in ends if self._can_aim(y))
        return best

    def _can_aim(self, y):
        return abs(y - self._ball.y) < 0.42 * (self.table.length - self._ball.x)

    def _room(self, y, rivals):
        ball = self._ball
        slope = (y - ball.y) / (self.table.length - ball.x)
        return min(
            abs(rival.beside(self._frame.rod_position[rival.index], ball.y + slope * (rival.x - ball.x)))
            - rival.side_reach
            for rival in rivals
        )


SCRIPTS = {"masher": Masher, "random": RandomKeys, "rhythm": Rhythm, "follower": Follower, "aimer": Aimer}
