import csv
import socket
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.competition import listings, organiser, store
from fuzbai_app.competition.bracket import BYE, Bracket
from fuzbai_app.competition.model import (
    CompetitionGame,
    Entrant,
    Format,
    GameEnd,
    GameState,
    KnockoutRound,
    double_round_robin,
)
from fuzbai_app.competition.standings import standings
from fuzbai_app.competition.store import Store
from tests.support import FIXTURES, copy_of

A, B, C, D, E = range(1, 6)
# The paper has no qualification scores. These are made up to give its won/drawn/lost counts and its advantages.
PAIRS = {
    (A, B): ((1, 0), (1, 0)), (A, C): ((4, 0), (4, 0)), (A, D): ((5, 0), (5, 0)), (A, E): ((1, 0), (1, 0)),
    (D, B): ((1, 0), (2, 2)), (D, C): ((1, 0), (1, 0)), (E, D): ((1, 0), (1, 0)),
    (B, E): ((0, 0), (1, 1)), (B, C): ((2, 0), (1, 0)), (C, E): ((2, 0), (1, 0)),
}  # fmt: skip
# Its table 2: teams, advantage, people 1 : agent 2, agent 1 : people 2, total.
KNOCK_OUT = [
    (KnockoutRound.QUARTER_FINAL, (C, E), (1.5, 0), (0, 0), (0, 1), (1.5, 1)),
    (KnockoutRound.SEMI_FINAL, (A, C), (4, 0), (5, 0), (1, 3), (10, 3)),
    (KnockoutRound.SEMI_FINAL, (B, D), (0, 0.5), (2, 3), (1, 1), (3, 4.5)),
    (KnockoutRound.THIRD_PLACE, (C, B), (0, 1.5), (4, 3), (1, 3), (5, 7.5)),
    (KnockoutRound.FINAL, (A, D), (5, 0), (5, 1), (2, 2), (12, 3)),
]


def opened(folder, count=5, scoring=2024):
    store.create(folder, Format(scoring), [Entrant(n, chr(64 + n), "idle") for n in range(1, count + 1)])
    return Store(folder)


def qualify(kept, pairs=PAIRS):
    for (one, other), (first, second) in pairs.items():
        organiser.set_score(kept, CompetitionGame(one, other), first)
        organiser.set_score(kept, CompetitionGame(other, one), second[::-1])


def play_knock_out(kept):
    for name, (one, other), _, people_first, agent_first, _ in KNOCK_OUT:
        organiser.set_score(kept, CompetitionGame(other, one, name), people_first[::-1])
        organiser.set_score(kept, CompetitionGame(one, other, name), agent_first)


def is_the_papers(competition):
    rows = [(r.team.name, *vars(r.results).values(), r.points) for r in standings(competition)]
    assert rows == [("A", 8, 0, 0, 24), ("D", 3, 1, 4, 10), ("B", 2, 3, 3, 9), ("E", 2, 2, 4, 8), ("C", 2, 0, 6, 6)]
    bracket = Bracket(competition)
    for tie, (name, teams, advantage, *_, total) in zip([t for t in bracket.ties if t.games], KNOCK_OUT, strict=True):
        way = 1 if tie.teams == teams else -1
        assert (tie.round, tie.teams[::way], tie.advantage[::way], tie.total[::way]) == (name, teams, advantage, total)
    assert tuple(map(str, bracket.tallies()[A])) == ("0W 1D 1L", "2W 0D 0L")
    return bracket.final_order() == [A, D, B, C, E]


def test_the_papers_results_are_reproduced(tmp_path):
    with opened(tmp_path) as kept:
        qualify(kept)
        play_knock_out(kept)
        assert is_the_papers(kept.read())


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_of_each_version_opens(tmp_path, version):
    with Store(copy_of(FIXTURES / f"competition-v{version}.sqlite", tmp_path, store.FILE)) as kept:
        assert is_the_papers(kept.read())


@pytest.mark.parametrize(("scoring", "title", "won"), [(2024, "Won", 2), (2026, "Pairs won", 1)])
def test_the_standings_say_what_they_count(tmp_path, scoring, title, won):
    with opened(tmp_path, 2, scoring) as kept:
        qualify(kept, {(A, B): ((1, 0), (1, 0))})
        header, rows = listings.standings_table(kept.read())
    assert dict(zip(header, rows[0], strict=True))[title] == won


def test_2026_scores_each_pair_once_it_is_complete(tmp_path):
    with opened(tmp_path, 3, 2026) as kept:
        qualify(kept, {(A, B): ((5, 0), (3, 4)), (B, C): ((1, 0), (0, 1))})
        organiser.set_score(kept, CompetitionGame(C, A), (5, 0))
        assert {r.team.name: (r.games, r.points) for r in standings(kept.read())} == {
            "A": (3, 3),
            "B": (4, 1),
            "C": (3, 1),
        }
        organiser.void(kept, CompetitionGame(A, C))
        assert [(r.team.name, r.points) for r in standings(kept.read())] == [("C", 4), ("A", 3), ("B", 1)]


