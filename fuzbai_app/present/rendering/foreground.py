"""Draws all that moves: rods, ball, their shadows, the counters' beads and the marks of a scene."""

import math
from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.rendering import cabinet, materials, rods, shadows
from fuzbai_app.present.rendering.background import begin_on_field, begin_solids
from fuzbai_app.present.rendering.figures import figure
from fuzbai_app.present.rendering.gl import GL
from fuzbai_app.present.rendering.gpu import Solids, Strips
from fuzbai_app.present.rendering.mesh import COLOUR, COLUMNS, LIGHT, POSE, UV, Mesh, capsule_quad, joined, sphere
from fuzbai_app.present.rendering.poses import BALL, OUT_OF_SIGHT, Pose
from fuzbai_app.present.rendering.shaders import Shaders, Tint
from fuzbai_app.present.scene import Ribbon, Scene

_NOWHERE = 0.0, 0.0, 0.0
_OPAQUE: Tint = 1.0, 1.0, 1.0, 1.0
_REACH: Tint = 1.0, 0.95, 0.6, 0.11
_HIDDEN_BALL: Tint = 1.0, 1.0, 0.97, 0.72
_BLUR: Tint = 1.0, 0.98, 0.92, 0.75
_GHOST_ROD: Tint = 1.0, 1.0, 1.0, 0.6
_FREE_SHAFT: Tint = 1.0, 1.0, 1.0, 0.0
_HELD_SHAFT: Tint = (*colours.rgb(colours.ACCENT), 0.45)
_STRIPED_SHAFT: Tint = 1.0, 1.0, 1.0, -0.45
_LEAST_BLUR = 0.004  # m
_TRAIL_OPACITY = 0.3
_SOFT_EDGE = 0.0007  # m beyond a ribbon, about the half of a pixel over which it fades
_BALL_SIDES = 20, 32, 48  # at each level of detail


@lru_cache(6)
def _meshes(table: Table, drives: tuple[Team, ...], detail: int) -> dict[Hashable, Mesh]:
    ball = capsule_quad(_NOWHERE, _NOWHERE, (1.2 * table.ball_radius, 0, 0, 0), BALL)
    of_rods = [quad for rod in table.rods for quad in rods.outlines(table, rod)]
    meshes: dict[Hashable, Mesh] = {
        "carried": joined(rods.carried(table, rod, rod.team in drives, detail) for rod in table.rods),
        "shafts": joined(rods.shaft(table, rod) for rod in table.rods),
        "ball": sphere(table.ball_radius, materials.BALL, _BALL_SIDES[detail]).having(POSE, BALL),
        "ghost ball": sphere(table.ball_radius, materials.WHITE, _BALL_SIDES[detail]),
        "ghost figure": figure(Team.RED, table.figure, detail).having(COLOUR, 1.0),
        "shadows": shadows.on_field(table),
        "outlines": joined([ball, *cabinet.bead_outlines(table), *of_rods]),
        "whole picture": capsule_quad(_NOWHERE, _NOWHERE, (0, 0, 0, 0), 0),
    }
    for rod in table.rods:
        for mark in (rods.held_marker, rods.second_marker, rods.reach_band):
            meshes[mark, rod.index] = mark(table, rod)
    return meshes


def _is_second(scene: Scene, index: int) -> bool:
    """Where two people play, red's held rods are marked in another way than blue's."""
    return ROD_TEAMS[index] is Team.RED and any(ROD_TEAMS[other] is Team.BLUE for other in scene.held)


def shaft_tints(scene: Scene) -> list[Tint]:
    tints = [_FREE_SHAFT] * len(ROD_TEAMS)
    for index in scene.held:
        tints[index] = _STRIPED_SHAFT if _is_second(scene, index) else _HELD_SHAFT
    return tints


