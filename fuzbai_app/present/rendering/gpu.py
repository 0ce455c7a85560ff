"""Shaders, meshes, textures and pictures as the graphics card holds them."""

import ctypes
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.rendering.gl import GL
from fuzbai_app.present.rendering.mesh import COLOUR, COLUMNS, FINISH, NORMAL, POSITION, UV, Mesh, joined

Size = tuple[int, int]
_ATTRIBUTES = POSITION, NORMAL, COLOUR, FINISH, slice(UV.start, COLUMNS)
ALL_BUFFERS = GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT


def renderer_name() -> str:
    return str(GL.glGetString(GL.GL_RENDERER).decode(errors="replace"))


class Program:
    def __init__(self, vertex: Path, fragment: Path, header: str = "") -> None:
        """`header` goes before each source."""
        self.id = GL.glCreateProgram()
        for kind, path in ((GL.GL_VERTEX_SHADER, vertex), (GL.GL_FRAGMENT_SHADER, fragment)):
            shader = GL.glCreateShader(kind)
            GL.glShaderSource(shader, header + path.read_text(encoding="utf-8"))
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise RuntimeError(f"The shader {path.name} doesn't compile: {GL.glGetShaderInfoLog(shader)}")
            GL.glAttachShader(self.id, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self.id)
        if not GL.glGetProgramiv(self.id, GL.GL_LINK_STATUS):
            raise RuntimeError(f"{vertex.name} and {fragment.name} don't link: {GL.glGetProgramInfoLog(self.id)}")
        self._locations: dict[str, int] = {}

    def use(self) -> None:
        GL.glUseProgram(self.id)

    def at(self, uniform: str) -> int:
        if uniform not in self._locations:
            self._locations[uniform] = GL.glGetUniformLocation(self.id, uniform)
        return self._locations[uniform]

    def set(self, uniform: str, *values: float) -> None:
        """A vec3 or a vec4 of the program that is in use."""
        (GL.glUniform3f if len(values) == 3 else GL.glUniform4f)(self.at(uniform), *values)

    def release(self) -> None:
        GL.glDeleteProgram(self.id)


class _VertexArray:
    def __init__(self) -> None:
        self._array = GL.glGenVertexArrays(1)
        self._buffers = GL.glGenBuffers(2)  # the vertices, and their order
        self._bind_to_fill()
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[1])
        for index, columns in enumerate(_ATTRIBUTES):
            size, offset = columns.stop - columns.start, ctypes.c_void_p(4 * columns.start)
            GL.glEnableVertexAttribArray(index)
            GL.glVertexAttribPointer(index, size, GL.GL_FLOAT, False, 4 * COLUMNS, offset)

    def _bind_to_fill(self) -> None:
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[0])

    def release(self) -> None:
        GL.glDeleteBuffers(2, self._buffers)
        GL.glDeleteVertexArrays(1, [self._array])


class Solids(_VertexArray):
    """Meshes under names."""

    def fill(self, meshes: Mapping[Hashable, Mesh]) -> None:
        self._spans: dict[Hashable, tuple[int, ctypes.c_void_p]] = {}
        first = 0
        for name, mesh in meshes.items():
            self._spans[name] = mesh.triangles.size, ctypes.c_void_p(4 * first)
            first += mesh.triangles.size
        whole = joined(meshes.values())
        vertices, order = whole.vertices.astype(np.float32).tobytes(), whole.triangles.astype(np.uint32).tobytes()
        self._bind_to_fill()
        GL.glBufferData(GL.GL_ARRAY_BUFFER, len(vertices), vertices, GL.GL_STATIC_DRAW)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, len(order), order, GL.GL_STATIC_DRAW)

    def draw(self, name: Hashable) -> None:
        count, offset = self._spans[name]
        GL.glBindVertexArray(self._array)
        GL.glDrawElements(GL.GL_TRIANGLES, count, GL.GL_UNSIGNED_INT, offset)


class Strips(_VertexArray):
    """Triangle strips that change with every picture."""

    def draw(self, strips: Sequence[Floats]) -> None:
        vertices, first = np.concatenate(strips, dtype=np.float32).tobytes(), 0
        self._bind_to_fill()
        GL.glBufferData(GL.GL_ARRAY_BUFFER, len(vertices), vertices, GL.GL_DYNAMIC_DRAW)
        for strip in strips:
            GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, first, len(strip))
            first += len(strip)


class Texture:
    def __init__(self) -> None:
        self.id = GL.glGenTextures(1)

    def bind(self) -> None:
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.id)

    def allocate(self, size: Size, pixels: bytes | None, edge: int, blend: int = GL.GL_LINEAR) -> None:
        self.bind()
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, name, blend)
        for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, name, edge)

    def fill(self, image: QImage, mipmaps: bool) -> None:
        """From RGBA. It repeats."""
        self.allocate((image.width(), image.height()), bytes(image.constBits()), GL.GL_REPEAT)
        if mipmaps:
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
            GL.glTexParameterf(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_LOD_BIAS, -1.0)  # keeps lines sharp at a slant

    def release(self) -> None:
        GL.glDeleteTextures(1, [self.id])


class Canvas:
    """A picture to draw into, with depth and stencil. Without multisampling, its colours are also a texture."""

    def __init__(self) -> None:
        self.id, self.texture = GL.glGenFramebuffers(1), Texture()
        self._depth, self._colour = GL.glGenRenderbuffers(2)
        self.size, self._samples = (0, 0), 0

    def resize(self, size: Size, samples: int = 0) -> None:
        if (size, samples) == (self.size, self._samples):
            return
        self.size, self._samples = size, samples
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        self._attach(self._depth, GL.GL_DEPTH24_STENCIL8, GL.GL_DEPTH_STENCIL_ATTACHMENT)
        if samples:
            self._attach(self._colour, GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0)
        else:
            self.texture.allocate(size, None, GL.GL_CLAMP_TO_EDGE)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture.id, 0)

    def _attach(self, buffer: int, kind: int, attachment: int) -> None:
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
        GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, self._samples, kind, *self.size)
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        GL.glViewport(0, 0, *self.size)

    def copy_to(self, other: "Canvas", buffers: int = GL.GL_COLOR_BUFFER_BIT) -> None:
        self._read_into(other.id)
        GL.glBlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, buffers, GL.GL_NEAREST)

    def stretch_to(self, framebuffer: int, size: Size, offset: Size = (0, 0)) -> None:
        (width, height), (x, y) = size, offset
        blend = GL.GL_NEAREST if size == self.size else GL.GL_LINEAR
        self._read_into(framebuffer)
        GL.glBlitFramebuffer(0, 0, *self.size, x, y, x + width, y + height, GL.GL_COLOR_BUFFER_BIT, blend)

    def image(self) -> QImage:
        pixels = np.empty((*self.size[::-1], 4), np.uint8)
        self.bind()
        GL.glReadPixels(0, 0, *self.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        return QImage(pixels[::-1].tobytes(), *self.size, QImage.Format.Format_RGBX8888).copy()

    def _read_into(self, framebuffer: int) -> None:
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.id)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)

    def release(self) -> None:
        GL.glDeleteFramebuffers(1, [self.id])
        GL.glDeleteRenderbuffers(2, [self._depth, self._colour])
        self.texture.release()
