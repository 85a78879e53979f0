#!/bin/sh
# shellcheck disable=SC2154 # tests/engines/run sets the variables, and runs this
if ! godot=$(scripts/find-godot "$build/engines/godot" 2>"$work/why"); then
    echo "skipped: the Godot addon, as there is no Godot 4: $(tail -n 1 "$work/why")"
    return
fi
GODOT=$godot scripts/pack-engine godot "$build" "$dist" linux-x64 >/dev/null
"$godot" --headless --version

# import PROJECT. Godot 4.6 can abort as it leaves a run in which it first found an extension, so
# the extension is listed beforehand, as it is after any first start of the editor.
import() {
    mkdir -p "$1/.godot"
    echo res://addons/bosskit/bosskit.gdextension >"$1/.godot/extension_list.cfg"
    logged "$(basename "$1")-import" "$godot" --headless --path "$1" --import
}

game=$work/game
mkdir -p "$game/fights/cheese"
unzip -q "$dist"/bosskit-godot-[0-9]*.zip -d "$game"
cp tests/engines/godot/*.gd tests/engines/godot/*.tscn tests/engines/godot/project.godot "$game"
cp tests/engines/ogre.boss tests/engines/godot/*.xml "$game/fights"
cp examples/cheese/*.boss "$game/fights/cheese"
printf 'use "broken_part.boss"\nvar x = 0\nact main { grow(); finish won }\n' >"$game/fights/broken.boss"
printf 'fn grow {\n  x += stepp\n}\n' >"$game/fights/broken_part.boss"

import "$game"
says "nothing named \`stepp\`"
says "res://fights/broken_part.boss:2"
only_errors stepp
echo "ok: Godot imports scripts, and reports the errors of whole fights alone"

logged godot-game "$godot" --headless --path "$game" --fixed-fps 60
says "passed: all"
says "res://fights/ogre.boss:$(grep -n '10 / divisor' tests/engines/ogre.boss | cut -d: -f1)"
only_errors 'bosskit: Mistaken|error: division by zero|nothing named .oops|end the extern act .(Ogre.)?swing|Forgetful|Hasty'
[ "$(grep -c 'Hasty: The script is for 30 frames a second, but the project has 60 ' "$log")" -eq 1 ] ||
    fail "the wrong rate was not reported once"
[ "$(grep Forgetful "$log" | grep -o 'act .[A-Za-z.]*')" = 'act `Hound.animate' ] ||
    fail "the act that nothing ends was not reported alone, and once"
grep '^ok: ' "$log"
user=$work/home/.local/share/godot/app_userdata/game
accepts_replay tests/engines/ogre.boss "$user/ogre.replay" divisor=1
logged cheese-replay "$bosskit" run examples/cheese/cheese.boss --replay "$user/cheese.replay" --hash
says "$CHEESE_HASH"

# Debian's template is beside its Godot. Any other Godot has its own installed.
release=$("$godot" --headless --version | sed -E 's/(stable(\.mono)?).*/\1/')
template=$(dirname "$godot")/linux_release.x86_64
[ -x "$template" ] || template=${XDG_DATA_HOME:-$HOME/.local/share}/godot/export_templates/$release/linux_release.x86_64
if [ -f "$template" ]; then
    sed "s|@TEMPLATE@|$template|" tests/engines/godot/export_presets.cfg >"$game/export_presets.cfg"
    mkdir "$work/exported"
    logged godot-export "$godot" --headless --path "$game" --export-release Linux "$work/exported/game"
    logged godot-exported env -C "$work/exported" ./game --headless --fixed-fps 60
    says "passed: all, exported"
    echo "ok: the same tests pass in a Linux export"
else
    echo "skipped: the Linux export, as there is no $template"
fi

unzip -q "$dist"/bosskit-godot-demo-*.zip -d "$work"
cp tests/engines/godot/demo/play.gd "$work/bosskit-demo"
import "$work/bosskit-demo"
only_errors '^$'
logged godot-demo "$godot" --headless --path "$work/bosskit-demo" --fixed-fps 60 --script play.gd
only_errors '^$'
says "shooter: won"
says "melee: won"
echo "ok: both of the demo's bosses can be beaten with the keys"

# The guide's blocks whose first line names a file are that file.
guide=$work/guide
mkdir "$guide"
unzip -q "$dist"/bosskit-godot-[0-9]*.zip -d "$guide"
awk -v folder="$guide" '/^```/ { file = ""; first = /^```./; next }
    first && /^(\/\/|#) [a-z]+\.(boss|gd)$/ { file = folder "/" $2 }
    { first = 0 } file { print >file }' docs/guides/godot.md
cp tests/engines/godot/guide/* "$guide"
import "$guide"
logged godot-guide "$godot" --headless --path "$guide" --fixed-fps 60 --script play.gd
only_errors '^$'
says "The fight ended: won"
echo "ok: the guide's game runs"

logged godot-compat env GODOT="$godot" BOSSKIT="$bosskit" tests/compat/run 0.2/hosts/godot.txt "$dist"
echo "ok: the addon runs a game written against release 0.2"

# Godot's own analyser is the linter and type checker of GDScript. It sees addons only when asked.
cp -R bench/godot "$work/bosskit-demo/bench"
cp tests/engines/godot/lint/* "$work/bosskit-demo"
import "$work/bosskit-demo"
logged godot-lint "$godot" --headless --path "$work/bosskit-demo" --script lint.gd
only_errors '^$'
echo "ok: the addon, the demo and the benchmark are typed, and have no warnings"

if command -v clang-tidy >/dev/null; then
    logged extension-tidy clang-tidy --quiet --header-filter=/extension/ engines/godot/extension/*.c \
        -- -Iinclude -isystem "$build/engines/include" -Wall -Wextra -Wconversion -Wshadow -Werror
    echo "ok: the extension's C passes clang-tidy"
fi
