"""Who held which rods. An imported log names a side `Ana`, or `Ana+Bo` in doubles, with the defender first."""

from dataclasses import dataclass

from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.recording.log import Header
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import is_plain, name_key

ALL_ROLES = tuple(Role)
_DOUBLES = (Role.GOALKEEPER, Role.DEFENCE), (Role.MIDFIELD, Role.ATTACK)
_LONGEST_NAME = 40  # characters


@dataclass(frozen=True)
class Participant:
    name: str
    team: Team
    roles: tuple[Role, ...] = ALL_ROLES


def participants(header: Header) -> list[Participant]:
    """Red's come first. Only an import has doubles, since an agent or a team may have a + in its name."""
    found = []
    for team, side in zip(Team, header.names, strict=True):
        names = _split(side)
        if header.source == "import" and len(names) == len(set(map(name_key, names))) == len(_DOUBLES) and all(names):
            found += [Participant(name, team, roles) for name, roles in zip(names, _DOUBLES, strict=True)]
        else:
            found.append(Participant(side, team))
    return found


def read_sides(red: str, blue: str) -> tuple[str, str]:
    """Checks the sides' names as a user typed them, and returns them as a log holds them."""
    for side in (red, blue):
        names = _split(side)
        if len(names) > len(_DOUBLES) or not all(0 < len(name) <= _LONGEST_NAME and is_plain(name) for name in names):
            raise FuzbaiError(
                f"A side is NAME, or DEFENDER+ATTACKER, each of 1 to {_LONGEST_NAME} characters, not {side[:100]!r}."
            )
    everyone = _split(red) + _split(blue)
    if twice := [name for name in everyone if sum(name_key(name) == name_key(other) for other in everyone) > 1]:
        raise FuzbaiError(f"Two players are called {twice[0]!r}. Give each a name of their own.")
    return "+".join(_split(red)), "+".join(_split(blue))


def _split(side: str) -> list[str]:
    return [name.strip() for name in side.split("+")]
