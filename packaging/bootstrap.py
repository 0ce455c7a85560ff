"""Set FuzbAI up in .venv and run it.

python packaging/bootstrap.py             open the game
python packaging/bootstrap.py test [...]  run the tests; further arguments go to pytest
python packaging/bootstrap.py ...         anything else goes to `fuzbai`
"""

# Even Python 2 must be able to read this file, to get as far as the message about its age.
import platform
import sys

OLDEST_PYTHON = (3, 9)

if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("FuzbAI needs Python 3.9 or later, and this is Python " + platform.python_version() + ".")

    from bootstrapping.start import main

    sys.exit(main(sys.argv[1:]))
