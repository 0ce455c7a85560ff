"""The file that `fuzbai train` writes: plain arrays in an .npz, never pickled. See docs/reference/agent-files.md."""

import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.tactics.learned.features import Float32Array
from fuzbai_app.play.seats.learned.networks import LAYERS, shapes
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, replacing

FORMAT, VERSION = "fuzbai-agent", 1
MAX_BYTES = 16 * 2**20  # unpacked
CURVE_RIVALS = ("club", "blitz", "pro")
_TEXTS = ("format", "params", "table", "command")


@dataclass(frozen=True)
class Learned:
    weights: dict[str, Float32Array]  # those that play, and the critic's, with which training goes on
    params: Params = field(default_factory=Params)  # around which it was trained
    table: str = ""  # TOML
    command: str = ""  # a line for each run that went into it
    minutes: float = 0.0
    # A row for each checkpoint: minutes, and its share of the goals against each of CURVE_RIVALS.
    curve: np.ndarray = field(default_factory=lambda: np.empty((0, 4)))


def save_learned(learned: Learned, path: Path) -> None:
    about: dict[str, Any] = {"format": FORMAT, "format_version": VERSION, "params": learned.params.to_toml()}
    about |= {"table": learned.table, "command": learned.command, "minutes": learned.minutes, "curve": learned.curve}
    about.update(learned.weights)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **about)


def load_learned(path: Path) -> Learned:
    arrays = _read(path)
    if str(arrays.get("format")) != FORMAT:
        raise FuzbaiError(f"{path} holds arrays, but no agent from `fuzbai train`.")
    if str(version := arrays.get("format_version")) != str(VERSION):
        raise FuzbaiError(f"{path} is an agent of format version {version}, and this FuzbAI reads {VERSION}.")
    for name, shape in shapes(LAYERS).items():
        if name not in arrays or arrays[name].shape != shape:
            raise FuzbaiError(f"{path} is damaged: {name} is missing or not of the shape {shape}.")
    curve, minutes = arrays.get("curve", np.empty((0, 4))), arrays.get("minutes", np.zeros(()))
    if curve.shape[1:] != (4,) or minutes.shape or curve.dtype.kind != "f" or minutes.dtype.kind != "f":
        raise FuzbaiError(f"{path} is damaged: its curve or its minutes are not numbers of the right shape.")
    weights = {name: array for name, array in arrays.items() if name.endswith((".weights", ".bias"))}
    for name, array in weights.items():
        if array.dtype != np.float32 or not (np.abs(array) < 1e6).all():
            raise FuzbaiError(f"{path} is damaged: {name} must be finite 32-bit numbers.")
    _, params, table, command = (str(arrays.get(name, "")) for name in _TEXTS)
    return Learned(weights, Params.from_toml(params, str(path)), table, command, float(minutes), curve)


def _read(path: Path) -> dict[str, np.ndarray]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_BYTES or len(members) > 200:
                raise FuzbaiError(f"{path} is too large for an agent, which is at most {MAX_BYTES // 2**20} MiB.")
        with np.load(path, allow_pickle=False) as file:
            return {name: np.asarray(file[name]) for name in file}
    except FuzbaiError:
        raise
    except OSError as error:
        raise FuzbaiError(f"Cannot read the agent {path}: {cause(error)}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise FuzbaiError(f"{path} is no .npz file, or is cut short.") from None
    except (ValueError, MemoryError):
        raise FuzbaiError(f"{path} holds something other than plain arrays, which FuzbAI doesn't load.") from None
