"""A report: headings, tables and pictures, saved as one HTML file, a PDF or a PNG."""

import base64
import os
import sys
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QPoint, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QWidget

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.files import replacing
from fuzbai_app.ui import theme

WIDTH = 900
_SHARPNESS = 2
_TALLEST_PNG = 30_000
_STYLE = (
    "body { font-family: sans-serif; font-size: 14px; color: #1c2229; } h1 { font-size: 26px; } "
    "h2 { font-size: 18px; margin-top: 14px; margin-bottom: 4px; } td, th { padding: 2px 10px 2px 0; }"
)


def ensure_application() -> None:
    """Pictures need Qt but no screen."""
    if QApplication.instance() is None:
        if sys.platform == "linux":  # elsewhere there is always a screen, and only it has the fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        theme.apply(QApplication(["fuzbai"]))


def table_html(header: Sequence[str], rows: Iterable[Sequence[object]], width: str = "") -> str:
    head = "".join(f'<th align="left">{escape(title)}</th>' for title in header)
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table cellspacing="0" width="{width}"><tr>{head}</tr>{body}</table>'


def picture_of(widget: QWidget, width: int, height: int) -> QImage:
    """Draw a widget that was made for this alone, and dispose of it."""
    holder = QWidget()
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.resize(width, height)
    widget.setParent(holder)
    widget.resize(width, height)
    holder.show()
    image = QImage(width * _SHARPNESS, height * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    for _ in range(2):  # a plot's axes learn how much room they need from being drawn
        QCoreApplication.processEvents()
        widget.render(image, QPoint())
    holder.deleteLater()
    QCoreApplication.sendPostedEvents(holder, QEvent.Type.DeferredDelete)
    return image


class Document:
    """All text is escaped here, so callers pass users' words as they are."""

    def __init__(self, title: str) -> None:
        ensure_application()
        self._title = title
        self._parts: list[str | list[QImage]] = []

    def title(self, text: str) -> None:
        new_page = ' style="page-break-before: always"' if self._parts else ""
        self._parts.append(f"<h1{new_page}>{escape(text)}</h1>")

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self._parts.append(table_html(header, rows))

    def pictures(self, widgets: Sequence[QWidget], height: int, across: int = 0) -> None:
        """Side by side, across the page."""
        self._parts.append([picture_of(widget, WIDTH // (across or len(widgets)) - 8, height) for widget in widgets])

    def _body(self, inline: QTextDocument | None) -> str:
        html = []
        for n, part in enumerate(self._parts):
            if isinstance(part, str):
                html.append(part)
                continue
            tags = []
            for k, image in enumerate(part):
                source = f"picture:{n}-{k}"
                if inline is None:
                    source = "data:image/png;base64," + base64.b64encode(_png(image)).decode()
                else:
                    inline.addResource(QTextDocument.ResourceType.ImageResource.value, QUrl(source), image)
                size = f'width="{image.width() // _SHARPNESS}" height="{image.height() // _SHARPNESS}"'
                tags.append(f'<img alt="plot" {size} src="{source}">')
            html.append(f'<p style="margin: 3px 0">{" ".join(tags)}</p>')
        return "\n".join(html)

    def save(self, path: Path) -> None:
        makers = {".html": self._html, ".pdf": self._pdf, ".png": self._picture}
        if path.suffix.lower() not in makers:
            raise FuzbaiError(f"Cannot tell the format of {path}: its name must end in {' or '.join(makers)}.")
        content = makers[path.suffix.lower()]()
        with replacing(path) as scratch:
            scratch.write_bytes(content)

    def _html(self) -> bytes:
        page = f"body {{ max-width: {WIDTH}px; margin: 24px auto; }}"
        head = f'<meta charset="utf-8"><title>{escape(self._title)}</title><style>{_STYLE} {page}</style>'
        return (
            f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{self._body(None)}\n</body></html>\n'.encode()
        )

    def _laid_out(self) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultStyleSheet(_STYLE)
        document.setDocumentMargin(24)
        document.setHtml(f"<body>{self._body(document)}</body>")
        document.setTextWidth(WIDTH + 48)
        return document

    def _pdf(self) -> bytes:
        document, buffer = self._laid_out(), QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(self._title)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(8, 8, 8, 8))
        document.setPageSize(QSizeF(WIDTH + 48, (WIDTH + 48) * writer.height() / writer.width()))
        document.print_(writer)
        return bytes(buffer.data().data())

    def _picture(self) -> bytes:
        document = self._laid_out()
        size = (document.size() * 1.5).toSize()
        if size.height() > _TALLEST_PNG:
            raise FuzbaiError("The report is too long for one picture. Save it as HTML or PDF.")
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(QColor("white"))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(1.5, 1.5)
            context = QAbstractTextDocumentLayout.PaintContext()
            context.palette = QPalette(QColor("white"))
            document.documentLayout().draw(painter, context)
        return _png(image)


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
