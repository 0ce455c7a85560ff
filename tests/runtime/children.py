"""What the tests run in child processes."""

import os
import time

from fuzbai_app.runtime.errors import FuzbaiError


def refuses(parent):
    parent.send("first")
    raise FuzbaiError("The folder is in use.")


def crashes(parent):
    parent.send("first")
    raise KeyError("lost")


def exits(_):
    os._exit(3)


def its_pid(_):
    return os.getpid()


def divides_by_zero(_):
    return 1 / 0


def writes_until_called_off(path, progress):
    try:
        path.touch()
        while True:
            progress(0.5)
            time.sleep(0.01)
    finally:
        path.unlink()
