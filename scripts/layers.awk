# Prints each include that reaches up to a later layer, and each file that is in no layer.
# $LAYERS has a layer on each line, lowest first. scripts/check-includes runs this.

function layer_of(path,    folder) {
    if (path in rank) return rank[path]
    folder = path
    sub(/\/[^\/]*$/, "", folder)
    return (folder in rank) ? rank[folder] : 0
}

BEGIN {
    count = split(ENVIRON["LAYERS"], lines, "\n")
    for (line = 1; line <= count; line++)
        for (i = split(lines[line], names, " "); i > 0; i--) rank[names[i]] = line
}

FNR == 1 {
    own = layer_of(substr(FILENAME, length("src/") + 1))
    if (!own) print FILENAME ": its folder is not listed in scripts/check-includes"
}

own && /^#[ \t]*include[ \t]*"/ {
    split($0, quoted, "\"")
    if (quoted[2] ~ /^\.\.\// || layer_of(quoted[2]) > own) print FILENAME ":" FNR ": " $0
}
