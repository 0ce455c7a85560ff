"""A table's address, as people type or paste it."""

import re
from urllib.parse import SplitResult, urlsplit

from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.runtime.errors import FuzbaiError

_ROUTE = re.compile(r"(/Camera/State|/State|/docs)?/*$", re.IGNORECASE)


def table_url(address: str) -> SplitResult:
    address = address.strip()
    try:
        url = urlsplit(address if "://" in address else f"http://{address}")
        if "://" not in address and url.port is None:
            url = url._replace(netloc=f"{url.netloc}:{Ports.red}")
        sound = url.scheme in ("http", "https") and url.hostname and url.port != 0 and url.username is None
    except ValueError:
        sound = False
    if not sound or len(address) > 200 or re.search(r"\s", address):
        raise FuzbaiError(f"{address[:60]!r} is not a table's address. Write it like http://127.0.0.1:{Ports.red}.")
    return url._replace(path=_ROUTE.sub("", url.path, count=1), fragment="")
