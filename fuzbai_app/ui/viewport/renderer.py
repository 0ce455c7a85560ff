"""Draws a scene with OpenGL 3.3. Every call needs the widget's context to be current."""

import math
from collections.abc import Hashable, Mapping
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QImage

from fuzbai_app.controllers.viewpoint import Viewpoint
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours, textures
from fuzbai_app.present.scene import Ribbon, Scene
from fuzbai_app.ui.viewport import models
from fuzbai_app.ui.viewport.gl import GL
from fuzbai_app.ui.viewport.gpu import Program, Solids, Strips
from fuzbai_app.ui.viewport.mesh import Mesh

_OPAQUE = (1.0, 1.0, 1.0, 1.0)
_ORIGIN = (0.0, 0.0, 0.0, 0.0)
_HELD = colours.rgb(colours.ACCENT)
_SECOND_HELD = (1.15, 1.15, 1.15)
_GHOST_ROD = (6.0, 6.0, 6.0, 0.7)
Pose = tuple[float, float, float, float]  # x, y, z, and the turn about y


@lru_cache(4)
def _parts(table: Table) -> dict[Hashable, Mesh]:
    parts: dict[Hashable, Mesh] = {
        "floor": models.floor(table),
        "wood": models.woodwork(table),
        "fittings": models.fittings(table),
        "ball": models.ball(table),
    }
    for rod in table.rods:
        for model in (models.figures, models.steel, models.handle, models.held_marker, models.reach_band):
            parts[model.__name__, rod.index] = model(table, rod)
        if rod.team is Team.RED:
            for model in (models.second_marker, models.stripes):
                parts[model.__name__, rod.index] = model(table, rod)
    return parts


