"""Changing where a recording is cut into games, and who plays in each. Games are numbered from 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import GameSpan, MatchLog, PositionSwap
from fuzbai_app.recording.players import changing_ends, ends_changed, names_of, read_sides
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.wording import clock_text, counted

SHORTEST_GAME = 1.0  # s


@dataclass(frozen=True)
class Cuts:
    """Each change returns new cuts, or is refused with the reason."""

    start: float  # of the recording
    end: float
    games: tuple[GameSpan, ...]  # at least one
    swaps: tuple[PositionSwap, ...] = ()

    @classmethod
    def of(cls, log: MatchLog) -> "Cuts":
        return cls(log.start, log.end, log.games or (GameSpan(log.start, log.end, *log.header.names),), log.swaps)

    def game(self, number: int) -> GameSpan:
        if not 1 <= number <= len(self.games):
            raise FuzbaiError(f"There is no game {number}: the recording has {counted(len(self.games), 'game')}.")
        return self.games[number - 1]

    def swaps_in(self, game: GameSpan) -> list[PositionSwap]:
        return [swap for swap in self.swaps if game.holds(swap.time)]

    def number_at(self, time: float) -> int | None:
        return next((n for n, game in enumerate(self.games, 1) if game.start <= time <= game.end), None)

    def cut(self, time: float) -> "Cuts":
        """In a game, this makes two of it. Outside the games, it adds one from here to the next."""
        if not self.start <= time < self.end:
            raise FuzbaiError(f"The recording runs from {clock_text(self.start)} to {clock_text(self.end)}.")
        if number := self.number_at(time):
            game = self.game(number)
            second = GameSpan(time, game.end, *ends_changed(game.red, game.blue))
            return self._replaced(number, 1, game._replace(end=time), second)
        earlier = sum(game.start < time for game in self.games)
        end, beside = [*(game.start for game in self.games), self.end][earlier], self.games[max(0, earlier - 1)]
        return self._replaced(earlier + 1, 0, GameSpan(time, end, *ends_changed(beside.red, beside.blue)))

    def joined(self, number: int) -> "Cuts":
        """Makes one game of this one and the next."""
        return self._replaced(number, 2, self.game(number)._replace(end=self.game(number + 1).end))

    def dropped(self, number: int) -> "Cuts":
        """What was played then stays in the log, and counts for nobody."""
        self.game(number)
        if len(self.games) == 1:
            raise FuzbaiError("A recording keeps at least one game.")
        return self._replaced(number, 1)

    def moved(self, number: int, start: float | None = None, end: float | None = None) -> "Cuts":
        """A neighbour that is in the way gives way."""
        game, games = self.game(number), list(self.games)
        start = game.start if start is None else max(start, self.start)
        end = game.end if end is None else min(end, self.end)
        games[: number - 1] = [one._replace(end=min(one.end, start)) for one in games[: number - 1]]
        games[number:] = [one._replace(start=max(one.start, end)) for one in games[number:]]
        games[number - 1] = game._replace(start=start, end=end)
        return self._with(games)

    def named(self, number: int, red: str, blue: str) -> "Cuts":
        """Later games follow, for as long as they had the same sides as the game before."""
        games = list(self.games)
        games[number - 1] = GameSpan(*self.game(number)[:2], *read_sides(red, blue))
        for index, (before, game) in enumerate(pairwise(self.games[number - 1 :]), number):
            sides = games[index - 1].red, games[index - 1].blue
            if (game.red, game.blue) == ends_changed(before.red, before.blue):
                sides = ends_changed(*sides)
            elif (game.red, game.blue) != (before.red, before.blue):
                break
            games[index] = GameSpan(game.start, game.end, *sides)
        return self._with(games)

    def swapped(self, team: Team, time: float) -> "Cuts":
        """Notes that these partners swap positions at this time, or takes back a swap that is within a second."""
        if near := [swap for swap in self.swaps if swap.team is team and abs(swap.time - time) <= SHORTEST_GAME]:
            return replace(self, swaps=tuple(swap for swap in self.swaps if swap not in near))
        if not (number := self.number_at(time)):
            raise FuzbaiError(f"No game is played at {clock_text(time)}.")
        if not _is_pair(self.game(number), team):
            raise FuzbaiError(f"{team.label.title()} needs two named players in game {number} to swap positions.")
        return replace(self, swaps=tuple(sorted([*self.swaps, PositionSwap(time, team)])))

    def found_again(self, games: Sequence[GameSpan]) -> "Cuts":
        first = self.games[0]
        return self._with(changing_ends(games or [GameSpan(self.start, self.end)], first.red, first.blue))

    def _replaced(self, number: int, count: int, *new: GameSpan) -> "Cuts":
        """If the sides simply changed ends after each game, they still do."""
        games, first = [*self.games[: number - 1], *new, *self.games[number - 1 + count :]], self.games[0]
        in_turn = self.games == changing_ends(self.games, first.red, first.blue)
        return self._with(changing_ends(games, first.red, first.blue) if in_turn else games)

    def _with(self, games: Sequence[GameSpan]) -> "Cuts":
        for number, game in enumerate(games, 1):
            if not game.end - game.start >= min(SHORTEST_GAME, self.end - self.start):
                raise FuzbaiError(f"That would leave less than a second of game {number}.")
        kept = (s for s in self.swaps if any(g.holds(s.time) and _is_pair(g, s.team) for g in games))
        return replace(self, games=tuple(games), swaps=tuple(kept))


def _is_pair(game: GameSpan, team: Team) -> bool:
    return len(names_of((game.red, game.blue)[team])) == 2
