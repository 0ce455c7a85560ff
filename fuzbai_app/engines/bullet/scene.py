"""The Bullet side of the twin: the cabinet, the ball, and one jointed figure that stands in for any other."""

import math
import weakref
from collections.abc import Sequence

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics import shapes
from fuzbai_app.core.physics.ball import Ball
from fuzbai_app.core.physics.drives import TORQUE, Drive
from fuzbai_app.core.physics.motion import GRAVITY
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.engines.bullet.engine import STEP, bullet

_POCKET = {"restitution": shapes.POCKET_RESTITUTION, "lateralFriction": shapes.POCKET_FRICTION}
_SLIDE, _TURN = 0, 1
_UPRIGHT = (0.0, 0.0, 0.0, 1.0)
_ALONG_Y = (math.sqrt(0.5), 0.0, 0.0, math.sqrt(0.5))
_OFFSTAGE = (0.0, 0.0, 5.0)
_TABLE, _BALL = 2, 1  # collision groups: everything meets the ball, and only the ball


class BulletScene:
    """Bullet's origin is the centre spot, so that rounding treats both halves alike."""

    def __init__(self, params: Params, table: Table, rods: bool) -> None:
        self._id = bullet.connect(bullet.DIRECT)
        self.close = weakref.finalize(self, bullet.disconnect, self._id)
        self._table = table
        self._x0, self._y0 = table.length / 2, table.width / 2
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=STEP,
            # Bullet's defaults suit metres, and make a ball this small stick or bounce at random.
            contactBreakingThreshold=1e-5,
            useSplitImpulse=1,
            splitImpulsePenetrationThreshold=0.0,
            restitutionVelocityThreshold=0.04,
            # Pushing a ball out of a jointed body adds speed, so it is done slowly.
            contactERP=0.01,
            deterministicOverlappingPairs=1,
            physicsClientId=self._id,
        )
        self._surfaces: list[tuple[int, shapes.Surface]] = []
        for box in shapes.cabinet(table):
            self._fix(box.surface, box.centre, _UPRIGHT, bullet.GEOM_BOX, halfExtents=box.half)
        if table.ramps:
            for centre, half, roll in shapes.side_ramps(table):
                rolled = bullet.getQuaternionFromEuler((roll, 0, 0))
                self._fix("floor", centre, rolled, bullet.GEOM_BOX, halfExtents=half)
            for hull in shapes.corner_ramps(table):
                self._fix("floor", (0, 0, 0), _UPRIGHT, bullet.GEOM_MESH, vertices=hull)
        for rod in table.rods if rods else ():
            centre = (rod.x - self._x0, 0.0, table.rod_height)
            self._fix("figure", centre, _ALONG_Y, bullet.GEOM_CAPSULE, radius=table.rod_radius, height=table.width)
        self._ball = self._make_ball()
        self._figure = self._make_figure()
        self._staged: Rod | None = None
        self.configure(params)

    def _fix(
        self,
        surface: shapes.Surface,
        centre: Sequence[float],
        turned: Sequence[float],
        kind: int,
        **size: object,
    ) -> None:
        shape = bullet.createCollisionShape(kind, physicsClientId=self._id, **size)
        body = bullet.createMultiBody(
            0, shape, -1, centre, turned, useMaximalCoordinates=True, physicsClientId=self._id
        )
        bullet.changeDynamics(body, -1, collisionMargin=0.0, physicsClientId=self._id)
        self._surfaces.append((body, surface))

    def _make_ball(self) -> int:
        shape = bullet.createCollisionShape(
            bullet.GEOM_SPHERE, radius=self._table.ball_radius, physicsClientId=self._id
        )
        ball: int = bullet.createMultiBody(
            self._table.ball_mass, shape, useMaximalCoordinates=True, physicsClientId=self._id
        )
        # Bullet multiplies the two bodies' values, so the ball has 1 and each surface the pair's.
        bullet.changeDynamics(
            ball,
            -1,
            restitution=1.0,
            lateralFriction=1.0,
            linearDamping=0.0,
            angularDamping=0.0,
            physicsClientId=self._id,
        )
        return ball

    def _make_figure(self) -> int:
        boxes, tip = shapes.figure(self._table.figure)
        shape = bullet.createCollisionShapeArray(
            [bullet.GEOM_BOX] * len(boxes) + [bullet.GEOM_CYLINDER],
            radii=[tip.radius] * (len(boxes) + 1),
            lengths=[tip.length] * (len(boxes) + 1),
            halfExtents=[box.half for box in boxes] + [(0, 0, 0)],
            collisionFramePositions=[box.centre for box in boxes] + [tip.centre],
            collisionFrameOrientations=[bullet.getQuaternionFromEuler((0, b.pitch, 0)) for b in boxes] + [_ALONG_Y],
            physicsClientId=self._id,
        )
        figure: int = bullet.createMultiBody(
            basePosition=_OFFSTAGE,
            linkMasses=[1e-3, self._table.rod_mass],
            linkCollisionShapeIndices=[-1, shape],
            linkVisualShapeIndices=[-1, -1],
            linkPositions=[(0, 0, 0)] * 2,
            linkOrientations=[_UPRIGHT] * 2,
            linkInertialFramePositions=[(0, 0, 0)] * 2,
            linkInertialFrameOrientations=[_UPRIGHT] * 2,
            linkParentIndices=[0, 1],
            linkJointTypes=[bullet.JOINT_PRISMATIC, bullet.JOINT_REVOLUTE],
            linkJointAxis=[(0, 1, 0)] * 2,
            physicsClientId=self._id,
        )
        bullet.changeDynamics(
            figure,
            -1,
            linearDamping=0.0,
            angularDamping=0.0,
            maxJointVelocity=1000.0,
            physicsClientId=self._id,
        )
        bullet.setCollisionFilterGroupMask(figure, _TURN, _TABLE, _BALL, self._id)
        return figure

    def configure(self, params: Params) -> None:
        pairs = {
            name: {"restitution": pair.restitution, "lateralFriction": pair.friction}
            for name, pair in (("floor", params.floor), ("wall", params.wall), ("figure", params.figure))
        } | {"pocket": _POCKET}
        for body, surface in self._surfaces:
            bullet.changeDynamics(body, -1, physicsClientId=self._id, **pairs[surface])
        bullet.changeDynamics(self._figure, _TURN, physicsClientId=self._id, **pairs["figure"])
        gx, gy = (GRAVITY * math.sin(tilt) for tilt in (params.table.tilt_x, params.table.tilt_y))
        bullet.setGravity(gx, gy, -math.sqrt(GRAVITY**2 - gx * gx - gy * gy), self._id)

    def fly(self, ball: Ball, steps: int) -> None:
        """Advance a ball that can meet no figure."""
        if self._staged is not None:
            bullet.resetBasePositionAndOrientation(self._figure, _OFFSTAGE, _UPRIGHT, self._id)
            self._staged = None
        self._put_ball(ball)
        self._step(steps)
        self._read_ball(ball)

    def meet(self, ball: Ball, drive: Drive, figure: int, steps: int, watch: bool) -> bool:
        """Advance the ball and one figure's rod together. With `watch`, tell whether they touched."""
        rod, slide, turn, body, client = drive.rod, drive.slide, drive.turn, self._figure, self._id
        if self._staged is not rod:
            self._stage(rod)
        base = rod.figure_y(0.0, figure) - self._y0
        bullet.resetJointState(body, _SLIDE, base + slide.place * rod.travel, slide.speed * rod.travel, client)
        bullet.resetJointState(body, _TURN, turn.place, turn.speed, client)
        self._put_ball(ball)

        touched = False
        sliding = turning = math.nan
        left = steps
        while left:
            # The motors follow the profile, at each step's mean speed, as far as their force allows.
            run = 1 if watch or slide.moving or turn.moving else left
            position, angle = slide.place, turn.place
            drive.advance(STEP)
            if (speed := (slide.place - position) * rod.travel / STEP) != sliding:
                sliding = speed
                self._motor(_SLIDE, speed, drive.force)
            if (speed := (turn.place - angle) / STEP) != turning:
                turning = speed
                self._motor(_TURN, speed, TORQUE)
            self._step(run)
            left -= run
            if watch and not touched:
                points = bullet.getContactPoints(self._ball, body, physicsClientId=client)
                touched = any(point[9] > 0 for point in points)

        # Where the ball held the rod back, the profile starts anew from where it really is.
        (y, vy, _, _), (angle, rate, _, _) = bullet.getJointStates(body, (_SLIDE, _TURN), client)
        position = (y - base) / rod.travel
        if abs(position - slide.place) > 2e-5:
            slide.place, slide.speed, slide.moving = position, vy / rod.travel, True
            drive.meet_end_stops()
        if abs(angle - turn.place) > 2e-5:
            turn.place, turn.speed, turn.moving = angle, rate, True
        self._read_ball(ball)
        return touched

    def _stage(self, rod: Rod) -> None:
        self._staged = rod
        axis = (rod.x - self._x0, 0.0, self._table.rod_height)
        bullet.resetBasePositionAndOrientation(self._figure, axis, _UPRIGHT, self._id)
        bullet.changeDynamics(
            self._figure,
            _TURN,
            mass=self._table.moving_mass(rod),
            localInertiaDiagonal=[self._table.rod_inertia] * 3,
            physicsClientId=self._id,
        )

    def _motor(self, joint: int, speed: float, force: float) -> None:
        # By position, which is quicker: target position, velocity, force, then both gains.
        bullet.setJointMotorControl2(
            self._figure, joint, bullet.VELOCITY_CONTROL, 0.0, speed, force, 0.1, 1.0, -1, self._id
        )

    def _step(self, steps: int) -> None:
        for _ in range(steps):
            bullet.stepSimulation(self._id)

    def _put_ball(self, b: Ball) -> None:
        bullet.resetBasePositionAndOrientation(self._ball, (b.x - self._x0, b.y - self._y0, b.z), _UPRIGHT, self._id)
        bullet.resetBaseVelocity(self._ball, (b.vx, b.vy, b.vz), (b.wx, b.wy, b.wz), self._id)

    def _read_ball(self, b: Ball) -> None:
        x, y, b.z = bullet.getBasePositionAndOrientation(self._ball, self._id)[0]
        b.x, b.y = x + self._x0, y + self._y0
        (b.vx, b.vy, b.vz), (b.wx, b.wy, b.wz) = bullet.getBaseVelocity(self._ball, self._id)
