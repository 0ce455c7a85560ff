"""Shaders and meshes as the graphics card holds them."""

import ctypes
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from fuzbai_app.runtime.folders import RESOURCES
from fuzbai_app.ui.viewport.gl import GL
from fuzbai_app.ui.viewport.mesh import Mesh

_VERTEX_BYTES = 40


class Program:
    def __init__(self, vertex: str, fragment: str) -> None:
        self.id = GL.glCreateProgram()
        for kind, name in ((GL.GL_VERTEX_SHADER, f"{vertex}.vert"), (GL.GL_FRAGMENT_SHADER, f"{fragment}.frag")):
            shader = GL.glCreateShader(kind)
            GL.glShaderSource(shader, (RESOURCES / "shaders" / name).read_text(encoding="utf-8"))
            GL.glCompileShader(shader)
            GL.glAttachShader(self.id, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self.id)
        if not GL.glGetProgramiv(self.id, GL.GL_LINK_STATUS):
            raise RuntimeError(f"The {vertex} and {fragment} shaders don't link: {GL.glGetProgramInfoLog(self.id)}")
        self.at = {n: GL.glGetUniformLocation(self.id, n) for n in ("camera", "eye", "pose", "tint", "mapping")}


class _VertexArray:
    def __init__(self) -> None:
        self._array = GL.glGenVertexArrays(1)
        self._buffers = GL.glGenBuffers(2)  # the vertices, and their order
        self.bind()
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[1])
        for index, (size, offset) in enumerate(((3, 0), (3, 12), (4, 24))):
            GL.glEnableVertexAttribArray(index)
            GL.glVertexAttribPointer(index, size, GL.GL_FLOAT, False, _VERTEX_BYTES, ctypes.c_void_p(offset))

    def bind(self) -> None:
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[0])

    def release(self) -> None:
        GL.glDeleteBuffers(2, self._buffers)


class Solids(_VertexArray):
    """Meshes under names. Triangles share their vertices, which a software renderer then lights only once."""

    def fill(self, meshes: Mapping[Hashable, Mesh]) -> None:
        self._spans: dict[Hashable, tuple[int, ctypes.c_void_p]] = {}
        vertices, order = b"", b""
        for name, mesh in meshes.items():
            rows = np.ascontiguousarray(mesh, np.float32).view(f"V{_VERTEX_BYTES}").ravel()
            distinct, indices = np.unique(rows, return_inverse=True)
            self._spans[name] = len(mesh), ctypes.c_void_p(len(order))
            order += (indices + len(vertices) // _VERTEX_BYTES).astype(np.uint32).tobytes()
            vertices += distinct.tobytes()
        self.bind()
        GL.glBufferData(GL.GL_ARRAY_BUFFER, len(vertices), vertices, GL.GL_STATIC_DRAW)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, len(order), order, GL.GL_STATIC_DRAW)

    def draw(self, name: Hashable) -> None:
        count, offset = self._spans[name]
        GL.glDrawElements(GL.GL_TRIANGLES, count, GL.GL_UNSIGNED_INT, offset)


class Strips(_VertexArray):
    """Triangle strips that change with every picture."""

    def draw(self, strips: Sequence[Mesh]) -> None:
        vertices, first = np.concatenate(strips, dtype=np.float32).tobytes(), 0
        self.bind()
        GL.glBufferData(GL.GL_ARRAY_BUFFER, len(vertices), vertices, GL.GL_DYNAMIC_DRAW)
        for strip in strips:
            GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, first, len(strip))
            first += len(strip)
