"""Advice from a player's games: the statistics that stand out, in words and with their moments."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.analysis.advice.evidence import LEAST_EVIDENCE, MeasureEvidence, weigh
from fuzbai_app.analysis.advice.measures import CELLS, COUNT, Samples, take_samples, tally
from fuzbai_app.analysis.advice.results import Advice, LogMoment, RodFinding
from fuzbai_app.analysis.advice.sides import Side, is_familiar, pooled_players, side_of
from fuzbai_app.analysis.advice.wording import shown
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.sight import TimeSeen
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.players import Participant
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.wording import counted

RECENT = 20  # games; older ones no longer say how someone plays
_MOST, _MOST_FOR_A_ROD = 5, 2  # findings, in all and for one rod
_MOST_MOMENTS = 30  # that one finding links to
Played = tuple[Side, list[Samples]]


def played(analysis: Analysis) -> list[Played]:
    """Returns red's side of a game, and then blue's."""
    log, samples = analysis.log, take_samples(analysis)
    tallies = np.array([tally(one) for one in samples])
    totals = is_familiar(log), analysis.in_sight(), log.score, tallies
    return [(side_of(log.path, log.header, team, *totals), samples[team]) for team in Team]


def own_play(side: Side, samples: list[Samples], player: Participant) -> Played:
    """Leaves out what a rod did while a partner held it."""
    own = [
        [(time, value) for time, value in cell if role in player.roles_at(time)]
        for cell, (role, _) in zip(samples, CELLS, strict=True)
    ]
    return replace(side, tallies=np.array([tally(own), side.tallies[1]])), own


def _finding(player: str, games: Sequence[Played], evidence: MeasureEvidence, cell: int) -> RodFinding:
    (role, measure), worse, usual = CELLS[cell], float(evidence.worse[cell]), float(evidence.usual[cell])
    occasions = [
        (LogMoment(side.log, time, side.team), value) for side, samples in games for time, value in samples[cell]
    ]
    values = np.array([value for _, value in occasions])
    beyond = (values - usual) * measure.worse * np.sign(worse)
    # The clearest cases. Of equally clear ones, the latest.
    clearest = np.argsort(beyond, kind="stable")[-_MOST_MOMENTS:]
    moments = tuple(occasions[index][0] for index in np.sort(clearest[beyond[clearest] > 0]))
    count, value = int(np.count_nonzero(beyond > 0)), shown(float(values.mean()), measure.unit)
    weakness = measure.every_time if measure.every_time and count == len(values) else measure.weakness
    template, person = weakness if worse > 0 else measure.strength, games[-1][0].person
    sentence = template.format(count=count, out_of=len(values), value=value, rest=shown(count / len(values), "%"))
    if measure.is_share and worse < 0:
        usual = 1 - usual
    return RodFinding(
        player,
        role,
        measure.key,
        f"{'Your' if person else 'The'} {role.label} {sentence}. At this level, {shown(usual, measure.unit)} is usual.",
        measure.advice if worse > 0 else "",
        count,
        len(values),
        abs(worse),
        moments,
        measure.practice if worse > 0 else None,
        person,
    )


def strongest(evidence: Iterable[float]) -> list[int]:
    """Returns the cells with enough evidence, and only so many that one rod doesn't fill the list."""
    chosen: list[int] = []
    for cell, weight in sorted(enumerate(evidence), key=lambda pair: -pair[1]):
        if weight >= LEAST_EVIDENCE and sum(CELLS[other][0] is CELLS[cell][0] for other in chosen) < _MOST_FOR_A_ROD:
            chosen.append(cell)
    return chosen[:_MOST]


def _basis(sides: Sequence[Side], evidence: MeasureEvidence, found: bool) -> str:
    seen = TimeSeen.total(side.in_sight for side in sides).in_words
    if not any(side.tallies[..., COUNT].any() for side in sides):
        return f"These logs don't show what each rod did, so there is no advice. {seen}".strip()
    parts = [
        f"From {counted(len(sides), 'game')}, compared with the opponent and with simulated agents "
        f"rated about {max(0, round(evidence.player.level, -2)):.0f}."
    ]
    if seen:
        parts.append(f"{seen} The advice rests only on what was seen.")
    if any(side.opponent_rating is None for side in sides):
        parts.append("An opponent's level is unknown, and was estimated from the play.")
    if not all(side.familiar for side in sides):
        parts.append("The agents played on FuzbAI's simulated table, so more evidence is asked for here.")
    if not found:
        parts.append(
            "No weakness is clear enough to tell from chance"
            + ("; more games may show one." if len(sides) < 10 else ".")
        )
    return " ".join(parts)


def advise(player: str, games: Sequence[Played]) -> Advice:
    if not games:
        return Advice(player, False, 0, (), (), "Drills and abandoned games give no advice.")
    sides = [side for side, _ in games]
    evidence = weigh(sides)
    found = ((_finding(player, games, evidence, cell) for cell in strongest(sign * evidence.worse)) for sign in (1, -1))
    findings, strengths = (tuple(finding for finding in kind if finding.moments) for kind in found)
    return Advice(player, sides[-1].person, len(games), findings, strengths, _basis(sides, evidence, bool(findings)))


class RecentGames:
    """Keeps each name's last games. Drills and abandoned games are left out."""

    def __init__(self) -> None:
        self._players: dict[str, tuple[str, deque[Played]]] = {}

    def add(self, analysis: Analysis) -> None:
        log, players = analysis.log, pooled_players(analysis.log.header, analysis.log.swaps)
        namesakes = Counter(name_key(player.name) for player in players)
        sides = [] if log.abandoned or log.header.drill else played(analysis)
        for player in players:
            name = player.name if namesakes[name_key(player.name)] == 1 else f"{player.name} ({player.team.label})"
            _, games = self._players.setdefault(name_key(name), (name, deque(maxlen=RECENT)))
            if sides:
                games.append(own_play(*sides[player.team], player))

    def advice(self) -> list[Advice]:
        """People come first, and then whoever played most."""
        each = (advise(name, games) for name, games in self._players.values())
        return sorted(each, key=lambda one: (not one.person, -one.games))


def advice_for(analyses: Iterable[Analysis]) -> list[Advice]:
    pool = RecentGames()
    for analysis in analyses:
        pool.add(analysis)
    return pool.advice()
