"""Where shipped resources and the user's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the folder inside the package; a checkout has it beside.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def data_folder() -> Path:
    """Settings, logs and parameter sets. `FUZBAI_HOME` moves it."""
    return Path(os.environ.get("FUZBAI_HOME") or platformdirs.user_data_path("fuzbai", appauthor=False))


def logs_folder() -> Path:
    return data_folder() / "logs"


def clips_folder() -> Path:
    """Among the user's videos, unless `FUZBAI_HOME` keeps everything in one place."""
    return data_folder() / "clips" if os.environ.get("FUZBAI_HOME") else platformdirs.user_videos_path() / "FuzbAI"


def tables_folder() -> Path:
    return data_folder() / "tables"


def compiled_folder() -> Path:
    return cache_folder() / "compiled"


def cache_folder() -> Path:
    """This folder holds what can be made again, such as compiled code. `FUZBAI_CACHE` moves it."""
    return Path(os.environ.get("FUZBAI_CACHE") or platformdirs.user_cache_path("fuzbai", appauthor=False))
