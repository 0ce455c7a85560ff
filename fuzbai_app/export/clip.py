"""A range of a log as an MP4 video, seen from above."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from fuzbai_app.analysis.summary import table_line
from fuzbai_app.controllers.review.replay import scene_at, score_at
from fuzbai_app.drawing import colours
from fuzbai_app.drawing.flat_table import paint_table
from fuzbai_app.drawing.score_strip import ScoreStrip
from fuzbai_app.drawing.text import write
from fuzbai_app.export.document import ensure_application
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.wording import clock_text

_RATE = 50
_WIDTH, _HEIGHT = 1024, 720
_TABLE_BOX = QRectF(12, 64, _WIDTH - 24, _HEIGHT - 90)
_CAPTION_BOX = QRectF(12, _HEIGHT - 24, _WIDTH - 24, 20)


def write_clip(log: MatchLog, path: Path, start: float, end: float, speed: float, progress: Progress) -> None:
    try:
        import av
    except ImportError:
        raise FuzbaiError('Video needs PyAV. In the project\'s folder, run: pip install ".[video]"') from None
    ensure_application()
    strip, image = ScoreStrip(), QImage(_WIDTH, _HEIGHT, QImage.Format.Format_RGBX8888)
    strip.setFixedWidth(_WIDTH)
    speed_text = "" if speed == 1 else f"{speed:g}×"
    # FFmpeg would take a relative path's text before a colon for a protocol.
    with replacing(path) as scratch, av.open(str(scratch.absolute()), "w", format="mp4") as video:
        stream = video.add_stream("h264", _RATE, options={"preset": "veryfast", "crf": "20"})
        stream.width, stream.height, stream.pix_fmt = _WIDTH, _HEIGHT, "yuv420p"
        for time in np.arange(start, end, speed / _RATE).tolist():
            scene = scene_at(log, time)
            strip.show_moment(log.header.names, score_at(log, time), clock_text(time), speed_text)
            image.fill(QColor(colours.BACKGROUND))
            with QPainter(image) as painter:
                strip.render(painter, QPoint())
                paint_table(painter, _TABLE_BOX, scene.frame, log.table, scene.ribbons[0].points)
                write(painter, _CAPTION_BOX, table_line(log.table), 13, colours.MUTED)
            pixels = np.frombuffer(image.constBits(), np.uint8).reshape(_HEIGHT, _WIDTH, 4)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgba")))
            progress((time - start) / (end - start))
        video.mux(stream.encode())
