"""Naming a file in something that gets shared, without telling whose computer it is on.

What is shared holds a relative path and a key. The whole path stays in the user's own data folder, under that key.
"""

import getpass
import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.folders import data_folder

_VERSION = 1
_FOLDERS_OF_USERS = ("home", "users")  # what lies in these is named after someone
_SAMPLE_BYTES = 2**18
_KEY_DIGITS = 32


def shareable(path: Path, start: Path = Path()) -> str:
    """Returns the way from the folder `start` to the file, or only the file's name if that way would name a user."""
    try:
        relative = Path(os.path.relpath(path, start))
    except ValueError:  # Windows has no path from one drive to another
        return path.name
    users = [os.path.basename(os.path.expanduser("~"))]
    with suppress(KeyError, OSError):  # an account without a name
        users.append(getpass.getuser())
    names_user = any(
        re.search(rf"(?i)(?<![^\W_]){re.escape(user)}(?![^\W_])", str(relative.parent)) for user in users if user
    )
    enters_a_home = any(folder.lower() in _FOLDERS_OF_USERS for folder in relative.parent.parts)
    return path.name if names_user or enters_a_home else relative.as_posix()


def fingerprint(path: Path) -> str:
    """Returns a key that tells files apart by their size and first bytes. It is empty if the file can't be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.sha256(b"%d %b" % (path.stat().st_size, file.read(_SAMPLE_BYTES))).hexdigest()[:_KEY_DIGITS]
    return ""


def remember(key: str, path: Path) -> None:
    paths = dict.fromkeys(map(str, [path.absolute(), *recall(key)]))
    with suppress(FuzbaiError), replacing(_note(key)) as scratch:  # the relative path still serves without it
        scratch.write_text(json.dumps({"version": _VERSION, "paths": list(paths)}), encoding="utf-8")


def recall(key: str) -> list[Path]:
    """Lists where this computer has seen the file, the latest first."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if key.isalnum():
            return [Path(path) for path in json.loads(_note(key).read_bytes())["paths"]]
    return []


def reference(path: Path, start: Path) -> str:
    """Returns a key and a relative path in one text, for a file whose contents may change. `locate` reads it."""
    key = hashlib.sha256(os.fsencode(path)).hexdigest()[:_KEY_DIGITS]
    remember(key, path)
    return f"{key}:{shareable(path, start)}"


def locate(text: str, start: Path) -> str:
    """Returns the whole path that a `reference` stands for. Any other text is returned as it is."""
    if not (found := re.fullmatch(rf"(?s)([0-9a-f]{{{_KEY_DIGITS}}}):(.+)", text)):
        return text
    places = [*recall(found[1]), Path(os.path.normpath(start / found[2]))]
    return str(max(places, key=os.path.isfile))


def without_folders(text: str) -> str:
    """Cuts each whole path in a text, such as a traceback, down to its file's name."""
    return re.sub(r"""(?<![^\s"'(])(?:[A-Za-z]:)?(?:[\\/]+[^\\/\s"'][^\\/\n"]*)+[\\/]""", "", text)


def _note(key: str) -> Path:
    return data_folder() / "locations" / f"{key}.json"
