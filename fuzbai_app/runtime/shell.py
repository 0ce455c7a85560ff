"""Commands that we print for the user to run, quoted for the user's shell."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Sequence

_NEEDS_NO_QUOTES = re.compile(r"--?[a-z][a-z-]*|\w[\w.\\/:-]*")  # in either of Windows' shells
_POWERSHELL_EXPANDS = re.compile('[$`"\u201c-\u201e]')  # even between double quotes
_POWERSHELL_APOSTROPHE = re.compile("['\u2018-\u201b]")


def quote_for_cmd(word: str) -> str:
    """Backslashes before a quote are doubled, as the C runtime expects."""
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def quote_for_powershell(word: str) -> str:
    """Double quotes are used where they are enough, since cmd.exe understands them too."""
    if _POWERSHELL_EXPANDS.search(word) or word.endswith("\\"):
        return "'" + _POWERSHELL_APOSTROPHE.sub(r"\g<0>\g<0>", word) + "'"
    return quote_for_cmd(word)


def _quoting() -> Callable[[str], str]:
    if sys.platform != "win32":
        return shlex.quote
    return quote_for_cmd if "PROMPT" in os.environ else quote_for_powershell  # only cmd.exe sets PROMPT


def fuzbai_command(*words: object, arguments: Sequence[object] = ()) -> str:
    """`words` are the command's name and its options. Its `arguments` come last, after `--` if one needs that."""
    separator = ["--"] if any(str(argument).startswith("-") for argument in arguments) else []
    return " ".join(map(_quoting(), map(str, ("fuzbai", *words, *separator, *arguments))))
