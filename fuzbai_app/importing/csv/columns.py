"""What each column holds, by its name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.runtime.errors import FuzbaiError

SKIP = "-"
ROD_ROLES = [f"rod{rod}_{part}" for rod in range(ROD_COUNT) for part in ("p", "fi")]
_BALL_ROLES = ["time", "dt", "date", "frame", "x", "y", "vx", "vy", "size", "confidence"]
ROLES = [SKIP, *_BALL_ROLES, *ROD_ROLES]
LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001}
DURATIONS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


def _names(**roles: str) -> dict[str, str]:
    return {name: role for role, names in roles.items() for name in names.split()}


_USUAL = {role.replace("_", ""): role for role in ROLES[1:]} | _names(
    time="t timestamp datetime seconds secs čas cas",
    dt="deltat δt deltatime timedelta timestep timediff interval frameinterval frameduration",
    frame="frames framenumber framenum frameno framenr frameid frameidx frameindex framecount framecounter coords",
    vx="velx xvel velocityx xvelocity speedx xspeed",
    vy="vely yvel velocityy yvelocity speedy yspeed",
    confidence="likelihood conf score prob probability certainty",
)
# These count only where no column has a usual name.
_RARER = _names(
    time="ts stamp sec elapsed elapsedtime frametime videotime unixtime epoch millis",
    frame="slice image imagenumber img",
    x="cx xc px xm u col column",
    y="cy yc py ym v row",
    size="radius diameter area",
    confidence="visible visibility detected found valid tracked",
)
_FILLERS = {"ball", "pos", "position", "center", "centre", "centroid", "coord", "coordinate", "location", "trajectory"}
_OTHER_QUANTITIES = {"a", "acc", "accel", "acceleration", "p", "d", "delta", "std", "err", "error", "min", "max"}
_UNIT = r"[cm]?m(?:[/_p]?s)?|px(?:[/_]s)?|pixels?|[muµn]?s|m?sec|seconds"
_WITH_UNIT = re.compile(rf"(.+?)[\s_(\[/]+({_UNIT})[)\]]?", re.IGNORECASE)
_SPELLINGS = {"sec": "s", "seconds": "s", "msec": "ms", "µs": "us"}


class Title(NamedTuple):
    role: str
    unit: str = ""
    owner: str = ""  # what it is about, as in puck.x
    rank: int = 0  # of several columns for one role, the lowest is meant


def is_unit(cell: str) -> bool:
    return bool(re.fullmatch(_UNIT, cell.strip(" ()[]"), re.IGNORECASE))


def named(title: str) -> Title:
    title, unit = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title.strip()[:80]), ""
    if parts := _WITH_UNIT.fullmatch(title):
        title, unit = parts[1], _SPELLINGS.get(parts[2].lower(), parts[2].lower())
    words = re.findall(r"[^\W\d_]+|\d+", title.lower())
    whole = "".join(words)
    owner = "ball" if "ball" in words or whole.startswith("ball") else ""
    core = [word for word in words if word not in _FILLERS and not word.isdigit()]
    bare = re.sub(r"^(ball)?(position|pos|center|centre)?|(position|pos)$", "", whole)
    for rank, (names, name) in enumerate(
        [(_USUAL, whole.removeprefix("ball")), (_USUAL, bare), (_USUAL, "".join(core)), (_RARER, "".join(core))]
    ):
        if name in names:
            return Title(names[name], unit, owner, rank)
    if 2 <= len(core) <= 4 and not _OTHER_QUANTITIES & set(core):
        for name, rest in ((core[-1], core[:-1]), (core[0], core[1:])):
            if _USUAL.get(name) in ("x", "y", "vx", "vy", "confidence"):
                return Title(_USUAL[name], unit, owner or "".join(rest), 4)
    return Title(SKIP, unit)


def is_header(cells: Sequence[str]) -> bool:
    return {"x", "y"} <= {named(cell).role for cell in cells[:200]}


def header_roles(header: Sequence[str]) -> list[str]:
    """If several columns suit a role, the ball's and the most plainly named gets it. Equal ones all keep it."""
    titles, roles = [named(title) for title in header], [SKIP] * len(header)
    xs = [title for title in titles if title.role == "x"]
    owner = min(xs, key=lambda title: (title.owner != "ball", title.rank)).owner if xs else ""
    for role in ROLES[1:]:
        merits = {
            n: (title.owner != owner and role not in ("time", "dt", "frame"), title.rank)
            for n, title in enumerate(titles)
            if title.role == role and (title.owner in (owner, "", "ball", "instance") or role == "x")
        }
        if role == "x" and owner != "ball":
            merits = {n: (False, rank) for n, (_, rank) in merits.items()}
        best = [n for n, merit in merits.items() if merit == min(merits.values())]
        for n in best[:1] if role in ("dt", "size", "confidence") else best:
            roles[n] = role
    if "y" in roles and header[roles.index("y")].lower().startswith("v") and xs and min(x.rank for x in xs) < 3:
        roles[roles.index("y")] = SKIP  # beside u it is a place, but beside x a speed
    return roles


def given_roles(names: Sequence[str]) -> list[str]:
    roles = [named(name).role for name in names]
    for name, role in zip(names, roles, strict=True):
        if role == SKIP and name.strip() != SKIP:
            raise FuzbaiError(f"Unknown column {name!r}. Use -, {', '.join(_BALL_ROLES)}, or rod0_p to rod7_fi.")
    return roles


def checked_roles(roles: list[str]) -> list[str]:
    if "time" not in roles:
        roles = ["time" if role == "date" else role for role in roles]
    for role in ROLES[1:]:
        if roles.count(role) > 1:
            raise FuzbaiError(f"Two columns could be {role}. Name the columns (--columns), with - for one to skip.")
    if not is_header(roles):
        raise FuzbaiError("Which columns are x and y? Name the columns, as in --columns time,x,y or x,y,-.")
    return roles
