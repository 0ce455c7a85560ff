"""What names every cache of computed things, so that none outlives the code that computed it."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest() -> str:
    """Returns a hash of all of the package's sources. It is the same wherever the package lies."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        digest.update(name.encode() + hashlib.sha256((package / name).read_bytes()).digest())
    return digest.hexdigest()
