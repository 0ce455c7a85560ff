"""What each column holds, by its name."""

import re
from collections.abc import Sequence

from fuzbai_app.errors import FuzbaiError

SKIP = "-"
ROD_ROLES = [f"rod{rod}_{part}" for rod in range(8) for part in ("p", "fi")]
ROLES = [SKIP, "time", "date", "frame", "x", "y", "vx", "vy", "size", *ROD_ROLES]
LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001}
DURATIONS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ALIASES = {
    **dict.fromkeys(("t", "timestamp", "datetime", "seconds", "secs", "čas", "cas"), "time"),
    **dict.fromkeys(("framenumber", "frameno", "frameid"), "frame"),
    **{
        f"{a}{axis}{b}": axis
        for axis in "xy"
        for a, b in (("pos", ""), ("", "pos"), ("position", ""), ("", "position"))
    },
    **{role.replace("_", ""): role for role in ROLES[1:]},
}
_UNIT = re.compile(r"(.+?)[\s_(\[/]+((?:[cm]?m)(?:[/_]?s)?|px|pixels?|[muµn]?s|sec|seconds)[)\]]?")


def named(title: str) -> tuple[str, str]:
    """A column's role, and its unit if the title gives one."""
    title, unit = title.strip().lower()[:60], ""
    if parts := _UNIT.fullmatch(title):
        title, unit = parts[1], {"sec": "s", "seconds": "s", "µs": "us"}.get(parts[2], parts[2])
    return _ALIASES.get(re.sub(r"[\W_]+", "", title).removeprefix("ball"), SKIP), unit


def is_header(cells: Sequence[str]) -> bool:
    return {"x", "y"} <= {named(cell)[0] for cell in cells[:200]}


def checked_roles(titles: Sequence[str], given: bool) -> list[str]:
    roles = [named(title)[0] for title in titles]
    for title, role in zip(titles, roles, strict=True):
        if given and role == SKIP and title.strip() != SKIP:
            raise FuzbaiError(f"Unknown column {title!r}. Use {', '.join(ROLES[:9])}, or rod0_p to rod7_fi.")
    if "date" in roles and "time" not in roles:
        roles[roles.index("date")] = "time"
    for role in ROLES[1:]:
        if roles.count(role) > 1:
            raise FuzbaiError(f"Two columns could be {role}. Name the columns (--columns), with - for one to skip.")
    if not is_header(roles):
        raise FuzbaiError("Which columns are x and y? Name the columns, as in --columns time,x,y or x,y,-.")
    return roles