@pytest.mark.parametrize("count", [2, 5, 16])
def test_every_pair_meets_in_both_colours_and_no_team_twice_in_a_round(count):
    games = double_round_robin(range(count))
    assert sorted(games) == [(a, b) for a in range(count) for b in range(count) if a != b]
    for first in range(0, len(games), count // 2):
        assert max(Counter(sum(games[first : first + count // 2], ())).values()) == 1


@pytest.mark.parametrize(
    ("count", "first_round"),
    [
        (2, [(1, 2)]),
        (3, [(1, BYE), (2, 3)]),
        (6, [(1, BYE), (4, 5), (2, BYE), (3, 6)]),
        (18, [(1, 16), (8, 9), (4, 13), (5, 12), (2, 15), (7, 10), (3, 14), (6, 11)]),
    ],
)
def test_level_ties_go_to_the_better_seed_through_any_bracket(tmp_path, count, first_round):
    with opened(tmp_path, count) as kept:
        with kept.changing() as competition:
            for game in competition.qualification:
                kept.put_game(
                    CompetitionGame(game.red, game.blue, KnockoutRound.QUALIFICATION, GameState.FINISHED, (0, 0))
                )
        assert [tie.teams for tie in Bracket(kept.read()).rounds[0]] == first_round
        while games := [game for game in Bracket(kept.read()).games if not game.settled]:
            organiser.set_score(kept, games[0], (1, 1))
        assert Bracket(kept.read()).final_order() == list(range(1, count + 1))


def test_a_level_tie_goes_to_the_winner_of_the_qualification_pair(tmp_path):
    with opened(tmp_path) as kept:
        qualify(kept, PAIRS | {(C, E): ((1, 0), (1, 0))})
        organiser.set_score(kept, CompetitionGame(E, C, KnockoutRound.QUARTER_FINAL), (1, 0))
        organiser.set_score(kept, CompetitionGame(C, E, KnockoutRound.QUARTER_FINAL), (0, 0))
        tie = Bracket(kept.read()).rounds[0][1]
        assert (tie.teams, tie.total, tie.winner) == ((E, C), (1, 1), C)


def test_corrections_and_withdrawals_carry_through_and_lose_nothing(tmp_path):
    with opened(tmp_path) as kept:
        organiser.withdraw(kept, "a")
        qualify(kept)
        assert [row.games for row in standings(kept.read())] == [6] * 4
        organiser.withdraw(kept, "A", undo=True)
        play_knock_out(kept)
        organiser.set_score(kept, CompetitionGame(B, D, KnockoutRound.SEMI_FINAL), (5, 1))
        assert (Bracket(kept.read()).ties[-1].teams, Bracket(kept.read()).final_order()) == ((A, B), [])
        organiser.withdraw(kept, "A")
        assert Bracket(kept.read()).ties[-1].winner == B
        organiser.set_score(kept, CompetitionGame(B, D, KnockoutRound.SEMI_FINAL), (1, 1))
        assert is_the_papers(kept.read())
        organiser.enter_result(
            kept, CompetitionGame(A, B), GameEnd((0, 5))
        )  # from a table that began before the score was entered
        assert is_the_papers(kept.read())


def test_names_stay_text_and_clashes_are_refused_by_name(tmp_path):
    with opened(tmp_path, 0) as kept, socket.create_server(("127.0.0.1", 0)) as taken:
        for name in ("=1+1", "Žoga", "../'; DROP TABLE teams"):
            organiser.register(kept, name, "club")
        with pytest.raises(FuzbaiError, match="already a team named ŽOGA"):
            organiser.register(kept, " Z\u030cOGA", "pro")
        with pytest.raises(FuzbaiError, match=f"Late: Port {taken.getsockname()[1]} is taken"):
            organiser.register(kept, "Late", "remote", taken.getsockname()[1])
        listings.save_standings(kept.read(), tmp_path / "s.csv")
    rows = csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines())
    assert [row["Team"] for row in rows] == ["'=1+1", "Žoga", "../'; DROP TABLE teams"]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 4", "newer version"),
        ("PRAGMA application_id = 7", "not a FuzbAI"),
        ("DELETE FROM format", "Cannot use"),
    ],
)
def test_a_strange_file_is_named(tmp_path, statement, cause):
    opened(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / store.FILE, isolation_level=None)) as database:
        database.execute(statement)
    with pytest.raises(FuzbaiError, match=cause):
        Store(tmp_path)
