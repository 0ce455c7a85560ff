"""Draws a scene with OpenGL 3.3. Every call needs the renderer's context to be current.

Without multisampling, the background is drawn only while the camera moves. Once it stands still, a few pictures
shifted by parts of a pixel are averaged, and that smooth background and its depth are copied for every later picture.
"""

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.quality import Quality
from fuzbai_app.present.rendering.background import Background
from fuzbai_app.present.rendering.foreground import Foreground, shaft_tints
from fuzbai_app.present.rendering.gl import GL
from fuzbai_app.present.rendering.gpu import ALL_BUFFERS, Canvas, Program, Size
from fuzbai_app.present.rendering.poses import BALL, BallMotion, poses
from fuzbai_app.present.rendering.shaders import Shaders
from fuzbai_app.present.scene import Scene

# In pixels. The first is none, since its depth is the one that is kept.
_SHIFTS = (0.0, 0.0), (0.2, 0.4), (-0.2, -0.4), (0.4, -0.2), (-0.4, 0.2)


class Renderer:
    def __init__(self) -> None:
        self._shaders = Shaders()
        self._background, self._foreground = Background(self._shaders), Foreground(self._shaders)
        self._canvas, self._kept = Canvas(), Canvas()
        self._ball = BallMotion()
        self._most_samples = int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES))
        self._shown: object = None  # all that the last background depended on
        self._averaged = 0  # pictures in the kept background

    @property
    def settled(self) -> bool:
        """False while drawing the same scene again would make it smoother."""
        return self._averaged == len(_SHIFTS)

    def draw(
        self,
        scene: Scene,
        view: tuple[Floats, Floats],
        quality: Quality,
        framebuffer: int,
        size: Size,
        shake: Size = (0, 0),
    ) -> None:
        """`view` is the camera's matrix and its eye, and `shake` shifts the picture by so many pixels."""
        camera, eye = view
        drawn = max(1, round(size[0] * quality.scale)), max(1, round(size[1] * quality.scale))
        samples = min(quality.samples, self._most_samples)
        self._canvas.resize(drawn, samples)
        self._kept.resize(drawn)
        self._foreground.load(scene, quality.close_detail if scene.camera else quality.detail)
        self._ball.follow(scene.frame, scene.table.ball_radius)
        placed = poses(scene.table, scene.frame, eye)
        self._shaders.place(scene.table, eye, self._ball.orientation, shaft_tints(scene), placed)
        self._shaders.aim(camera)
        GL.glFrontFace(GL.GL_CW)  # the view flips y
        _blend_by(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)

        shown = camera.tobytes(), drawn, samples, scene.table, scene.drives
        quick = shown != self._shown and not samples
        if samples or quick:
            self._shown, self._averaged = shown, len(_SHIFTS) if samples else 0
            self._canvas.bind()
            self._background.draw(scene, mipmaps=bool(samples), quick=quick)
        else:
            if not self.settled:
                self._refine(scene, camera)
            self._kept.copy_to(self._canvas, ALL_BUFFERS)
            self._canvas.bind()
        self._foreground.draw(scene, placed[BALL], self._ball.blur, quick or not quality.lit_by_pixel)

        if samples:
            self._canvas.copy_to(self._kept)
        self._deliver(self._kept if samples else self._canvas, framebuffer, size, shake)
        if quality.edges != "none":
            self._draw_region(self._shaders.edges, "whole picture" if quick and quality.edges == "all" else "outlines")

    def _refine(self, scene: Scene, camera: Floats) -> None:
        """Adds one more shifted picture to the kept background."""
        shifted = camera.copy()
        for axis, pixels in enumerate(_SHIFTS[self._averaged]):
            shifted[axis] += camera[3] * 2 * pixels / self._canvas.size[axis]
        self._shaders.aim(shifted)
        (self._canvas if self._averaged else self._kept).bind()
        self._background.draw(scene, mipmaps=False)
        if self._averaged:
            self._kept.bind()
            GL.glBlendColor(0, 0, 0, 1 / (self._averaged + 1))
            _blend_by(GL.GL_CONSTANT_ALPHA, GL.GL_ONE_MINUS_CONSTANT_ALPHA)
            self._draw_region(self._shaders.copy, "whole picture", blended=True)
            _blend_by(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)
        self._averaged += 1
        self._shaders.aim(camera)

    def _deliver(self, picture: Canvas, framebuffer: int, size: Size, shake: Size) -> None:
        picture.stretch_to(framebuffer, size)
        if any(shake):  # over the unshifted picture, which fills the edge that this one leaves
            picture.stretch_to(framebuffer, size, shake)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(*shake, *size)

    def _draw_region(self, program: Program, region: str, blended: bool = False) -> None:
        """Passes a region of the canvas through a shader, into the framebuffer that is bound."""
        for test in (GL.GL_DEPTH_TEST, GL.GL_STENCIL_TEST, GL.GL_CULL_FACE):
            GL.glDisable(test)
        (GL.glEnable if blended else GL.glDisable)(GL.GL_BLEND)
        program.use()
        self._canvas.texture.bind()
        self._foreground.parts.draw(region)

    def release(self) -> None:
        """Contexts share these, so they would outlive a widget."""
        for held in (self._shaders, self._background, self._foreground, self._canvas, self._kept):
            held.release()


def _blend_by(source: int, destination: int) -> None:
    GL.glBlendFuncSeparate(source, destination, GL.GL_ZERO, GL.GL_ONE)  # the picture stays opaque
