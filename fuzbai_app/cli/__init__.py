"""The `fuzbai` command."""

import multiprocessing
import sys


def main() -> None:
    multiprocessing.freeze_support()
    # Every child process imports this module, and needs none of the commands.
    from fuzbai_app.cli.app import run

    sys.exit(run(sys.argv[1:]))
