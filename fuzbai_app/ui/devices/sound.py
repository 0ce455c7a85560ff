"""Short synthesised sounds, and which of them a pair of frames makes."""

import math
from functools import cache

import numpy as np

from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tracking.touches import jolt, toucher
from fuzbai_app.runtime.streams import muted_stderr
from fuzbai_app.ui.devices.sdl import sdl2

_RATE = 22050  # samples a second
_AUDIBLE = 0.3  # m/s of change
_LONG_SOUND = 0.1  # s. With more than this left to play, a sound is not cut short


def _knock(pitch: float, seconds: float, rattle: float) -> Floats:
    time = np.arange(int(_RATE * seconds)) / _RATE
    noise = np.random.default_rng(0).uniform(-rattle, rattle, time.size) * np.exp(-time * 300)
    tone = np.sin(math.tau * pitch * time) + 0.4 * np.sin(math.tau * pitch * 2.3 * time)
    return np.asarray((tone * np.exp(-time * 6 / seconds) + noise) / (1.4 + rattle))


def _tune(*notes: tuple[float, float]) -> Floats:
    """The ball's thud in the goal, and then each pitch for its seconds."""
    return np.concatenate([_knock(130, 0.12, 0.8), *(0.7 * _knock(pitch, length, 0.0) for pitch, length in notes)])


def _with_crowd(tune: Floats) -> Floats:
    """Dull noise that swells and dies away."""
    roar = np.convolve(np.random.default_rng(0).uniform(-1, 1, tune.size), np.hanning(15) / 7, "same")
    swell = np.sin(np.pi * np.linspace(0, 1, tune.size) ** 0.6)
    return np.asarray(tune + 0.55 * roar * swell)


@cache
def _waves() -> dict[str, Floats]:
    return {
        "kick": _knock(620, 0.05, 0.9),
        "wall": _knock(210, 0.07, 0.4),
        "count": 0.5 * _knock(880, 0.08, 0.0),
        "goal": _with_crowd(_tune((523, 0.11), (659, 0.11), (784, 0.11), (1047, 0.8))),
        "conceded": _tune((311, 0.2), (233, 0.5)),
    }


def impact(table: Table, before: Frame, after: Frame) -> tuple[str, float] | None:
    """The sound, and its loudness from 0 to 1, of what the ball hit between two frames."""
    change = jolt(before, after)
    if not change > _AUDIBLE:
        return None
    return "wall" if toucher(table, before, after) is None else "kick", min(1.0, 0.15 + change / 6)


class Speaker:
    """Silent where there is no audio device."""

    def __init__(self) -> None:
        self._device = 0
        with muted_stderr():  # ALSA lists every card that it didn't find
            self._started = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) == 0
            if self._started:
                wanted = sdl2.SDL_AudioSpec(_RATE, sdl2.AUDIO_F32SYS, 1, 512)
                self._device = sdl2.SDL_OpenAudioDevice(None, 0, wanted, None, 0)
        if self._device:
            sdl2.SDL_PauseAudioDevice(self._device, 0)

    @property
    def queued(self) -> float:
        """Seconds of sound yet to be played."""
        return float(sdl2.SDL_GetQueuedAudioSize(self._device)) / 4 / _RATE if self._device else 0.0

    def play(self, name: str, loudness: float = 1.0) -> None:
        if not self._device or self.queued > _LONG_SOUND:
            return
        samples = (_waves()[name] * 0.6 * loudness).astype(np.float32).tobytes()
        sdl2.SDL_ClearQueuedAudio(self._device)
        sdl2.SDL_QueueAudio(self._device, samples, len(samples))

    def close(self) -> None:
        if self._device:
            sdl2.SDL_CloseAudioDevice(self._device)
        if self._started:
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
        self._device, self._started = 0, False