class Foreground:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders, self.parts, self._beads, self._ribbons = shaders, Solids(), Solids(), Strips()
        self._loaded: object = None
        self._counted: object = None

    def load(self, scene: Scene, detail: int) -> None:
        if self._loaded != (wanted := (scene.table, scene.drives, detail)):
            self._loaded = wanted
            self.parts.fill(_meshes(*wanted))
        if self._counted != (counted := (scene.table, scene.score, detail)):
            self._counted = counted
            self._beads.fill({"beads": cabinet.beads(scene.table, scene.score, detail) if scene.score else joined([])})

    def draw(self, scene: Scene, ball: Pose, blur: tuple[float, float, float], quick: bool) -> None:
        shaders = self._shaders
        begin_on_field()
        if scene.held:
            shaders.unlit.use()
            for index in scene.held:
                self._draw_unlit((rods.reach_band, index), _REACH)
        shaders.shadow.use()
        self.parts.draw("shadows")
        begin_solids()
        (shaders.quick_moving if quick else shaders.moving).use()
        self.parts.draw("carried")
        self._beads.draw("beads")
        GL.glEnable(GL.GL_BLEND)
        shaders.shaft.use()
        self.parts.draw("shafts")
        if ball is not OUT_OF_SIGHT:
            self._draw_ball(ball[:3], blur)
        GL.glDepthMask(False)
        shaders.unlit.use()
        self._draw_marks(scene)
        GL.glDepthMask(True)

    def _draw_unlit(
        self, name: Hashable, tint: Tint, offset: tuple[float, ...] = _NOWHERE, blur: tuple[float, ...] = _NOWHERE
    ) -> None:
        self._set_unlit(tint, offset, blur)
        self.parts.draw(name)

    def _set_unlit(self, tint: Tint, offset: tuple[float, ...], blur: tuple[float, ...]) -> None:
        for uniform, values in (("tint", tint), ("offset", offset), ("blur", blur)):
            self._shaders.unlit.set(uniform, *values)

    def _draw_marks(self, scene: Scene) -> None:
        for index in scene.held:
            self._draw_unlit((rods.second_marker if _is_second(scene, index) else rods.held_marker, index), _OPAQUE)
        for ghost in scene.ghosts:
            if np.isfinite(ghost.position).all():
                self._draw_unlit("ghost ball", (*colours.rgb(ghost.colour), 0.55), tuple(ghost.position.tolist()))
        for ghost_rod in scene.ghost_rods:
            rod = scene.table.rods[ghost_rod.index]
            for k in range(rod.figures):
                place = rod.x, rod.figure_y(ghost_rod.position, k), scene.table.rod_height
                self._draw_unlit("ghost figure", _GHOST_ROD, place)
        if strips := [_strip(ribbon) for ribbon in scene.ribbons if len(ribbon.points) > 1]:
            GL.glDisable(GL.GL_CULL_FACE)
            self._set_unlit(_OPAQUE, _NOWHERE, _NOWHERE)
            self._ribbons.draw(strips)
            GL.glEnable(GL.GL_CULL_FACE)

    def _draw_ball(self, place: tuple[float, ...], blur: tuple[float, float, float]) -> None:
        GL.glDepthMask(False)
        self._shaders.unlit.use()
        if math.hypot(*blur) > _LEAST_BLUR:
            self._draw_unlit("ghost ball", _BLUR, place, blur)
        # What a figure, a rod or a wall hides of the ball shows through.
        GL.glDepthFunc(GL.GL_GREATER)
        self._draw_unlit("ghost ball", _HIDDEN_BALL, place)
        GL.glDepthFunc(GL.GL_LESS)
        GL.glDepthMask(True)
        self._shaders.ball.use()
        self.parts.draw("ball")

    def release(self) -> None:
        self.parts.release()
        self._beads.release()
        self._ribbons.release()


def _strip(ribbon: Ribbon) -> Floats:
    """Two vertices for each point."""
    points = ribbon.points
    heading = np.diff(points[:, :2], axis=0, append=2 * points[-1:, :2] - points[-2:-1, :2])
    strength = np.arange(len(points)) / (len(points) - 1) if ribbon.fades else np.ones(len(points))
    reach = (strength * ribbon.width / 2 + _SOFT_EDGE) / (np.hypot(heading[:, 0], heading[:, 1]) + 1e-9)
    aside = heading[:, ::-1] * (1, -1) * reach[:, None]
    strip = np.zeros((len(points), 2, COLUMNS))
    strip[:, :, :3] = points[:, None]
    strip[:, 0, :2] += aside
    strip[:, 1, :2] -= aside
    strip[:, :, COLOUR] = colours.rgb(ribbon.colour)
    strip[:, :, LIGHT] = strength[:, None] * (_TRAIL_OPACITY if ribbon.fades else ribbon.opacity)
    strip[:, :, UV.start] = -1, 1
    return strip.reshape(-1, COLUMNS)
