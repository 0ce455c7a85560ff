"""Which reader a file is for. Asking loads neither."""

from pathlib import Path

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi")


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES
