# shellcheck shell=sh
# For tests of the command line. They run in an empty folder, and stop at the first failure.
set -eu
root=$(pwd)
BOSSKIT=${BOSSKIT:-$root/build/bosskit}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/work"
cd "$scratch/work"
out=$scratch/out
err=$scratch/err
last=""

fail() {
    printf 'FAIL: %s\nafter: %s\n--- stdout\n' "$1" "$last"
    head -n 30 "$out"
    echo "--- stderr"
    head -n 30 "$err"
    exit 1
}

# exits STATUS COMMAND...: runs it, and keeps what it printed.
exits() {
    wanted=$1
    shift
    last=$*
    status=0
    "$@" >"$out" 2>"$err" || status=$?
    [ $status -eq "$wanted" ] || fail "the exit status is $status, not $wanted"
}

bosskit() {
    "$BOSSKIT" "$@"
}

# holds FILE TEXT
holds() {
    grep -qF -- "$2" "$1" || fail "$1 lacks: $2"
}

# equals FILE <<EOF
equals() {
    diff -u - "$1" || fail "$1 is not as expected"
}

# refuses TEXT ARGUMENT...: exit status 2 with that in its one line, and no file touched.
refuses() {
    message=$1
    shift
    before=$(find . -type f -exec cksum {} + | sort)
    exits 2 bosskit "$@"
    holds "$err" "$message"
    [ "$(grep -c 'error:' "$err")" -eq 1 ] || fail "there is not exactly one message"
    [ ! -s "$out" ] || fail "something went to stdout"
    [ "$before" = "$(find . -type f -exec cksum {} + | sort)" ] || fail "a file has changed"
}
