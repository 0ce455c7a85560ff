"""pybullet, imported without the banner that it prints on standard error."""

import os
from typing import Any


def _import_quietly() -> Any:
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        import pybullet
    finally:
        os.dup2(saved, 2)
        os.close(saved)
    return pybullet


bullet = _import_quietly()
STEP = 0.001  # seconds
