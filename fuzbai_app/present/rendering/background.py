"""Draws all that stands still: the room, the cabinet and the drives' rails."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.rendering import cabinet, rods, room, surfaces
from fuzbai_app.present.rendering.gl import GL
from fuzbai_app.present.rendering.gpu import ALL_BUFFERS, Solids, Texture
from fuzbai_app.present.rendering.mesh import Mesh, joined
from fuzbai_app.present.rendering.shaders import Shaders
from fuzbai_app.present.scene import Scene

_FIELD = 1  # in the stencil, where the field shows


@lru_cache(4)
def _meshes(table: Table) -> dict[Hashable, Mesh]:
    meshes: dict[Hashable, Mesh] = {
        "plain": cabinet.fittings(table),
        "wood": cabinet.woodwork(table),
        "board": cabinet.boards(table),
        "field": cabinet.field(table),
        "planks": room.floor(table),
        "wall": room.walls(table),
    }
    return meshes | {team: joined(rods.slideway(table, r) for r in table.rods if r.team is team) for team in Team}


def begin_on_field() -> None:
    """From here, things are blended onto the field where it shows, ramps included, whatever their depth."""
    GL.glDisable(GL.GL_DEPTH_TEST)
    GL.glDisable(GL.GL_CULL_FACE)
    GL.glEnable(GL.GL_BLEND)
    GL.glEnable(GL.GL_STENCIL_TEST)
    GL.glStencilFunc(GL.GL_EQUAL, _FIELD, 0xFF)
    GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_KEEP)


def begin_solids() -> None:
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glEnable(GL.GL_CULL_FACE)
    GL.glDisable(GL.GL_BLEND)
    GL.glDisable(GL.GL_STENCIL_TEST)


class Background:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders, self._parts = shaders, Solids()
        self._textures: dict[str, Texture] = defaultdict(Texture)
        self._loaded: object = None

    def _load(self, scene: Scene, mipmaps: bool) -> None:
        table = scene.table
        if self._loaded != (table, mipmaps):
            self._loaded = table, mipmaps
            self._parts.fill(_meshes(table))
            for name, image in surfaces.of_table(table).items():
                self._textures[name].fill(image, mipmaps)

    def draw(self, scene: Scene, mipmaps: bool, quick: bool = False) -> None:
        """Near things come first, so that what they hide is never shaded."""
        self._load(scene, mipmaps)
        GL.glClearColor(*colours.rgb(colours.BACKGROUND), 1.0)
        GL.glClear(ALL_BUFFERS)
        begin_solids()
        (self._shaders.quick_still if quick else self._shaders.still).use()
        self._textures["plain"].bind()
        for team in scene.drives:
            self._parts.draw(team)
        for name in ("board", "plain", "wood"):
            self._draw_textured(name)
        GL.glEnable(GL.GL_STENCIL_TEST)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE)
        GL.glStencilFunc(GL.GL_ALWAYS, _FIELD, 0xFF)
        self._draw_textured("field")
        GL.glDisable(GL.GL_STENCIL_TEST)
        for name in ("planks", "wall"):
            self._draw_textured(name)

    def _draw_textured(self, name: str) -> None:
        self._textures[name].bind()
        self._parts.draw(name)

    def release(self) -> None:
        self._parts.release()
        for texture in self._textures.values():
            texture.release()
