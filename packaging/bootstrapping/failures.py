"""Turns what went wrong into one sentence for the user."""

from __future__ import annotations

import re

LINES_SHOWN = 15  # of a program's output, when its cause is not one that we know

NO_SPACE = "The disk is full, so free some space and start again; the setup will carry on."
NO_NETWORK = "The download failed, so check the network connection and start again; the setup will carry on."
NO_TRUST = (
    "The download server's certificate is not trusted; if your network inspects traffic, "
    "set SSL_CERT_FILE and PIP_CERT to the file with its certificate."
)
# The words of Python, pip and rattler, and the error numbers of Unix (28) and Windows (112). The first match counts.
CAUSES = (
    (r"No space left|not enough space|quota exceeded|(Errno|os error) 28\b|(WinError|os error) 112\b", NO_SPACE),
    (r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate|ssl-verification-failed", NO_TRUST),
    (
        r"connection broken|Connection(Reset)?Error|ProxyError|timed out|incomplete-download|connection-failed"
        r"|Failed to fetch|error sending request|error (decoding|reading) .*body|download stalled|too many 5\d\d error",
        NO_NETWORK,
    ),
)


class SetupError(Exception):
    """Its text is all that the user sees."""


def explain(output: str, task: str) -> SetupError:
    """The error for a failed task, such as "download the libraries", from what its program printed."""
    for pattern, sentence in CAUSES:
        if re.search(pattern, output, re.IGNORECASE):
            return SetupError(sentence)
    missing = re.search(r"No matching distribution found for ([\w.-]+)|No candidates were found for ([\w.-]+)", output)
    if missing:
        package = missing[1] or missing[2]
        return SetupError(
            f"No ready-built {package} was found for this system; docs/how-to/install.md says what to do."
        )
    reason = "\n".join(output.strip().splitlines()[-LINES_SHOWN:])
    return SetupError(f"The setup could not {task}:\n{reason}")
