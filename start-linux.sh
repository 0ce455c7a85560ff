#!/bin/sh
# Double-click this file, or choose "Run as a Program" in its menu, to set FuzbAI up and open it.
start="$(cd "$(dirname "$0")" && pwd)/packaging/start.sh"

# A file manager gives us no terminal, and the setup needs one for its progress and its questions.
if [ $# -eq 0 ] && [ ! -t 0 ] && [ ! -t 2 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        if command -v "${terminal% *}" >/dev/null; then
            exec "${terminal% *}" "${terminal#* }" /bin/sh "$start"
        fi
    done
fi
exec /bin/sh "$start" "$@"
