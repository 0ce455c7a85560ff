"""Named parameter sets: the shipped presets, and the user's own."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

from fuzbai_app.runtime.folders import RESOURCES, data_folder

MAX_NAME = 40


def set_path(name: str) -> Path:
    """Whatever a file system might read into the name is escaped."""
    stem = re.sub(r"[^\w -]", lambda found: quote(found[0], safe="").replace(".", "%2E"), name)
    return data_folder() / "parameters" / f"{stem}.toml"


def named_sets() -> dict[str, Path]:
    folders = RESOURCES / "presets", data_folder() / "parameters"
    return {unquote(path.stem): path for folder in folders for path in sorted(folder.glob("*.toml"))}
