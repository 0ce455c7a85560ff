"""SDL, set up to serve a window that isn't its own."""

import warnings

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it announces which binaries it loaded
    import sdl2

sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
sdl2.SDL_SetHint(b"SDL_JOYSTICK_THREAD", b"1")
sdl2.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")

__all__ = ["sdl2"]
