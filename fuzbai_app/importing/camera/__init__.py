"""A table tracked live, by the same tracker that imports a video.

A source (`sources.py`, `devices.py`) gives frames, and `capture.py` keeps the newest. `scout.py` finds the table and
the ball in them. `monitor.py` then tracks each, keeps the score (`game.py`) and records (`recording.py`).
"""
