"""Times, names and counts as people read them."""

import glob
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase


def clock_text(seconds: float) -> str:
    """A sum of ticks may fall a hair short of its whole second."""
    return "{}:{:02d}".format(*divmod(int(seconds + 1e-6), 60))


def shortened(name: str, most: int = 24) -> str:
    """Keeps both ends, since long names often differ only in the last few letters."""
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"


def shortened_among(name: str, names: Collection[str], most: int = 24) -> str:
    """Keeps the part that tells it from the other names. It stays whole if no part that fits does so."""
    head = most // 3
    middle = most - head - 2
    starts = sorted(range(head + 1, len(name) - middle), key=lambda start: name[start - 1] != " ")  # words first
    choices = [shortened(name, most), *(f"{name[:head]}…{name[start : start + middle]}…" for start in starts)]
    for choice in choices if len(name) > most else ():
        pattern = glob.escape(choice).replace("…", "*")
        if not any(other != name and fnmatchcase(other, pattern) for other in names):
            return choice
    return name


def listed(words: Sequence[str], conjunction: str) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
