"""Which reader a file is for. Asking loads neither."""

from pathlib import Path

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".m2t", ".ts", ".3gp")
VIDEO_FILES = f"Videos ({' '.join(f'*{suffix}' for suffix in VIDEO_SUFFIXES)})"  # for a file dialog


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES
