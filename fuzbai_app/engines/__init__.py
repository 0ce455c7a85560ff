"""The twin: Bullet world, drives and cameras. The only place with pybullet."""
