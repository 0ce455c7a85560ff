"""Times, names and counts as people read them."""


def clock_text(seconds: float) -> str:
    """A sum of ticks may fall a hair short of its whole second."""
    return "{}:{:02d}".format(*divmod(int(seconds + 1e-6), 60))


def shortened(name: str, most: int = 24) -> str:
    """Keeps both ends, since long names often differ only in the last few letters."""
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
