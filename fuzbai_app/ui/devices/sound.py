"""Plays the table's sounds."""

import numpy as np

from fuzbai_app.present.sounds import RATE, VOLUME, mixed, wave
from fuzbai_app.runtime.streams import muted_stderr
from fuzbai_app.ui.devices.sdl import sdl2


class Speaker:
    """Silent where there is no audio device."""

    def __init__(self) -> None:
        self._device, self._playing = 0, np.zeros(0)
        with muted_stderr():  # ALSA lists every card that it didn't find
            self._started = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) == 0
            if self._started:
                wanted = sdl2.SDL_AudioSpec(RATE, sdl2.AUDIO_F32SYS, 1, 1024)
                self._device = sdl2.SDL_OpenAudioDevice(None, 0, wanted, None, 0)
        if self._device:
            sdl2.SDL_PauseAudioDevice(self._device, 0)

    @property
    def queued(self) -> float:
        """Seconds of sound yet to be played."""
        return float(sdl2.SDL_GetQueuedAudioSize(self._device)) / 4 / RATE if self._device else 0.0

    def play(self, name: str, loudness: float = 1.0) -> None:
        """Over what is still sounding."""
        if not self._device:
            return
        rest = self._playing[len(self._playing) - round(self.queued * RATE) :]
        self._playing = mixed([(0.0, rest), (0.0, wave(name) * VOLUME * loudness)])
        samples = self._playing.clip(-1, 1).astype(np.float32).tobytes()
        sdl2.SDL_ClearQueuedAudio(self._device)
        sdl2.SDL_QueueAudio(self._device, samples, len(samples))

    def close(self) -> None:
        if self._device:
            sdl2.SDL_CloseAudioDevice(self._device)
        if self._started:
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
        self._device, self._started = 0, False
