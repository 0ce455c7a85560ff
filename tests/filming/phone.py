"""A phone over the table: where it is held, how it drifts, and what its lens and sensor do to the picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tests.filming.studio import PINK, Colours

_NEAR, _FAR = 0.2, 12.0


@dataclass(frozen=True)
class Look:
    size: tuple[int, int] = (1280, 720)  # of the upright picture
    fps: int = 60
    slant: float = 0.0  # degrees from straight down, toward red's end
    turn: float = 2.0  # degrees about the line of sight; 90 for a phone that is held upright over the table
    distance: float = 1.6  # m from the middle of the floor
    drift: float = 0.01  # of the picture's width, each way
    bend: float = 0.0  # how far a lens pulls the picture's corners in, as a share of their distance from its middle
    shutter: float = 1 / 250  # s
    light: float = 1.0  # share of the usual brightness
    softness: float = 0.8  # px
    noise: float = 3.0  # standard deviation, of 255
    colours: Colours = Colours()  # noqa: RUF009
    crf: int = 24
    codec: str = "libx264"  # or libx265
    ten_bit: bool = False
    rotation: int = 0  # degrees anticlockwise, by which a player must turn the stored picture
    uneven: bool = False  # a variable frame rate
    slowed: int = 1  # slow motion: the file's clock says that the clip took this many times as long
    seed: int = 0


# A club's evening light: the shutter stays open for most of a frame, and the picture is dark, grainy and compressed.
DIM = Look(fps=30, shutter=1 / 50, light=0.6, noise=5.0, drift=0.002, colours=PINK, crf=27)


class Phone:
    """Stands in for the window's `Viewpoint`, at the moment `time`."""

    def __init__(self, table, look):
        self.time, self._table, self._look = 0.0, table, look
        self._random = np.random.default_rng(look.seed)
        self._phases = self._random.uniform(0, 2 * math.pi, (2, 6))
        width, height = look.size
        self._half = np.array(look.size) / 2
        view, _ = self._view(np.zeros(6))
        rim = [(x, y, z, 1) for x in (-0.03, table.length + 0.03) for y in (0, table.width) for z in (0, 0.1)]
        seen = np.array(rim) @ view.T
        self.focal = 0.95 * (self._half / np.abs(seen[:, :2] / seen[:, 2:3]).max(axis=0)).min()  # px
        pixels = np.dstack(np.meshgrid(np.arange(width), np.arange(height))) + 0.5 - self._half
        self._lens = (pixels * self._spread(pixels) + self._half - 0.5).astype(np.float32)
        self._grain = self._random.normal(0, look.noise, (height + 64, width + 64, 3)).round().astype(np.int16)

    def _view(self, sway):
        table, look = self._table, self._look
        slant = math.radians(look.slant)
        back = np.array([-math.sin(slant), 0.0, math.cos(slant)])
        along, across = np.array([math.cos(slant), 0.0, math.sin(slant)]), np.array([0.0, 1.0, 0.0])
        basis = np.array([across, along, back] if look.slant else [along, -across, back])
        aimed = np.array([table.length * (0.5 - 0.08 * math.sin(slant)), table.width / 2, 0.0])
        eye = aimed + back * look.distance + sway[3:]
        view = np.eye(4)
        view[:3, :3] = cv2.Rodrigues(sway[:3] + np.array([0, 0, math.radians(look.turn)]))[0] @ basis
        view[:3, 3] = -view[:3, :3] @ eye
        return view, eye

    def matrices(self):
        slow, quick = np.sin(self._phases + np.outer((0.7, 2.9), np.linspace(0.7, 1.3, 6)) * self.time)
        view, eye = self._view((slow + 0.25 * quick) * self._look.drift * 0.6)
        lens = np.zeros((4, 4))
        lens[0, 0], lens[1, 1] = self.focal / self._half
        lens[2, 2:] = (_FAR + _NEAR) / (_NEAR - _FAR), 2 * _FAR * _NEAR / (_NEAR - _FAR)
        lens[3, 2] = -1.0
        return lens @ view, eye

    def _spread(self, offsets):
        return 1 + self._look.bend * (offsets**2).sum(axis=-1, keepdims=True) / (self._half @ self._half)

    def pixels(self, points):
        """Where points (n, 3) of the table show. A pixel's middle has whole numbers."""
        clip = np.column_stack([points, np.ones(len(points))]) @ self.matrices()[0].T
        bent = straight = clip[:, :2] / clip[:, 3:] * self._half * (1, -1)
        for _ in range(12):
            bent = straight / self._spread(bent)
        return bent + self._half - 0.5

    def develop(self, picture):
        width, height = self._look.size
        if self._look.bend:
            picture = cv2.remap(picture, self._lens, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(cv2.convertScaleAbs(picture, alpha=self._look.light), (5, 5), self._look.softness)
        left, top = self._random.integers(64, size=2)
        return cv2.add(picture, self._grain[top : top + height, left : left + width], dtype=cv2.CV_8U)
