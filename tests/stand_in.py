"""A table that misbehaves on request."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn:
    """`spoil` edits each state, or returns a status or bytes to send in its place."""

    def __init__(self, route="/State"):
        self.route, self.spoil, self.delay = route, lambda state: None, 0.0
        self.ball, self.angle, self.score, self.deaf = [600.0, 300.0, 0.2, 0.1], 0.0, ("", ""), False
        self.posts, self.port, self._count = [], 0, 0
        self.geometry = 404
        self.drips = 0  # so many replies to commands come a byte at a time, which no timeout notices
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def state(self):
        self._count += 1
        x, y, vx, vy = self.ball
        ball = {"ball_x": x + self._count % 7 * 0.01, "ball_y": y, "ball_vx": vx, "ball_vy": vy, "ball_size": 35}
        if self.route == "/State":
            cameras = [ball | {"rods": [{"Item1": 0.3, "Item2": self.angle} for _ in range(8)]} for _ in range(2)]
            drives = [{"translation": {"axisEncoderPosition": 91234}, "rotation": {"axisEncoderPosition": -7}}] * 4
            return {"motorsReady": True, "camData": cameras, "drivesStates": {"drives": drives}, "timestamp": "x"}
        cameras = [ball | {"rod_position_calib": [0.3] * 8, "rod_angle": [self.angle] * 8} for _ in range(2)]
        return {"camData": cameras, "camDataOK": [True, True]}

    def _answer(self, path):
        if path == "/Competition":
            return {"scoreFuzbAI": self.score[0], "scorePlayer": self.score[1]}
        if path == "/geometry.json":
            return self.geometry
        if path != self.route:
            return 404
        time.sleep(self.delay + 0.005)
        spoilt = self.spoil(state := self.state())
        return spoilt if isinstance(spoilt, int | bytes) else state

    def start(self):
        table = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.reply(table._answer(self.path))

            def do_POST(self):
                table.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["commands"])
                if table.drips:
                    table.drips -= 1
                    for byte in b"HTTP/1.0 200 OK\r\nPadding: " + b"." * 300:
                        self.wfile.write(bytes([byte]))
                        time.sleep(0.05)
                self.reply(502 if table.deaf else b"")

            def reply(self, answer):
                self.send_response(answer if isinstance(answer, int) else 200)
                self.send_header("Content-Type", "text/json")
                self.end_headers()
                if not isinstance(answer, int):
                    self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self._server.handle_error = lambda *_: None  # a client that gave up waiting
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
