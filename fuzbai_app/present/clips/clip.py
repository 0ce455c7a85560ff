"""MP4 video of logs, seen from above: a clip of one stretch, or a reel of goals and turning points."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from fuzbai_app.analysis.summary import table_line
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_scene
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.present.drawing.text import write
from fuzbai_app.present.reports.document import ensure_application
from fuzbai_app.present.review.highlights import Highlight
from fuzbai_app.present.review.replay import advice_in_words, scene_at, score_at, with_advice
from fuzbai_app.present.scene import Scene
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.jobs import Progress

_CLIP_RATE = 50
_WIDTH, _HEIGHT = 1024, 720
_CAPTION_HEIGHT = 76
_INDEX_FIRST = {"movflags": "faststart"}  # so that a browser can play it while it loads
_BT709, _LIMITED_RANGE = 1, 1  # FFmpeg's codes
_FOOT_BOX = QRectF(12, _HEIGHT - 24, _WIDTH - 24, 20)
_REEL_RATE = 25
_PAUSE = 3.0  # s for which the kick stands still, with the twin's view of it
_SLOW, _SLOW_FOR = 0.25, 0.3  # the speed after the kick, and for how many of the game's seconds


class ClipFrame(NamedTuple):
    """One picture of a video."""

    log: MatchLog
    time: float
    scene: Scene
    state: str  # under the clock
    foot: str
    caption: str = ""


def _played(
    log: MatchLog, start: float, end: float, speed: float, rate: int, foot: str, caption: str = ""
) -> Iterator[ClipFrame]:
    for time in np.arange(start, end, speed / rate).tolist():
        yield ClipFrame(log, time, scene_at(log, time), "" if speed == 1 else f"{speed:g}×", foot, caption)


def write_clip(log: MatchLog, path: Path, start: float, end: float, speed: float, progress: Progress) -> None:
    def stills() -> Iterator[ClipFrame]:
        for still in _played(log, start, end, speed, _CLIP_RATE, table_line(log.table)):
            yield still
            progress((still.time - start) / (end - start))

    write_video(stills(), path, _CLIP_RATE)


def write_video(stills: Iterable[ClipFrame], path: Path, rate: int) -> None:
    import av
    from av.video.reformatter import Colorspace, VideoReformatter

    ensure_application()
    strip, image = ScoreStrip(), QImage(_WIDTH, _HEIGHT, QImage.Format.Format_RGBX8888)
    strip.setFixedWidth(_WIDTH)
    # FFmpeg would take a relative path's text before a colon for a protocol.
    with replacing(path) as scratch, av.open(str(scratch.absolute()), "w", format="mp4", options=_INDEX_FIRST) as video:
        stream = video.add_stream("h264", rate, options={"preset": "veryfast", "crf": "20"})
        stream.width, stream.height, stream.pix_fmt = _WIDTH, _HEIGHT, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        painted, converter = None, VideoReformatter()
        for still in stills:
            if still is not painted:
                _paint(image, strip, still)
                painted = still
            pixels = np.frombuffer(image.constBits(), np.uint8).reshape(_HEIGHT, _WIDTH, 4)
            frame = av.VideoFrame.from_ndarray(pixels, "rgba")
            frame = converter.reformat(
                frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=_LIMITED_RANGE
            )
            video.mux(stream.encode(frame))
        video.mux(stream.encode())


def _paint(image: QImage, strip: ScoreStrip, still: ClipFrame) -> None:
    log = still.log
    strip.show_moment(log.header.titles, score_at(log, still.time), log.clock.text(still.time), still.state)
    table_box = QRectF(12, 64, _WIDTH - 24, _HEIGHT - 90 - (_CAPTION_HEIGHT if still.caption else 0))
    image.fill(QColor(colours.BACKGROUND))
    with QPainter(image) as painter:
        strip.render(painter, QPoint())
        paint_scene(painter, table_box, still.scene)
        write(painter, _FOOT_BOX, still.foot, 13, colours.MUTED)
        font = painter.font()
        font.setPixelSize(19)
        painter.setFont(font)
        painter.setPen(QColor(colours.TEXT))
        caption_box = QRectF(30, table_box.bottom(), _WIDTH - 60, _CAPTION_HEIGHT)
        painter.drawText(caption_box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, still.caption)


def write_reel(games: Iterable[tuple[MatchLog, list[Highlight]]], count: int, path: Path, progress: Progress) -> None:
    """`count` is the number of games."""

    def stills() -> Iterator[ClipFrame]:
        for done, (log, chosen) in enumerate(games):
            game = f"Game {done + 1} of {count}, " if count > 1 else ""
            for number, highlight in enumerate(chosen):
                for still in _moment(log, highlight, f"{game}{log.header.date}. Moment {number + 1} of {len(chosen)}."):
                    yield still
                    progress((done + number / len(chosen)) / count)

    write_video(stills(), path, _REEL_RATE)


def _moment(log: MatchLog, highlight: Highlight, foot: str) -> Iterator[ClipFrame]:
    start, kick, end, caption, verdict = highlight

    played = partial(_played, log, rate=_REEL_RATE, foot=foot, caption=caption)

    yield from played(start, kick, 1.0)
    if verdict and (words := advice_in_words(verdict.options, verdict.cover)):
        scene = with_advice(scene_at(log, kick), verdict.options, verdict.cover)
        yield from repeat(ClipFrame(log, kick, scene, "paused", foot, words), round(_PAUSE * _REEL_RATE))
    slowed = min(end, kick + _SLOW_FOR)
    yield from played(kick, slowed, _SLOW)
    yield from played(slowed, end, 1.0)
