"""The two teams and the four roles of a rod."""

from enum import IntEnum


class Team(IntEnum):
    """The value indexes every `[red, blue]` pair."""

    RED = 0
    BLUE = 1

    @property
    def opponent(self) -> "Team":
        return Team.BLUE if self is Team.RED else Team.RED

    @property
    def label(self) -> str:
        return self.name.lower()

    @property
    def forward(self) -> int:
        """The sign of x in which this team attacks."""
        return 1 if self is Team.RED else -1


class Role(IntEnum):
    """The value is the drive's number."""

    GOALKEEPER = 1
    DEFENCE = 2
    MIDFIELD = 3
    ATTACK = 4

    @property
    def label(self) -> str:
        return self.name.lower()
