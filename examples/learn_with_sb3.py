"""Trains a whole team with Stable-Baselines3's PPO, on 256 tables of the batch engine.

pip install stable-baselines3
python examples/learn_with_sb3.py 2000000                          trains for that many steps, and writes ppo.zip here
fuzbai simulate --red examples/learn_with_sb3.py --blue rookie     this file is also the agent
"""

import sys
from pathlib import Path

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from fuzbai_app.learning.gym_env import make_vector
from fuzbai_app.learning.policy import PolicyAgent

MODEL = Path(__file__).with_name("ppo.zip")


class Tables(VecEnv):
    """Stable-Baselines3 has its own interface for many environments, in which an ended one restarts at once."""

    def __init__(self, tables):
        self.tables = tables
        super().__init__(tables.num_envs, tables.single_observation_space, tables.single_action_space)

    def reset(self):
        return self.tables.reset(seed=self._seeds[0])[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, goals, terminated, truncated, info = self.tables.step(self.actions)
        # Goals are rare at first, so sending the ball forward earns a little too.
        rewards = goals + 0.005 * np.nan_to_num(info["ball_velocity"][:, 0])
        ended, infos = terminated | truncated, [{} for _ in seen]
        for row in np.flatnonzero(ended):
            infos[row] = {"terminal_observation": seen[row], "TimeLimit.truncated": truncated[row]}
        if ended.any():
            seen, _ = self.tables.reset(options={"reset_mask": ended})
        return seen, rewards, ended, infos

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.tables, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.tables, attr_name, value)

    def env_method(self, method_name, *args, indices=None, **kwargs):
        return getattr(self.tables, method_name)(*args, **kwargs)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    def close(self):
        self.tables.close()


class PlayerAgent(PolicyAgent):
    def __init__(self):
        self.model = PPO.load(MODEL, device="cpu")

    def policy(self, observation):
        return self.model.predict(observation)[0]


if __name__ == "__main__":
    ranges = {"cameras.delay": (0.03, 0.07)}
    tables = VecMonitor(Tables(make_vector(256, engine="batch", opponent="rookie", goals=1, randomise=ranges)))
    model = PPO("MlpPolicy", tables, n_steps=64, batch_size=2048, n_epochs=4, seed=0, device="cpu", verbose=1)
    model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 2_000_000).save(MODEL)
    tables.close()
