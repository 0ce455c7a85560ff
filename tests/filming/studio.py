"""Films a plain table off screen, in any colours.

It shares the renderer's meshes and OpenGL code but not its look, so that the tracker's tests and figures don't change
when the window's table does, and a frame with a moving camera stays cheap.
"""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtGui import QImage

from fuzbai_app.present.drawing import colours, textures
from fuzbai_app.present.rendering.mesh import COLOUR, Material, joined, sphere
from fuzbai_app.present.rendering.offscreen import opengl_context
from fuzbai_app.present.rendering.poses import BALL, OUT_OF_SIGHT, STILL, TURNING, poses
from tests.filming import props

_SHADERS = Path(__file__).with_name("shaders")


@dataclass(frozen=True)
class Colours:
    """None keeps the usual ones."""

    floor: str | None = None
    lines: str = "#e2f0e4"
    ball: str = "#ffffff"
    teams: tuple[str, str] | None = None  # each figure in one colour, from head to foot


OURS = Colours()
CLUB = Colours("#2c5d9b", "#f2f2f2", "#ff9a2e", ("#f0d23c", "#1d1d20"))
PINK = Colours("#3d5245", "#e0e0e0", "#f0907e", ("#f56a1c", "#1c46b4"))  # the ball is much like one team
GREY = Colours("#8a8d90", "#f08a30", "#f08a30", ("#a4a7aa", "#6e7174"))  # figures much like the floor


def _floor(table, paint):
    image = textures.field_image(table, 1024)
    if paint.floor is None:
        return image
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    line = np.clip((pixels[..., :1] - 62.0) / 150, 0, 1)
    ground = np.multiply(colours.rgb(paint.floor), np.minimum(pixels[..., 1:2] / 138, 1.05))
    pixels[..., :3] = np.clip(255 * (ground * (1 - line) + line * colours.rgb(paint.lines)), 0, 255)
    return QImage(pixels.tobytes(), image.width(), image.height(), image.format()).copy()


def _meshes(table, paint):
    meshes = {"floor": props.floor(table), "wood": props.woodwork(table), "fittings": props.fittings(table)}
    meshes[BALL] = sphere(table.ball_radius, Material(paint.ball, 0.5), 18)
    for rod in table.rods:
        figures = props.figures(table, rod)
        if paint.teams:
            figures = figures.having(COLOUR, colours.rgb(paint.teams[rod.team]))
        meshes[TURNING + rod.index] = joined([props.steel(table, rod), figures])
        meshes["handle", TURNING + rod.index] = props.handle(table, rod)
    return meshes


class Studio:
    """Needs a running QGuiApplication."""

    def __init__(self, table, size, paint):
        self._stack, self._table = ExitStack(), table
        self._stack.enter_context(opengl_context())
        # PyOpenGL must be imported after Qt has chosen its platform.
        from fuzbai_app.present.rendering import gpu

        self._gl, self._buffers = gpu.GL, gpu.ALL_BUFFERS
        pairs = ("lit", "plain"), ("lit", "textured"), ("shadow", "plain")
        programs = [gpu.Program(_SHADERS / f"{vert}.vert", _SHADERS / f"{frag}.frag") for vert, frag in pairs]
        self._solid, self._textured, self._shadow = programs
        self._canvas, self._parts, self._grass, self._wood = gpu.Canvas(), gpu.Solids(), gpu.Texture(), gpu.Texture()
        for held in (*programs, self._canvas, self._parts, self._grass, self._wood):
            self._stack.callback(held.release)
        self._canvas.resize(size)
        self._parts.fill(_meshes(table, paint))
        for texture, image, edge, blend in (
            (self._grass, _floor(table, paint), gpu.GL.GL_CLAMP_TO_EDGE, gpu.GL.GL_LINEAR),
            (self._wood, props.wood_image(), gpu.GL.GL_REPEAT, gpu.GL.GL_NEAREST),
        ):
            texture.allocate((image.width(), image.height()), bytes(image.constBits()), edge, blend)

    def picture(self, frame, phone):
        """RGB."""
        gl, (width, height), view = self._gl, self._canvas.size, phone.matrices()
        placed = poses(self._table, frame, view[1])
        numbers = *(TURNING + rod.index for rod in self._table.rods), BALL
        moving = {number: placed[number] for number in numbers if placed[number] is not OUT_OF_SIGHT}
        self._canvas.bind()
        gl.glClearColor(*colours.rgb(colours.BACKGROUND), 1.0)
        gl.glClear(self._buffers)
        gl.glFrontFace(gl.GL_CW)
        gl.glEnable(gl.GL_CULL_FACE)
        self._draw_cabinet(view)
        self._draw_shadows(view, moving)
        self._draw_solids(view, moving)
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        return cv2.flip(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), 0)

    def _use(self, program, view, tint=(1.0, 1.0, 1.0, 1.0)):
        program.use()
        self._gl.glUniformMatrix4fv(program.at("camera"), 1, False, np.ascontiguousarray(view[0].T, np.float32))
        for uniform, values in (("eye", view[1].tolist()), ("tint", tint), ("pose", STILL)):
            program.set(uniform, *values)

    def _draw_cabinet(self, view):
        gl = self._gl
        gl.glEnable(gl.GL_DEPTH_TEST)
        self._use(self._textured, view)
        self._wood.bind()
        self._textured.set("mapping", 0.9, 4.0, 4.0)
        self._parts.draw("wood")
        gl.glEnable(gl.GL_STENCIL_TEST)  # it marks the floor that shows, which is where shadows may fall
        gl.glStencilFunc(gl.GL_ALWAYS, 1, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        self._grass.bind()
        self._textured.set("mapping", 1 / self._table.length, 1 / self._table.width, 0.0)
        self._parts.draw("floor")

    def _draw_shadows(self, view, moving):
        gl = self._gl
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glStencilFunc(gl.GL_EQUAL, 1, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_ZERO)  # each pixel is shaded once
        self._use(self._shadow, view, (0.0, 0.03, 0.0, 0.3))
        for number, pose in moving.items():
            self._shadow.set("pose", *pose)
            self._parts.draw(number)
        gl.glDisable(gl.GL_STENCIL_TEST)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)

    def _draw_solids(self, view, moving):
        self._use(self._solid, view)
        self._parts.draw("fittings")
        for number, pose in moving.items():
            self._solid.set("pose", *pose)
            if number == BALL:
                self._solid.set("tint", 1.1, 1.08, 1.0, 1.0)
            else:
                self._parts.draw(("handle", number))
            self._parts.draw(number)

    def close(self):
        self._stack.close()
