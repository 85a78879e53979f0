# Compares the `frame` lines of a pattern (the first file) with its trace (the second).
function apart(a, b) { return a - b > 0.1 || b - a > 0.1 }

FNR == NR {
    pattern = FILENAME
    if ($1 == "frame") { expected[$2 + 0] = $0; left++ }
    next
}

/"event":"fire"/ { fired++ }

/"event":"bullets"/ {
    gsub(/[^-0-9.]+/, " ")
    live = (NF - 1) / 2
    x = y = 0
    for (i = 2; i < NF; i += 2) { x += $i; y += $(i + 1) }
    split(expected[$1], want, /[ ,:]+/)
    if (want[5] != fired || want[7] != live || apart(want[9], x) || apart(want[11], y)) {
        printf "%s: expected%s\n  got fired %d, live %d, x %.2f, y %.2f\n", pattern, expected[$1], fired, live, x, y
        exit 1
    }
    left--
}

END { if (left != 0 || fired == 0) { print pattern ": differs"; exit 1 } }
