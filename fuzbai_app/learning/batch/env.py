"""Gymnasium's `VectorEnv` on the batch engine."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.learning import episodes
from fuzbai_app.learning.batch.episodes import BatchEpisodes
from fuzbai_app.learning.options import METADATA, Folder, Ranges, checked_render_mode, setup_of
from fuzbai_app.learning.picture import TableImage
from fuzbai_app.learning.policy import Vector, observation_of, targets_of
from fuzbai_app.play.drills.catalogue import SPARRING_PARTNER, drill_named
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.roster import checked, is_file
from fuzbai_app.runtime.errors import FuzbaiError

SELF = "self"
Rows = NDArray[Any]
_ENDINGS = np.array(["", episodes.GOALS, episodes.TIME], object)


class BatchEnv(VectorEnv[Vector, Vector, Rows]):
    """`FuzbaiEnv`'s games, many at once. Against `self`, rows 2n and 2n + 1 are red and blue of table n."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        count: int,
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
        threads: int | None = None,
    ) -> None:
        if task != "game":
            raise FuzbaiError(f'The batch engine plays whole games. {drill_named(task).name} needs engine="bullet".')
        opponent = checked(str(opponent), SELF)
        if is_file(opponent):
            raise FuzbaiError('An agent in Python can\'t play in the batch engine. Use engine="bullet" for it.')
        self._sides = 2 if opponent == SELF else 1
        if opponent == SELF and count % 2:
            raise FuzbaiError(f"In self-play each table fills two rows, so the count must be even, not {count}.")
        self.render_mode = checked_render_mode(render_mode)
        seats = Seat("learner"), Seat("learner" if opponent == SELF else opponent)
        setup = setup_of(seats, params, table, rules, seconds, goals, record)
        tables, rival = (count // 2, None) if opponent == SELF else (count, opponent)
        self.arena = BatchEpisodes(tables, setup, rival, randomise, threads)
        self.num_envs, self._picture = count, TableImage(self.arena.sim.table)
        self.single_observation_space, self.single_action_space = episodes.observation_space(), episodes.action_space()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._randoms: list[np.random.Generator] = []  # one for each table

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """Table n takes `seed + n`. The option `reset_mask` chooses rows, and `record` is a folder for the log."""
        options, count = options or {}, len(self.arena.sim)
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise FuzbaiError(f"reset_mask is an array of {self.num_envs} booleans.")
        chosen = np.asarray(mask.reshape(count, self._sides).any(axis=1))
        if not (self._randoms or chosen.all()):
            raise FuzbaiError("The first reset() is of all tables.")
        seeds = self._seeds(seed)
        if seeds or not self._randoms:
            super().reset(seed=seeds[0] if seeds else None)
            fresh = [np.random.default_rng(one) for one in seeds or self.np_random.integers(2**62, size=count)]
            self._randoms = [fresh[table] if chosen[table] else self._randoms[table] for table in range(count)]
            if chosen.all():
                self.arena.seat_rivals(int(self.np_random.integers(2**62)))
        record = Path(options["record"]).expanduser() if options.get("record") else None
        self.arena.begin(np.flatnonzero(chosen), self._randoms, record)
        return self._observations(), self._info()

    def _seeds(self, seed: int | Sequence[int] | None) -> list[int]:
        count = len(self.arena.sim)
        if seed is None:
            return []
        seeds = [int(seed) + table for table in range(count)] if isinstance(seed, int | np.integer) else list(seed)
        if len(seeds) != count:
            raise FuzbaiError(f"Give one seed, or one for each of the {count} tables, not {len(seeds)}.")
        return seeds

    def step(self, actions: ArrayLike) -> tuple[Vector, Rows, Rows, Rows, dict[str, Any]]:
        """A table whose game ended in the last step ignores its action, and begins the next game."""
        if self.closed or not self._randoms:
            raise FuzbaiError("This environment is closed." if self.closed else "Call reset() first.")
        arena, targets = self.arena, targets_of(actions, self.num_envs)
        ended = np.flatnonzero(arena.decided | arena.time_up)
        lead = arena.step({team: targets[team :: self._sides] for team in arena.learners})
        lead[ended] = 0
        arena.begin(ended, self._randoms)
        rewards = self._rows(lambda team: lead * team.forward).astype(float)
        terminated, truncated = (flags.repeat(self._sides) for flags in (arena.decided, arena.time_up))
        return self._observations(), rewards, terminated, truncated, self._info()

    def render(self) -> Any:
        if not self.render_mode:
            return None
        pictures = [self._picture.of(Frame.of(0.0, row)) for row in self.arena.sim.state().packed()]
        return tuple(picture for picture in pictures for _ in range(self._sides))

    def close_extras(self, **_: Any) -> None:
        self.arena.close()

    def _rows(self, of_team: Callable[[Team], Rows]) -> Rows:
        stacked = np.stack([of_team(team) for team in self.arena.learners], axis=1)
        return stacked.reshape(self.num_envs, *stacked.shape[2:])

    def _observations(self) -> Vector:
        return self._rows(lambda team: observation_of(self.arena.sim.observe(team).rows))

    def _info(self) -> dict[str, Any]:
        arena, state = self.arena, self.arena.sim.state()
        logs, calls, reasons = np.full((3, len(arena.sim)), "", object)
        logs[0] = arena.log
        for table, event in arena.calls.items():
            calls[table], reasons[table] = event.call.value, event.reason
        shared = {
            "played": arena.matches["keeper"]["played"],
            "call": calls,
            "reason": reasons,
            "ending": _ENDINGS[arena.decided + 2 * arena.time_up],
            "log": logs,
        }
        info = episodes.truth_of(Frame.of(0.0, self._rows(lambda team: arena.sim.table.view(team, state).packed())))
        info["touches"] = self._rows(lambda team: arena.touches[:, :: team.forward])
        info["score"] = self._rows(lambda team: arena.matches["keeper"]["score"][:, :: team.forward])
        info |= {name: values.repeat(self._sides) for name, values in shared.items()}
        # Gymnasium's masks of the rows that have each key.
        return info | {f"_{name}": np.ones(self.num_envs, bool) for name in info}
