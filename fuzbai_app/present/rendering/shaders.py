"""The shaders, and the block of values that they all share."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.present.rendering.gl import GL
from fuzbai_app.present.rendering.gpu import Program
from fuzbai_app.present.rendering.poses import FACING, POSE_COUNT, Pose
from fuzbai_app.runtime.folders import RESOURCES

Tint = tuple[float, float, float, float]
_FOLDER = RESOURCES / "shaders"


class Shaders:
    def __init__(self) -> None:
        self._programs: list[Program] = []
        self.still, self.moving, self.shaft, self.ball = (
            self._link("surface", "surface", kind) for kind in ("STILL", "MOVING", "SHAFT", "BALL")
        )
        self.quick_still, self.quick_moving = (self._link("quick", "quick", kind) for kind in ("STILL", "MOVING"))
        self.shadow, self.unlit = self._link("shadow", "shadow"), self._link("unlit", "unlit")
        self.copy, self.edges = self._link("region", "copy"), self._link("region", "edges")
        self._block = GL.glGenBuffers(1)
        self._rest = np.empty(0)

    def _link(self, vertex: str, fragment: str, kind: str = "PLAIN") -> Program:
        names = f"#version 330 core\n#define {kind}\n#define POSE_COUNT {POSE_COUNT}\n#define FACING {FACING}\n"
        common = "".join((_FOLDER / f"{name}.glsl").read_text(encoding="utf-8") for name in ("common", "lighting"))
        program = Program(_FOLDER / f"{vertex}.vert", _FOLDER / f"{fragment}.frag", names + common)
        GL.glUniformBlockBinding(program.id, GL.glGetUniformBlockIndex(program.id, "Shared"), 0)
        self._programs.append(program)
        return program

    def place(self, table: Table, eye: Floats, ball: Floats, tints: Sequence[Tint], poses: Sequence[Pose]) -> None:
        """All but the camera, in the block's order. `ball` is its orientation. It takes effect with `aim`."""
        columns = ((*column, 0.0) for column in ball.T.tolist())
        rows = (*eye.tolist(), 1.0), (table.length, table.width, table.wall_height, 0.0), *columns, *tints, *poses
        self._rest = np.fromiter(chain.from_iterable(rows), float)

    def aim(self, camera: Floats) -> None:
        values = np.concatenate([camera.T.ravel(), self._rest], dtype=np.float32).tobytes()
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, 0, self._block)
        GL.glBufferData(GL.GL_UNIFORM_BUFFER, len(values), values, GL.GL_STREAM_DRAW)

    def release(self) -> None:
        for program in self._programs:
            program.release()
        GL.glDeleteBuffers(1, [self._block])
