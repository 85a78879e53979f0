# shellcheck shell=sh
# For tests of real windows: runs the script that sources this under Xvfb, with a scratch folder.
set -eu
if [ -z "${scratch:-}" ]; then
    command -v xvfb-run >/dev/null && command -v xdotool >/dev/null || exit 77
    scratch=$(mktemp -d)
    export scratch
    trap 'rm -rf "$scratch"' EXIT
    xvfb-run -a -s "-screen 0 1200x780x24 -noreset -fbdir $scratch" "$0" "$@"
    exit
fi
# Mesa leaks.
export SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy ASAN_OPTIONS=detect_leaks=0

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# eventually COMMAND...: waits for it to succeed.
eventually() {
    tries=0
    until "$@"; do
        [ $((tries += 1)) -lt 600 ] || fail "$*"
        sleep 0.05
    done
}

# launch TITLE COMMAND...: starts it, and gives its window the keyboard. Its output goes to
# $scratch/out and $scratch/errors.
launch() {
    title=$1
    shift
    "$@" >"$scratch/out" 2>"$scratch/errors" &
    program=$!
    trap 'kill $program 2>/dev/null || true' EXIT
    eventually find_window
    xdotool windowfocus --sync "$window"
}

find_window() {
    window=$(xdotool search --onlyvisible --name "$title" 2>/dev/null)
}
