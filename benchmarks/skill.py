"""Whether playing well is what wins: the sparring scripts at a person's seat, against any agents.

python benchmarks/skill.py [AGENT ...] [--scripts masher,aimer] [--games 40] [--assist some] [--table compact]

A game takes about 3 s of one core.
"""

import argparse
from collections import Counter

from scripts import SCRIPTS

from fuzbai_app import Team, load_table
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.play.matches.win_rate import rate_text
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST, Assist
from fuzbai_app.play.seats.roster import HUMAN, LADDER
from fuzbai_app.runtime.processes import parallel_map


def play(game):
    """The script's goals, the agent's, and what the script's hand did. Colours swap with the seed."""
    name, agent, seed, assist, table = game
    team, seats = Team(seed % 2), (Seat(HUMAN, assist=assist), Seat(agent))
    setup = Setup(seats[::-1] if team else seats, seed=seed, table=table)
    players = [seat_player(seat) for seat in setup.seats]
    with Match(setup, players) as match:
        script = SCRIPTS[name](players[team], match.table, seed)
        match.start()
        while match.referee.running:
            script.play(match.table.view(team, match.frame))
            match.tick()
        return match.referee.score[team], match.referee.score[1 - team], players[team].hands[0].deeds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=LADDER)
    parser.add_argument("--scripts", default=",".join(SCRIPTS))
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--assist", type=Assist, default=DEFAULT_ASSIST)
    parser.add_argument("--table", type=load_table, default="fuzbai")
    parser.add_argument("--seed", type=int, default=10_000, help="the first; tuning used those under 1000")
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    for name in given.scripts.split(","):
        for agent in given.agents:
            games = [(name, agent, given.seed + n, given.assist, given.table) for n in range(given.games)]
            results = list(parallel_map(play, games, given.jobs))
            won = sum(scored > conceded for scored, conceded, _ in results)
            scored, conceded = (sum(result[side] for result in results) for side in (0, 1))
            deeds = sum((Counter(result[2]._asdict()) for result in results), Counter())
            each = ", ".join(f"{count / len(games):.0f} {deed}" for deed, count in deeds.items())
            wins = f"wins {rate_text(won, len(games))} of {len(games)}"
            print(f"{name} against {agent}: {wins}, goals {scored} : {conceded}; a game has {each}", flush=True)


if __name__ == "__main__":
    main()