class Renderer:
    def __init__(self, high_quality: bool) -> None:
        self._high_quality = high_quality
        self._solid, self._textured = Program("lit", "plain"), Program("lit", "textured")
        self._shadow, self._flat = Program("shadow", "plain"), Program("flat", "plain")
        self._parts, self._ribbons = Solids(), Strips()
        self._grass, self._wood = GL.glGenTextures(2)
        self._upload(self._wood, textures.wood_image(), GL.GL_REPEAT)
        self._table: Table | None = None
        self._program = self._solid

    def release(self) -> None:
        """Contexts share these, so they would outlive the widget."""
        for program in (self._solid, self._textured, self._shadow, self._flat):
            GL.glDeleteProgram(program.id)
        self._parts.release()
        self._ribbons.release()
        GL.glDeleteTextures(2, [self._grass, self._wood])

    def _upload(self, texture: int, image: QImage, edge: int) -> None:
        flat = GL.GL_TEXTURE_2D
        GL.glBindTexture(flat, texture)
        size, pixels = (image.width(), image.height()), bytes(image.constBits())
        GL.glTexImage2D(flat, 0, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        if self._high_quality:
            GL.glGenerateMipmap(flat)
        # In software, blending texels is most of a pixel's cost, and wood does without.
        blend = GL.GL_NEAREST if texture == self._wood and not self._high_quality else GL.GL_LINEAR
        GL.glTexParameteri(flat, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR if self._high_quality else blend)
        GL.glTexParameteri(flat, GL.GL_TEXTURE_MAG_FILTER, blend)
        for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(flat, axis, edge)

    def draw(self, scene: Scene, viewpoint: Viewpoint) -> None:
        if scene.table != self._table:
            self._table = scene.table
            self._parts.fill(_parts(scene.table))
            field = textures.field_image(scene.table, 2048 if self._high_quality else 1024)
            self._upload(self._grass, field, GL.GL_CLAMP_TO_EDGE)
        matrix, eye = viewpoint.matrices()
        self._camera, self._eye = np.ascontiguousarray(matrix.T, np.float32), eye.tolist()
        rods = {
            rod.index: (rod.x, position * rod.travel, scene.table.rod_height, angle if math.isfinite(angle) else 0.0)
            for rod, position, angle in zip(
                scene.table.rods, scene.frame.rod_position.tolist(), scene.frame.rod_angle.tolist(), strict=False
            )
            if math.isfinite(position)
        }
        x, y, z = scene.frame.ball_position.tolist()
        ball = (x, y, z if math.isfinite(z) else scene.table.ball_radius, 0.0) if math.isfinite(x + y) else None

        GL.glClearColor(*colours.rgb(colours.BACKGROUND), 1.0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)
        GL.glFrontFace(GL.GL_CW)  # the view flips y
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        self._parts.bind()
        self._draw_cabinet(scene.table)
        self._draw_on_floor(scene, rods, ball)
        self._draw_solids(scene, rods, ball)
        self._draw_see_through(scene, ball)

    def _use(self, program: Program) -> None:
        self._program = program
        GL.glUseProgram(program.id)
        GL.glUniformMatrix4fv(program.at["camera"], 1, False, self._camera)
        GL.glUniform3f(program.at["eye"], *self._eye)
        self._tint(*_OPAQUE)
        self._pose(_ORIGIN)

    def _tint(self, *rgba: float) -> None:
        GL.glUniform4f(self._program.at["tint"], *rgba)

    def _pose(self, pose: Pose) -> None:
        GL.glUniform4f(self._program.at["pose"], *pose)

    def _draw_cabinet(self, table: Table) -> None:
        GL.glDisable(GL.GL_BLEND)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_CULL_FACE)
        self._use(self._textured)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._wood)
        GL.glUniform3f(self._textured.at["mapping"], 0.9, 4.0, 4.0)
        self._parts.draw("wood")
        # The stencil marks the floor that shows, which is where shadows may fall.
        GL.glEnable(GL.GL_STENCIL_TEST)
        GL.glStencilFunc(GL.GL_ALWAYS, 1, 0xFF)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._grass)
        GL.glUniform3f(self._textured.at["mapping"], 1 / table.length, 1 / table.width, 0.0)
        self._parts.draw("floor")

    def _draw_on_floor(self, scene: Scene, rods: Mapping[int, Pose], ball: Pose | None) -> None:
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_BLEND)
        GL.glStencilFunc(GL.GL_EQUAL, 1, 0xFF)
        self._use(self._shadow)
        self._tint(1.0, 0.95, 0.6, 0.16)
        for index in scene.held:
            self._parts.draw(("reach_band", index))
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_ZERO)  # each pixel is shaded once
        self._tint(0.0, 0.03, 0.0, 0.3)
        for index, pose in rods.items():
            self._pose(pose)
            self._parts.draw(("figures", index))
            self._parts.draw(("steel", index))
        if ball:
            self._pose(ball)
            self._parts.draw("ball")
        GL.glDisable(GL.GL_STENCIL_TEST)
        GL.glDisable(GL.GL_BLEND)
        GL.glEnable(GL.GL_DEPTH_TEST)

    def _draw_solids(self, scene: Scene, rods: Mapping[int, Pose], ball: Pose | None) -> None:
        self._use(self._solid)
        self._parts.draw("fittings")
        two_people = len({ROD_TEAMS[index] for index in scene.held}) == 2
        striped = [index for index in scene.held if two_people and ROD_TEAMS[index] is Team.RED]
        for index in scene.held:
            self._parts.draw(("second_marker" if index in striped else "held_marker", index))
        for index, pose in rods.items():
            self._pose(pose)
            held = _SECOND_HELD if index in striped else _HELD
            self._tint(*(held if index in scene.held else models.STEEL), 1.0)
            self._parts.draw(("steel", index))
            self._tint(*_OPAQUE)
            if index in striped:
                self._parts.draw(("stripes", index))
            self._parts.draw(("figures", index))
            self._parts.draw(("handle", index))
        if ball:
            self._pose(ball)
            self._tint(1.1, 1.08, 1.0, 1.0)
            self._parts.draw("ball")

    def _draw_see_through(self, scene: Scene, ball: Pose | None) -> None:
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        if ball:  # what a figure or a rod hides of it shows through
            GL.glDepthFunc(GL.GL_GREATER)
            self._pose(ball)
            self._tint(1.1, 1.08, 1.0, 0.7)
            self._parts.draw("ball")
            GL.glDepthFunc(GL.GL_LESS)
        for ghost in scene.ghosts:
            if np.isfinite(ghost.position).all():
                x, y, z = ghost.position.tolist()
                self._pose((x, y, z, 0.0))
                self._tint(*colours.rgb(ghost.colour), 0.55)
                self._parts.draw("ball")
        for ghost_rod in scene.ghost_rods:
            rod = scene.table.rods[ghost_rod.index]
            self._pose((rod.x, ghost_rod.position * rod.travel, scene.table.rod_height, 0.0))
            self._tint(*_GHOST_ROD)
            self._parts.draw(("figures", rod.index))
        GL.glDisable(GL.GL_CULL_FACE)
        if strips := [_strip(ribbon) for ribbon in scene.ribbons if len(ribbon.points) > 1]:
            self._use(self._flat)
            self._ribbons.draw(strips)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)


def _strip(ribbon: Ribbon) -> Mesh:
    """Two vertices a point. The shader for ribbons takes gloss as opacity."""
    points = ribbon.points
    heading = np.diff(points[:, :2], axis=0, append=2 * points[-1:, :2] - points[-2:-1, :2])
    strength = np.linspace(0, 1, len(points)) if ribbon.fades else np.ones(len(points))
    reach = strength * ribbon.width / 2 / (np.hypot(heading[:, 0], heading[:, 1]) + 1e-9)
    aside = heading[:, ::-1] * (1, -1) * reach[:, None]
    strip = np.zeros((len(points), 2, 10))
    strip[:, :, :3] = points[:, None]
    strip[:, 0, :2] += aside
    strip[:, 1, :2] -= aside
    strip[:, :, 6:9] = colours.rgb(ribbon.colour)
    strip[:, :, 9] = strength[:, None] * (0.4 if ribbon.fades else ribbon.opacity)
    return strip.reshape(-1, 10)
