"""Training the champion further on a calibrated table, and telling what that gained."""

import math
import secrets
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.core.config.params import fit_together
from fuzbai_app.core.table.table import Table
from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.output import TrainingOutput
from fuzbai_app.play.matches.batch import play_games, series
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.win_rate import SeriesSummary, rate_text, summary_of_first
from fuzbai_app.play.seats.roster import CHAMPION, learned_by_name
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

_RIVAL = "pro"
_GAMES_PER_MINUTE, _LEAST_GAMES, _MOST_GAMES = 4, 2, 200  # for each agent, by the minutes of training
_TRAINING_SHARE = 0.75  # of the whole time, roughly
_WIDENING = 2.0  # of a fit's intervals, which leave out what the twin gets wrong in kind
_GENTLENESS = 0.3  # of the usual learning rates and entropy bonus, which would undo part of a long training
_Z95 = 1.96


@dataclass(frozen=True)
class Adaptation:
    """The champion's games against pro on the fitted table, before and after."""

    output: Path
    replaced: Path | None  # the copy of an agent that was there
    games: int  # for each
    first_seed: int
    before: SeriesSummary
    after: SeriesSummary

    @property
    def change(self) -> str:
        """`better`, `worse` or `unclear`, by a test of the two shares of the goals at the 5% level."""
        totals = [one.goals_for + one.goals_against for one in (self.before, self.after)]
        if not all(totals):
            return "unclear"
        gain = self.after.goals_for / totals[1] - self.before.goals_for / totals[0]
        pooled = (self.before.goals_for + self.after.goals_for) / sum(totals)
        standard_error = math.sqrt(pooled * (1 - pooled) * (1 / totals[0] + 1 / totals[1]))
        return "unclear" if abs(gain) <= _Z95 * standard_error else "better" if gain > 0 else "worse"

    def lines(self) -> list[str]:
        verdicts = {
            "better": "The adapted agent is clearly better on this table.",
            "worse": "The adapted agent is clearly worse. Use the champion as it is, or adapt for longer.",
            "unclear": "These games show no clear difference between the two.",
        }
        return [
            f"Each played {self.games} new games against pro on the fitted twin, in Bullet, which training never uses.",
            f"Before, the champion {_record(self.before)}.",
            f"After, the adapted agent {_record(self.after)}.",
            verdicts[self.change],
            f"It is saved as {self.output}.",
            *([f"The agent that was there before is now {self.replaced}."] if self.replaced else []),
        ]

    def as_json(self) -> dict[str, Any]:
        files = {"output": str(self.output), "replaced": self.replaced and str(self.replaced)}
        return asdict(self) | files | {"change": self.change}


def _record(summary: SeriesSummary) -> str:
    goals = summary.goals_for + summary.goals_against
    if not goals:
        return "won none, and no goal fell"
    return f"won {summary.won} and scored {rate_text(summary.goals_for, goals)} of the goals"


def check_adaptable(table: Table) -> None:
    if not table.has_rods:
        raise FuzbaiError(
            "These logs don't say where the table's rods are, so no agent can train on it. "
            "Import them again with a table that has rods."
        )


def config_for(fit: Fit) -> TrainingConfig:
    """What the fit determined varies within its uncertainty, and everything else as widely as usual."""
    usual = TrainingConfig()
    ranges = {
        key: (e.value - _WIDENING * (e.value - e.low), e.value + _WIDENING * (e.high - e.value))
        for key, e in fit.estimates.items()
        if e.identified and e.low <= fit.params.get(key) <= e.high
    }
    return replace(
        usual,
        measured_ranges=ranges,
        learning_rates={name: rate * _GENTLENESS for name, rate in usual.learning_rates.items()},
        entropy_coefficients={name: bonus * _GENTLENESS for name, bonus in usual.entropy_coefficients.items()},
        final_entropy_scale=1.0,
    )


def adapt_champion(fit: Fit, output: Path, minutes: float, jobs: int, progress: Progress) -> Adaptation:
    from fuzbai_app.learning.training.trainer import Plan, TrainingRun  # only this job's process needs Numba

    check_adaptable(fit.dataset.table)
    params, table = fit_together(fit.params, fit.dataset.table)
    seed, command = secrets.randbelow(2**31), f"fuzbai adapt --minutes {minutes:g} --jobs {jobs}"
    plan = Plan(minutes, params, table, seed, jobs, learned_by_name(CHAMPION), command, config=config_for(fit))
    files = TrainingOutput(output, continues=False)
    TrainingRun(plan, files).run(lambda _: None, lambda done: progress(done * _TRAINING_SHARE))

    # An even number, since colours are swapped. Both agents get the same seeds.
    games = min(_MOST_GAMES, max(_LEAST_GAMES, 2 * round(minutes * _GAMES_PER_MINUTE / 2)))
    setups = [
        setup
        for agent in (CHAMPION, str(output.absolute()))
        for setup in series(Setup((Seat(agent), Seat(_RIVAL)), params=params, seed=seed, table=table), games, swap=True)
    ]
    results = []
    with closing(play_games(setups, jobs)) as played:
        for result in played:
            results.append(result)
            progress(_TRAINING_SHARE + (1 - _TRAINING_SHARE) * len(results) / len(setups))
    before, after = summary_of_first(results[:games], swap=True), summary_of_first(results[games:], swap=True)
    return Adaptation(output, files.replaced, games, seed, before, after)
