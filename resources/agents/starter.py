"""A starter agent: every rod follows the ball, and kicks when it is at a foot.

As a file:  fuzbai simulate --red starter.py --blue rookie
Over REST:  fuzbai serve --blue rookie --start,  then  python starter.py http://127.0.0.1:23336

You always play red, attacking toward +x. Lengths are in mm, and velocities in m/s, which is mm/ms.
"""

import json
import sys
import time
import urllib.request
from contextlib import suppress

# driveID: the rod's x, its travel, and where each figure stands at position 0.
RODS = {
    1: (80, 190, [258]),
    2: (230, 356, [55, 293]),
    3: (530, 116, [55, 173, 291, 409, 527]),
    4: (830, 180, [55, 263, 471]),
}
LOOK_AHEAD = 70  # ms: the cameras' delay, and the time a swing takes
LIFTED, WOUND, THROUGH = 0.22, 0.14, -0.15  # turns; positive moves the foot back


class PlayerAgent:
    def __init__(self):
        self.reset()

    def reset(self):
        """Called at each serve."""
        self.kicked_at = dict.fromkeys(RODS, 0.0)

    def process_data(self, camera):
        """Called every 20 ms with the reply to /Camera/State. Returns the commands."""
        view = max(camera["camData"], key=lambda one: one["ball_size"])
        if view["ball_size"] <= 0 or view["ball_y"] < 0:  # hidden, or out of play
            return []
        x = view["ball_x"] + view["ball_vx"] * LOOK_AHEAD
        y = view["ball_y"] + view["ball_vy"] * LOOK_AHEAD
        return [self.play(drive, x, y, view) for drive in RODS]

    def play(self, drive, x, y, view):
        rod_x, travel, figures = RODS[drive]
        now = view["rod_position_calib"][{1: 0, 2: 1, 3: 3, 4: 5}[drive]]

        # Of the figures that can get to the ball, take the one with the shortest way.
        wanted = [(y - first) / travel for first in figures]
        position = min(wanted, key=lambda p: abs(p - now) + 10 * max(0, -p, p - 1))
        lined_up = abs(position - now) * travel < 16

        if lined_up and -25 < x - rod_x < 55 and time.time() - self.kicked_at[drive] > 0.35:
            self.kicked_at[drive] = time.time()
        since = time.time() - self.kicked_at[drive]
        if since < 0.15:
            angle = WOUND if since < 0.03 else THROUGH
        else:
            angle = LIFTED if x < rod_x - 65 and drive > 1 else 0.0  # let our own shots through

        return {
            "driveID": drive,
            "translationTargetPosition": position,
            "translationVelocity": 1.0,
            "rotationTargetPosition": angle,
            "rotationVelocity": 1.0,
        }


def play_over_rest(address):
    agent, web = PlayerAgent(), urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while True:
        try:
            camera = json.load(web.open(f"{address}/Camera/State", timeout=1))
            body = json.dumps({"commands": agent.process_data(camera)}).encode()
            headers = {"Content-Type": "application/json"}
            web.open(urllib.request.Request(f"{address}/Motors/SendCommand", body, headers), timeout=1).close()
            time.sleep(0.015)
        except (OSError, ValueError) as error:  # not started yet, or no seat just now
            print(f"Waiting for {address}: {error}")
            time.sleep(0.5)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        play_over_rest(sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:23336")
