"""Every setting of training. The names are those of PPO (Schulman and others, 2017)."""

from dataclasses import dataclass, field

from fuzbai_app.core.rules.rulings import Decision
from fuzbai_app.runtime.processes import check_jobs, usable_cores

MAX_MINUTES = 7 * 24 * 60
_MOST_THREADS = 8  # by default; beyond that, each has too few tables to gain


def training_threads(wanted: int | None = None) -> int:
    threads = min(_MOST_THREADS, usable_cores()) if wanted is None else wanted
    check_jobs(threads)
    return threads


@dataclass(frozen=True)
class TrainingConfig:
    # Rollouts. A step is 30 ms of play, and an episode is a rally.
    tables: int = 1024  # in all; a thread has at least a quarter of this
    rollout_steps: int = 72  # at each table, between two updates
    serve_wait: int = 21  # ticks
    serves_anywhere: float = 0.4  # share of the serves that come at any place on the field
    # The reward of the team that a decision names. Only a goal is also the other team's loss.
    # Where a dead ball is free, both sides learn to kill it.
    rewards: dict[Decision, float] = field(
        default_factory=lambda: {
            Decision.GOAL: 1.0,
            Decision.OUT: -0.02,
            Decision.DEAD_BALL: -0.05,
            Decision.AT_REST: -0.15,
            Decision.HELD_TOO_LONG: -0.6,
            Decision.SPUN_BEFORE: -0.6,
            Decision.SPUN_AFTER: -0.6,
        }
    )

    # Generalised advantage estimation (Schulman and others, 2016).
    gamma: float = 0.997  # the discount of one step
    gae_lambda: float = 0.9

    # Updates. "ball" and "guard" are the two policies, and "critic" is the value function.
    policy_epochs: int = 2
    policy_minibatches: int = 8
    critic_minibatches: int = 16
    clip_coefficient: float = 0.2
    dual_clip: float = 3.0  # a larger ratio is clipped where the advantage is negative (Ye and others, 2020)
    entropy_coefficients: dict[str, float] = field(default_factory=lambda: {"ball": 0.012, "guard": 0.003})
    learning_rates: dict[str, float] = field(default_factory=lambda: {"ball": 1e-3, "guard": 6e-4, "critic": 1.5e-3})
    max_gradient_norm: float = 1.0
    warm_up_steps: int = 50  # of Adam, over which the learning rate rises from 0

    # Over the second half of a run, these scales fall from 1 to their final values.
    final_learning_rate_scale: float = 0.05
    final_entropy_scale: float = 0.3  # a policy that never varies is easy to exploit

    # The league (Vinyals and others, 2019). Each slot is one rival's share of the tables, in 32nds.
    yardsticks: dict[str, int] = field(default_factory=lambda: {"club": 1, "blitz": 1, "pro": 2})
    self_play_slots: tuple[int, ...] = (7,)
    scripted_slots: tuple[int, ...] = (4, 4)
    frozen_slots: tuple[int, ...] = (5, 4, 4)  # for past selves and exploiters
    updates_per_draw: int = 2  # after which one slot gets a new rival
    priority_exponent: float = 4.0  # a rival is drawn in proportion to its share of the goals, to this power
    goals_remembered: int = 600  # of each rival, on which that share rests
    updates_per_snapshot: int = 25
    most_snapshots: int = 30
    # An exploiter is a copy of the learner that trains against it alone, and then joins the league.
    updates_per_exploiter: int = 350  # of the learner, between two exploiters
    exploiter_updates: int = 100
    last_exploiter: float = 0.8  # share of the run after which none begins, as there is no time to answer it

    # Domain randomisation (Peng and others, 2018).
    tables_as_given: float = 0.3  # share
    # At the other tables, each of these parameters is multiplied by a number from its range.
    factors: dict[str, tuple[float, float]] = field(
        default_factory=lambda: {
            "floor.rolling_deceleration": (0.4, 3.5),
            "floor.drag": (0.1, 1.8),
            "floor.friction": (0.6, 1.6),
            "floor.restitution": (0.3, 1.9),
            "wall.restitution": (0.45, 1.35),
            "wall.friction": (0.5, 3.0),
            "figure.restitution": (0.15, 1.25),
            "figure.friction": (0.2, 1.8),
            "cameras.delay": (0.5, 1.8),
            "cameras.position_noise": (0.5, 1.8),
            "cameras.velocity_noise": (0.5, 4.0),
            "cameras.rod_position_noise": (0.5, 1.6),
            "cameras.rod_angle_noise": (0.5, 2.0),
            "drives.dead_band": (0.5, 3.0),
        }
    )
    drive_factors: tuple[float, float] = (0.9, 1.08)  # for each limit of each motor
    # And each of these has a number from its range added.
    additions: dict[str, tuple[float, float]] = field(
        default_factory=lambda: {
            "cameras.jitter": (-0.004, 0.008),
            "cameras.dropped": (-0.05, 0.08),
            "cameras.offset_x": (-0.003, 0.003),
            "cameras.offset_y": (-0.003, 0.003),
        }
    )
    # A parameter that was measured is drawn from its range here instead.
    measured_ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    # The figures there differ from those that the agent plans with. In m.
    figure_ranges: dict[str, tuple[float, float]] = field(
        default_factory=lambda: {
            "foot_width": (0.017, 0.024),
            "foot_depth": (0.008, 0.013),
            "foot_bottom": (0.073, 0.076),
            "rounding": (0.0005, 0.0038),
        }
    )
    # The most of a touch's change of velocity that throws the ball up, and by which that change varies.
    hop: tuple[float, float] = (0.0, 0.3)
    scatter: tuple[float, float] = (0.0, 0.25)

    def learning_rate_scale(self, done: float) -> float:
        """`done` is the share of the run that has passed."""
        return max(self.final_learning_rate_scale, min(1.0, 2 * (1 - done)))

    def entropy_scale(self, done: float) -> float:
        return max(self.final_entropy_scale, min(1.0, 2 * (1 - done)))
