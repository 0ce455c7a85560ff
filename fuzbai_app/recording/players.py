"""Who held which rods. A log names a side `Ana`, or `Ana+Bo` in doubles, with the defender first."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.recording.log import GameSpan, Header, PositionSwap
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import is_plain, name_key

ALL_ROLES = tuple(Role)
UNNAMED = "red", "blue"
_DOUBLES = (Role.GOALKEEPER, Role.DEFENCE), (Role.MIDFIELD, Role.ATTACK)
LONGEST_NAME = 40  # characters


@dataclass(frozen=True)
class Participant:
    name: str
    team: Team
    roles: tuple[Role, ...] = ALL_ROLES  # at the start
    swaps: tuple[float, ...] = ()  # the times at which they and their partner changed positions

    def roles_at(self, time: float) -> tuple[Role, ...]:
        if bisect_right(self.swaps, time) % 2:
            return tuple(role for role in Role if role not in self.roles)
        return self.roles

    def holds(self, rod: int | None, time: float) -> bool:
        return rod is not None and ROD_TEAMS[rod] is self.team and ROD_ROLES[rod] in self.roles_at(time)

    def stints(self) -> list[tuple[tuple[float, float], tuple[Role, ...]]]:
        """Lists the first and the last moment of each time in one position, with its roles."""
        times = pairwise((-math.inf, *self.swaps, math.inf))
        return [((start, math.nextafter(end, start)), self.roles_at(start)) for start, end in times]


def participants(header: Header, swaps: Sequence[PositionSwap] = ()) -> list[Participant]:
    """Red's come first. Only people at a real table play doubles, since an agent may have a + in its name."""
    found = []
    for team, side in zip(Team, header.names, strict=True):
        names, times = names_of(side), tuple(swap.time for swap in swaps if swap.team is team)
        people = header.source == "import" or (header.source == "live" and header.is_person(team))
        if people and len(names) == len(set(map(name_key, names))) == len(_DOUBLES) and all(names):
            found += [Participant(name, team, roles, times) for name, roles in zip(names, _DOUBLES, strict=True)]
        else:
            found.append(Participant(side, team))
    return found


def ends_changed(red: str, blue: str) -> tuple[str, str]:
    """The figures stay, and the players walk round. A side without a name is called by its new colour."""
    return "red" if blue == "blue" else blue, "blue" if red == "red" else red


def changing_ends(games: Sequence[GameSpan], red: str, blue: str) -> tuple[GameSpan, ...]:
    """These sides play the first game, and change ends after each."""
    sides = (red, blue), ends_changed(red, blue)
    return tuple(GameSpan(game.start, game.end, *sides[number % 2]) for number, game in enumerate(games))


def renamed(games: Sequence[GameSpan], old: tuple[str, str], new: tuple[str, str]) -> tuple[GameSpan, ...]:
    """Gives the first game's players their new names in every game, whichever end and position they have there."""
    if all((game.red, game.blue) == UNNAMED for game in games):
        return changing_ends(games, *new)
    sides, people = dict(zip(old, new, strict=True)), dict[str, str]()
    for before, after in sides.items():
        if len(names_of(before)) == len(names_of(after)):
            people.update(zip(names_of(before), names_of(after), strict=True))

    def now(side: str) -> str:
        return sides.get(side) or "+".join(people.get(name, name) for name in names_of(side))

    return tuple(game._replace(red=now(game.red), blue=now(game.blue)) for game in games)


def read_sides(red: str, blue: str) -> tuple[str, str]:
    """Checks the sides' names as a user typed them, and returns them as a log holds them."""
    for side in (red, blue):
        names = names_of(side)
        if len(names) > len(_DOUBLES) or not all(0 < len(name) <= LONGEST_NAME and is_plain(name) for name in names):
            raise FuzbaiError(
                f"A side is NAME, or DEFENDER+ATTACKER, each of 1 to {LONGEST_NAME} characters, not {side[:100]!r}."
            )
    everyone = names_of(red) + names_of(blue)
    if twice := [name for name in everyone if sum(name_key(name) == name_key(other) for other in everyone) > 1]:
        raise FuzbaiError(f"Two players are called {twice[0]!r}. Give each a name of their own.")
    return "+".join(names_of(red)), "+".join(names_of(blue))


def names_of(side: str) -> list[str]:
    return [name.strip() for name in side.split("+")]
