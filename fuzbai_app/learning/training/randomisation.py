"""The tables and scripted rivals that training draws, so that what is learned holds on others too."""

from dataclasses import replace

import numpy as np

from fuzbai_app.core.config.params import Limits, Params, specs
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.on_sight import LEVELS, OnSightTactic
from fuzbai_app.core.tactics.pro.agent import ProTactic
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.learning.batch.games import BatchGames
from fuzbai_app.learning.training.config import TrainingConfig


def drawn_params(around: Params, config: TrainingConfig, rng: np.random.Generator) -> Params:
    drives = {f"drives.{role.label}.{limit}": config.drive_factors for role in Role for limit in Limits.model_fields}
    values = {key: around.get(key) * rng.uniform(*span) for key, span in (drives | config.factors).items()}
    values |= {key: around.get(key) + rng.uniform(*span) for key, span in config.additions.items()}
    values |= {key: rng.uniform(*span) for key, span in config.measured_ranges.items()}
    return around.changed({key: specs()[key].within(value) for key, value in values.items()})


def randomise_tables(games: BatchGames, around: Params, config: TrainingConfig, rng: np.random.Generator) -> None:
    sim = games.sim
    varied = np.flatnonzero(rng.random(len(sim)) >= config.tables_as_given)
    sim.set_params([drawn_params(around, config, rng) for _ in varied], varied)
    for index in varied:
        sizes = {name: rng.uniform(*span) for name, span in config.figure_ranges.items()}
        sim.reshape_figures(replace(sim.table.figure, **sizes), index)
    games.matches["hop"][varied] = rng.uniform(*config.hop, len(varied))
    games.matches["scatter"][varied] = rng.uniform(*config.scatter, len(varied))


def varied_pro(table: Table, seed: int) -> ProTactic:
    rng = np.random.default_rng(seed)
    style = replace(
        Style(),
        trap=rng.uniform(0.55, 0.78),
        aim=rng.uniform(0.0, 0.06),
        defence_cover=rng.uniform(0.0, 0.04),
        keeper_cover=rng.uniform(0.01, 0.055),
        shade=rng.uniform(0.0, 1.0),
        good=rng.uniform(0.3, 0.8),
        patience=int(rng.uniform(60, 250)),
    )
    return ProTactic(style, table)


def varied_blitz(table: Table, seed: int) -> OnSightTactic:
    rng = np.random.default_rng(seed)
    level = replace(LEVELS["blitz"], aims=rng.uniform(0.3, 1.0), cover=rng.uniform(0.0, 0.05))
    return OnSightTactic(level, table, seed)
