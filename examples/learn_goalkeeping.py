"""Learns goalkeeping by the cross-entropy method, in a few minutes on two cores.

python examples/learn_goalkeeping.py                       trains, and writes goalkeeper.npy beside this file
fuzbai drill examples/learn_goalkeeping.py --drill goalkeeping     this file is also the agent
"""

from pathlib import Path

import numpy as np

from fuzbai_app.learning.policy import PolicyAgent

WEIGHTS = Path(__file__).with_name("goalkeeper.npy")


def act(weights, observation):
    """Slides the goalkeeper by a weighted sum of what the clearer camera sees."""
    x, y, _, vy, seen = max(observation.reshape(2, 21)[:, :5], key=lambda ball: ball[4])
    action = np.tile([0.0, 0.0, 1.0, 1.0], 4)
    action[0] = weights @ [10 * (y - 0.35), vy, x * vy, 10 * x * (y - 0.35), 1.0] if seen else 0.0
    return action.clip(-1, 1)


class PlayerAgent(PolicyAgent):
    def __init__(self):
        self.weights = np.load(WEIGHTS)

    def policy(self, observation):
        return act(self.weights, observation)


def saves(tables, policy, shots, seed):
    observations, _ = tables.reset(seed=seed)
    outcomes = []
    while len(outcomes) < shots:
        observations, rewards, ended, _, _ = tables.step(np.array([policy(one) for one in observations]))
        outcomes += list(rewards[ended] > 0)
    return np.mean(outcomes)


def train(tables, generations=8, population=20, shots=30):
    random, mean, spread = np.random.default_rng(0), np.zeros(5), np.ones(5)
    for generation in range(generations):
        tried = random.normal(mean, spread, (population, 5))
        scores = [saves(tables, lambda seen, w=w: act(w, seen), shots, 10 * generation) for w in tried]
        best = tried[np.argsort(scores)[-population // 4 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
        print(f"Generation {generation + 1} saves {np.mean(scores):.0%}", flush=True)
    return mean


if __name__ == "__main__":
    from fuzbai_app.learning.gym_env import make_vector

    tables = make_vector(2, task="goalkeeping", opponent="idle")
    np.save(WEIGHTS, train(tables))
    keepers = {
        "Learned": PlayerAgent().policy,
        "Still": lambda seen: act(np.zeros(5), seen),
        "Random": lambda seen, random=np.random.default_rng(0): random.uniform(-1, 1, 16) * np.tile([1, 0, 1, 0], 4),  # noqa: B008
    }
    for name, policy in keepers.items():
        print(f"{name} goalkeeper: {saves(tables, policy, 500, seed=9000):.0%} of 500 unseen shots")
    tables.close()
