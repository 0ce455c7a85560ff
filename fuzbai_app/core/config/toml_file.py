"""Reading a parameter file or a table file as people type them, and saying what is wrong with one."""

import difflib
import re
import reprlib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause

MAX_BYTES = 64 * 1024
MAX_DEPTH = 8
_AS_TYPED = re.compile(
    r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|=[ \t]*[-+]?\d+,(?=\d)|=[ \t]*(?:true|false)\b""", re.IGNORECASE
)


def _read(path: Path, kind: str) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise FuzbaiError(f"{path}: a {kind} is at most {MAX_BYTES // 1024} KiB.")
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise FuzbaiError(f"Cannot read the {kind} {path}: {cause(error)}.") from None
    except UnicodeDecodeError:
        raise FuzbaiError(f"{path} is not UTF-8 text. Save the {kind} as UTF-8.") from None


def parse_file(path: Path, kind: str) -> dict[str, Any]:
    """An empty file, as a failed save leaves, is refused so that it doesn't pass for the defaults."""
    tree = parse(_read(path, kind), str(path))
    if not tree.keys() - {"format_version"}:
        raise FuzbaiError(f"The {kind} {path} is empty: it sets no values.")
    return tree


def parse(text: str, origin: str) -> dict[str, Any]:
    """The file's tree, with its keys in lower case."""
    # tomllib's time grows with the square of a dotted key's length.
    if re.search(rf"^[^#=\n.]*(\.[^#=\n.]*){{{MAX_DEPTH}}}", text, re.MULTILINE):
        raise FuzbaiError(f"{origin}: keys are nested more than {MAX_DEPTH} deep.")
    try:
        return _folded(tomllib.loads(_as_toml(text)), origin)
    except RecursionError:
        raise FuzbaiError(f"{origin}: values are nested too deeply.") from None
    except FuzbaiError:
        raise
    except ValueError as error:
        raise FuzbaiError(f"{origin} is not valid TOML: {error}.") from None


def _folded(tree: dict[str, Any], origin: str) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in tree.items():
        if key.lower() in folded:
            raise FuzbaiError(f"{origin}: {key.lower()} is given twice, in different letter case.")
        folded[key.lower()] = _folded(value, origin) if isinstance(value, dict) else value
    return folded


def _as_toml(text: str) -> str:
    """People type 0,4 and True. tomllib refuses both and has no hook for values, so they are rewritten beforehand."""
    return _AS_TYPED.sub(lambda found: found[1] or found[0].replace(",", ".").lower(), text)


def explain(error: ValidationError, origin: str, allowed: Mapping[str, str]) -> FuzbaiError:
    """The first few faults, each under its key."""
    faults = []
    for fault in error.errors()[:5]:
        key, value = ".".join(str(part) for part in fault["loc"]), fault["input"]
        if key in allowed:
            faults.append(f"{key} must be {allowed[key]}, not {reprlib.repr(value)}")
        elif fault["type"] == "extra_forbidden":
            while isinstance(value, dict) and value:
                name, value = next(iter(value.items()))
                key += f".{name}"
            close = difflib.get_close_matches(key[:80], allowed, n=1)
            faults.append(f"unknown key {key[:80]}" + (f" (did you mean {close[0]}?)" if close else ""))
        else:
            faults.append(f"{key} must be a section, written [{key}]")
    return FuzbaiError(f"{origin}: {'; '.join(faults)}.")
