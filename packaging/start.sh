#!/bin/sh
# What the launchers for macOS and Linux share: find a Python, run the bootstrap, and keep an error on the screen.

start() {
    for python in python3 python; do
        # A Mac without Apple's developer tools has a python3 that only offers to install them.
        if "$python" -c "import sys; sys.exit(sys.version_info < (3, 9))" >/dev/null 2>&1; then
            "$python" "$(dirname "$0")/bootstrap.py" "$@"
            return
        fi
    done
    echo "FuzbAI needs Python 3.9 or later, and found none on this computer." >&2
    echo "Install it from https://www.python.org/downloads/ or with your package manager, and start FuzbAI again." >&2
    return 1
}

start "$@"
status=$?
if [ "$status" -ne 0 ] && [ -t 0 ]; then
    echo "Press Enter to close this window." >&2
    read -r _
fi
exit "$status"
