"""The Gymnasium environment. Importing this module registers it as FuzbAI-v0."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.learning import episodes
from fuzbai_app.learning.options import METADATA, Folder, Ranges, checked_render_mode, setup_of
from fuzbai_app.learning.policy import Vector
from fuzbai_app.play.drills.catalogue import SPARRING_PARTNER, drill_named
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.roster import checked, make_agent
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import MAX_JOBS, without_main_script


class FuzbaiEnv(gymnasium.Env[Vector, Vector]):
    """You are red. The reward is +1 for a goal or a drill's success, and −1 for the opposite."""

    metadata = METADATA.copy()

    def __init__(
        self,
        task: str = "game",
        opponent: str | Path = SPARRING_PARTNER,
        params: Params | str | Path | None = None,
        randomise: Ranges | None = None,
        seconds: float = 120.0,
        goals: int = 5,
        rules: str = "qualification",
        table: Table | str | Path | None = None,
        render_mode: str | None = None,
        record: Folder | None = None,
    ) -> None:
        if opponent == "self":
            raise FuzbaiError('For self-play use make_vector(count, engine="batch"), or SelfPlayEnv on Bullet.')
        self.observation_space, self.action_space = episodes.observation_space(), episodes.action_space()
        self.render_mode = checked_render_mode(render_mode)
        seats = Seat("learner"), Seat(checked(str(opponent)))
        setup = setup_of(seats, params, table, rules, seconds, goals, record)
        if task != "game":
            setup = replace(setup, task=DrillTask(drill_named(task), attempts=0))
        self.arena = episodes.EpisodeRunner(setup, make_agent(seats[1].player), randomise)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.reset(self.np_random, seed, (options or {}).get("record"))
        return self.arena.observe(Team.RED), self.arena.info(Team.RED)

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        reward = self.arena.step({Team.RED: action})
        return self.arena.observe(Team.RED), float(reward), *self.arena.ending(), self.arena.info(Team.RED)

    def render(self) -> Any:
        return self.arena.picture() if self.render_mode else None

    def close(self) -> None:
        self.arena.close()


def make_vector(count: int, engine: str = "bullet", **options: Any) -> Any:
    """Makes that many environments. On Bullet each has its own process, and on the batch engine all share this one."""
    if engine == "batch":
        from fuzbai_app.learning.batch.env import BatchEnv  # Numba loads only for those who ask for it

        return BatchEnv(count, **options)
    if engine != "bullet":
        raise FuzbaiError(f"Unknown engine {engine!r}. Choose bullet or batch.")
    if not 1 <= count <= MAX_JOBS:
        raise FuzbaiError(f'Bullet runs 1 to {MAX_JOBS} tables, a process each, not {count}. engine="batch" runs more.')
    with without_main_script():
        return gymnasium.vector.AsyncVectorEnv([partial(FuzbaiEnv, **options)] * count, context="spawn")


gymnasium.register("FuzbAI-v0", f"{__name__}:FuzbaiEnv")
