"""Random numbers for compiled code. Each is a hash of a key and a count, so none depends on another table's."""

import math

import numpy as np

# SplitMix64, by Steele, Lea and Flood (2014).
_STEP, _FIRST, _SECOND = (np.uint64(n) for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


def hashed(key: int, count: int) -> np.uint64:
    bits = np.uint64(key) + np.uint64(count) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


def quarter(bits: np.uint64, part: int) -> float:
    """One of the four numbers, uniform from −1 to 1, that a hash gives."""
    return (float(np.int32((bits >> np.uint64(16 * part)) & np.uint64(0xFFFF))) - 32767.5) / 32768.0


def keys(seed: int | None, count: int) -> np.ndarray:
    """One for each table. The first ones are the same for any count."""
    return np.random.default_rng(seed).integers(2**63, size=count)


class Rng:
    """Stands in for `random.Random`."""

    def __init__(self, key: int) -> None:
        self.key, self.count = key, 0

    def random(self) -> float:
        self.count += 1
        return float(np.int64(hashed(self.key, self.count) >> np.uint64(11))) / 2.0**53

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def gauss(self, mean: float, deviation: float) -> float:
        return mean + deviation * math.sqrt(-2 * math.log(1 - self.random())) * math.cos(math.tau * self.random())
