"""The batch engine: many tables at once, compiled with Numba and held to Bullet by tests."""
