"""A goal that is called however many frames a busy machine drops."""

from tests.importing.test_video import draw, write

# The ball rolls slowly into the mouth of blue's goal, lies there, and is gone.
SLOW_GOAL = [(min(1.05 + 0.005 * n, 1.205), 0.34) for n in range(50)] + [None] * 45


def slow_goal(folder):
    return write(folder / "goal.mp4", [draw(place) for place in SLOW_GOAL])
