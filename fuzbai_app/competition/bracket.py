"""The knock-out: agents against people, seeded from the qualification."""

from collections import defaultdict
from dataclasses import dataclass

from fuzbai_app.competition.model import Competition, CompetitionGame, KnockoutRound, TeamStatus
from fuzbai_app.competition.standings import Tally, standings

_PLACES = 16  # teams in the knock-out
BYE = -1  # in a team's place; None is a team that isn't known yet
_ROUNDS = {
    16: KnockoutRound.LAST_16,
    8: KnockoutRound.QUARTER_FINAL,
    4: KnockoutRound.SEMI_FINAL,
    2: KnockoutRound.FINAL,
}


@dataclass(frozen=True)
class Tie:
    round: KnockoutRound
    teams: tuple[int | None, int | None]
    games: tuple[CompetitionGame, ...] = ()  # the first team's agent against the second's people, and the reverse
    advantage: tuple[float, float] = (0.0, 0.0)
    total: tuple[float, float] = (0.0, 0.0)
    winner: int | None = None

    @property
    def begun(self) -> bool:
        """Until a tie has begun, its total is only the advantage from the qualification."""
        return any(game.settled for game in self.games)

    @property
    def loser(self) -> int | None:
        return None if self.winner is None else self.teams[self.winner == self.teams[0]]


class Bracket:
    """Until the qualification is over, the bracket shows how things would stand."""

    def __init__(self, competition: Competition) -> None:
        self._competition = competition
        self._ranked = [row.team.id for row in standings(competition)]
        self.seeds = self._ranked[:_PLACES]
        self.rounds: list[list[Tie]] = []
        self.third_place: Tie | None = None
        places = [0]
        while len(places) < len(self.seeds):  # best against worst, and the best two apart until the final
            places = [place for seed in places for place in (seed, 2 * len(places) - 1 - seed)]
        field: list[int | None] = [self.seeds[n] if n < len(self.seeds) else BYE for n in places]
        while len(field) > 1:
            ties = [self._tie(_ROUNDS[len(field)], *field[n : n + 2]) for n in range(0, len(field), 2)]
            if len(ties) == 2:
                self.third_place = self._tie(KnockoutRound.THIRD_PLACE, ties[0].loser, ties[1].loser)
            self.rounds.append(ties)
            field = [tie.winner for tie in ties]

    @property
    def ties(self) -> list[Tie]:
        """The ties are in the order of play."""
        ties = [tie for ties in self.rounds for tie in ties]
        return [*ties[:-1], self.third_place, ties[-1]] if self.third_place else ties

    @property
    def games(self) -> list[CompetitionGame]:
        return [game for tie in self.ties for game in tie.games] if self._competition.qualified else []

    @property
    def shows_advantage(self) -> bool:
        return any(tie.games and any(tie.advantage) and not tie.begun for tie in self.ties)

    def _tie(self, name: KnockoutRound, one: int | None, other: int | None) -> Tie:
        if one is None or other is None:
            return Tie(name, (one, other))
        if BYE in (one, other):
            return Tie(name, (one, other), winner=max(one, other))
        competition = self._competition
        games: tuple[CompetitionGame, ...] = competition.game(name, one, other), competition.game(name, other, one)
        scored, conceded = competition.pair_goals(one, other)
        lead = scored - conceded
        advantage = max(0, lead) / 2, max(0, -lead) / 2
        (a, b), (c, d) = (game.counted or (0, 0) for game in games)
        total = advantage[0] + a + d, advantage[1] + b + c
        present = [competition.teams[team].standing is TeamStatus.IN for team in (one, other)]
        better_seed = self.seeds.index(other) - self.seeds.index(one)
        winner = None
        if all(game.settled for game in games):
            winner = one if (total[0] - total[1] or lead or better_seed) > 0 else other
        elif not all(present):
            winner, games = one if (present[0] - present[1] or better_seed) > 0 else other, ()
        return Tie(name, (one, other), games, advantage, total, winner)

    def final_order(self) -> list[int]:
        """The list is empty until every tie is decided. Teams that went out in the same round rank by their seeds."""
        if not (self._competition.qualified and self.ties) or any(tie.winner is None for tie in self.ties):
            return []
        last = self.ties[: -3 if self.third_place else -2 : -1]
        order = [team for tie in last for team in (tie.winner, tie.loser)]
        for ties in self.rounds[::-1]:
            order += [team for team in self.seeds if any(team == tie.loser for tie in ties)]
        return [team for team in dict.fromkeys([*order, *self._ranked]) if team is not None and team != BYE]

    def tallies(self) -> dict[int, tuple[Tally, Tally]]:
        """Counts each team's knock-out games, once for its agent and once for its people."""
        tallies: dict[int, tuple[Tally, Tally]] = defaultdict(lambda: (Tally(), Tally()))
        for game in self.games:
            if score := game.counted:
                tallies[game.red][0].add(*score)
                tallies[game.blue][1].add(*score[::-1])
        return tallies
