"""Names of teams and players, which end up on terminals, scoreboards and in reports."""

import re
import unicodedata

# Control characters, line breaks, marks that reverse the text after them, and halves of characters.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def name_key(name: str) -> str:
    """Letter case, spacing and the encoding of an accent make no other name. Profiles are stored under this key."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def is_plain(name: str) -> bool:
    return not CONTROL.search(name)


def plain(text: str) -> str:
    """Replaces the control characters in a text that can't be refused, such as a name in a stored file."""
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)
