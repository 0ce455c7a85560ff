"""Any built-in or learned agent in a batch's seats."""

from fuzbai_app.core.table.teams import Team
from fuzbai_app.learning.batch.games import BatchGames, BatchSeats
from fuzbai_app.play.seats.learned.player import LearnedPlayer
from fuzbai_app.play.seats.skilled import SkilledPlayer


def batch_seats(
    games: BatchGames, team: Team, player: SkilledPlayer, seed: int, tables: slice = slice(None)
) -> BatchSeats:
    if not isinstance(player, LearnedPlayer):
        return BatchSeats(
            games, team, lambda index: player.make(games.sim.table, seed + index), tables, player.weakness
        )
    from fuzbai_app.learning.batch.learned_seats import LearnedSeats  # its loops take a while to compile

    learned = player.learned
    return LearnedSeats(games, team, learned.weights, learned.params.drives, seed, tables, player.weakness)
