"""Where the games of a recording begin and end.

A pause alone doesn't tell, since a time-out may outlast a change of ends. So the cuts are chosen together with the
score that wins a game, such that long pauses are cuts and every game ends at that score. Costs are log odds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.rules.goal_inference import Sighting, is_serve
from fuzbai_app.core.table.events import Call, Event, tally
from fuzbai_app.importing.account import Account
from fuzbai_app.recording.log import GameSpan, MatchLog
from fuzbai_app.recording.players import changing_ends
from fuzbai_app.runtime.wording import clock_text, counted

_MOVING = 0.15  # m/s
_IDLE = 2.5  # s without a moving ball, which end a spell of play
_DOWN_THE_TABLE = 0.2  # share of its length that the ball covers in play. A hand only brings it in from the side
_SHORTEST_BREAK, _BREAK_OVER_USUAL = 5.0, 1.5  # s, and times the usual wait for a serve
_SURE_BREAK = 100.0  # s, which is longer than any time-out
_MARGIN = 1.0  # s that a game keeps before and after its play
_MOST_SPELLS = 80  # in one game, between pauses that may be breaks
_WINNING_SCORES = {5: 0.0, 7: 0.5, 8: 0.5, 10: 0.5, 6: 1.0, 3: 3.0, 4: 3.0, 9: 3.0, 11: 3.0}  # and the cost of each
_WRONG_GOAL = 3.0  # the cost of a goal that must have been missed, or called wrongly
_HINTED_GOAL = 1.2  # of a missed goal, in a game that lost the ball from sight
_WON_BY_TWO = 2.0  # of a game that went on past the winning score
_ANY_SCORE, _ANY_GOAL = 5.0, 0.4  # of a game that no winning score explains, and of each of its goals
_UNFINISHED = 2.5  # of a game in which the recording stops
_WARM_UP, _PRACTICE = 0.5, 4.0  # of play that is no game: at the start, and later
_SERVED_PRACTICE, _UNSERVED_GOAL = 0.4, 1.2  # of a goal with a serve in such play, and of one without in a game
_SURE_CUT = 30.0  # what a cut at a sure break is worth
_PAUSE_WEIGHT, _BEST_PAUSE = 2.5, 2.8  # for each factor of e by which a pause is longer than twice the usual; at most


@dataclass(frozen=True)
class _Spell:
    """A time of play, with no pause in it that may be a break."""

    start: float
    end: float
    goals: tuple[Event, ...] = ()
    losses: int = 0  # times that the ball was gone without a goal


class _PlayedStretch(NamedTuple):
    spell: _Spell
    is_game: bool


def find_games(log: MatchLog, goals: int | None = None) -> tuple[GameSpan, ...]:
    """Returns none if the whole log is one game. `goals` win a game, and are worked out unless they are given."""
    spells = _spells(log)
    waits = [after.start - before.end for before, after in pairwise(spells) if before.goals]
    if not waits:
        return ()
    usual = max(_MARGIN, float(np.percentile(waits, 40)))
    spells = _merged(spells, 0.0 if goals else max(_SHORTEST_BREAK, _BREAK_OVER_USUAL * usual))
    scores, unserved = {goals: 0.0} if goals else _WINNING_SCORES, _unserved(log)
    tried = {score: _best_parts(spells, score, usual, unserved) for score in scores}
    score = min(scores, key=lambda one: scores[one] + tried[one][0])
    parts = tried[score][1]
    played = [part.spell for part in parts if part.is_game]
    nearly_won = sum(_game_cost(spell, score, is_last=False) < _WRONG_GOAL for spell in played)
    if nearly_won < 2 and all(_wrong_goals(spell.goals, score) for spell in played):
        parts = [_PlayedStretch(spell, True) for spell in _merged(spells, _SURE_BREAK)]
    games = [_span(log, part.spell, score) for part in parts if part.is_game and part.spell.goals]
    # Better to count a warm-up with serves than to lose the part of a game that came before a time-out.
    whole = _joined(spells)
    is_won = any(not _wrong_goals(whole.goals, one) for one, cost in scores.items() if cost < _WRONG_GOAL)
    if len(parts) == 1 or (len(games) == 1 and is_won and not unserved):
        return ()
    return changing_ends(_apart(games), *log.header.names)


def cut_into_games(log: MatchLog, account: Account) -> MatchLog:
    if games := find_games(log):
        scores = (log.score_between(game.start, game.end) or (0, 0) for game in games)
        listed = ", ".join(
            f"{red}:{blue} from {clock_text(game.start)}" for game, (red, blue) in zip(games, scores, strict=True)
        )
        account.inferred += f" The recording holds {counted(len(games), 'game')}: {listed}."
    if len(games) > 1:
        account.assumed.append("The players change ends after each game, and keep their positions.")
    return replace(log, games=games)


def _spells(log: MatchLog) -> list[_Spell]:
    """Each ends with a goal, or when the ball is gone or lies still."""
    frames, goals = log.frames, [event for event in log.events or () if event.call is Call.GOAL]
    moving = np.flatnonzero(np.hypot(*frames.ball_velocity[:, :2].T) > _MOVING)
    if not (goals and len(moving)):
        return []
    time, called = frames.time[moving], [goal.time for goal in goals]
    ends = (np.diff(time) > _IDLE) | (np.diff(np.searchsorted(called, time)) > 0)
    plays = [
        _Spell(float(frames.time[rows[0]]), float(frames.time[rows[-1]]))
        for rows in np.split(moving, np.flatnonzero(ends) + 1)
        if np.ptp(frames.ball_position[rows, 0]) > _DOWN_THE_TABLE * log.table.length
    ]
    endings = [_Spell(goal.time, goal.time, (goal,)) for goal in goals]
    endings += [_Spell(event.time, event.time, losses=1) for event in log.events or () if event.call is Call.OUT]
    spells: list[_Spell] = []
    for spell in sorted(plays + endings, key=lambda one: one.start):
        ends_the_last = spells and (spell.goals or spell.losses) and not spells[-1].goals
        if ends_the_last and (spell.goals or spell.start - spells[-1].end < _IDLE):
            spells[-1] = _joined((spells[-1], spell))
        elif not spell.losses:  # a hand that takes the ball away between rallies is no play
            spells.append(spell)
    return spells


def _merged(spells: Sequence[_Spell], shortest_pause: float) -> list[_Spell]:
    merged = list(spells[:1])
    for spell in spells[1:]:
        last = merged[-1]
        if spell.start - last.end < shortest_pause:
            merged[-1] = _joined((last, spell))
        else:
            merged.append(spell)
    return merged


def _joined(spells: Sequence[_Spell]) -> _Spell:
    goals = tuple(goal for one in spells for goal in one.goals)
    return _Spell(spells[0].start, max(one.end for one in spells), goals, sum(one.losses for one in spells))


def _unserved(log: MatchLog) -> set[Event]:
    """Returns the goals for which the ball was put down away from the halfway line, unless that is the custom here."""
    found, goals, served = set(), 0, False
    for event in log.events or ():
        if event.call is Call.SERVE:
            x, y, _ = log.frames.ball_position[log.frames.index_at(event.time)].tolist()
            served = served or is_serve(log.table, Sighting(x, y, math.nan, math.nan))
        elif event.call is Call.GOAL:
            if not served:
                found.add(event)
            goals, served = goals + 1, False
    return found if len(found) < goals / 2 else set()


def _wrong_goals(goals: Sequence[Event], winning: int) -> int:
    """Counts the calls that must be wrong if these goals are a whole game. It may have to be won by two."""
    score = [0, 0]
    for played, goal in enumerate(goals, 1):
        score[goal.team or 0] += 1
        if max(score) >= winning and abs(score[0] - score[1]) >= 2:
            return len(goals) - played
    if max(score) < winning:
        return winning - max(score)
    return int(score[0] == score[1])


def _game_cost(spell: _Spell, winning: int, is_last: bool) -> float:
    lacking, wrong = winning - max(tally(spell.goals)), _wrong_goals(spell.goals, winning)
    hinted = min(spell.losses, max(0, lacking))
    cost = _HINTED_GOAL * hinted + _WRONG_GOAL * (wrong - hinted) + _WON_BY_TWO * (lacking < 0)
    return min(cost, _UNFINISHED if is_last and lacking > 0 else _ANY_SCORE + _ANY_GOAL * len(spell.goals))


def _best_parts(
    spells: list[_Spell], winning: int, usual: float, unserved: set[Event]
) -> tuple[float, list[_PlayedStretch]]:
    """Finds the cheapest cuts by dynamic programming over the spells."""
    best: list[tuple[float, list[_PlayedStretch]]] = [(0.0, [])]
    for stop in range(1, len(spells) + 1):
        choices = []
        for first in {0, *range(max(0, stop - _MOST_SPELLS), stop)}:
            cost, parts = best[first]
            if first:
                cost += _cut_cost(spells[first].start - spells[first - 1].end, usual)
            spell = _joined(spells[first:stop])
            odd = len(unserved.intersection(spell.goals))
            as_game = _game_cost(spell, winning, is_last=stop == len(spells)) + _UNSERVED_GOAL * odd
            as_practice = (_PRACTICE if first else _WARM_UP) + _SERVED_PRACTICE * (len(spell.goals) - odd)
            choices.append((cost + as_game, [*parts, _PlayedStretch(spell, True)]))
            choices.append((cost + as_practice, [*parts, _PlayedStretch(spell, False)]))
        best.append(min(choices, key=lambda choice: choice[0]))
    return best[-1]


def _cut_cost(pause: float, usual: float) -> float:
    if pause >= _SURE_BREAK:
        return -_SURE_CUT
    return -min(_BEST_PAUSE, _PAUSE_WEIGHT * math.log(max(pause, _MARGIN) / (2 * usual)))


def _apart(games: list[GameSpan]) -> list[GameSpan]:
    """Where the margins of two games overlap, they meet halfway."""
    for index in range(1, len(games)):
        if (before := games[index - 1]).end > (after := games[index]).start:
            middle = (before.end + after.start) / 2
            games[index - 1 : index + 1] = before._replace(end=middle), after._replace(start=middle)
    return games


def _span(log: MatchLog, spell: _Spell, winning: int) -> GameSpan:
    """A game begins at its serve, unless the ball then lay waiting. One that was won ends with that goal."""
    serves = [e.time for e in log.events or () if e.call is Call.SERVE and 0 <= spell.start - e.time <= _IDLE]
    end = spell.end if _wrong_goals(spell.goals, winning) else spell.goals[-1].time
    return GameSpan(max(log.start, min([spell.start, *serves]) - _MARGIN), min(log.end, end + _MARGIN))
