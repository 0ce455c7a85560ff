#!/bin/sh
# Double-click this file to set FuzbAI up and open it.
exec /bin/sh "$(dirname "$0")/packaging/start.sh" "$@"
