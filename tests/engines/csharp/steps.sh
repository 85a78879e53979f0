#!/bin/sh
# shellcheck disable=SC2154 # tests/engines/run sets the variables, and runs this
if ! dotnet=$(scripts/find-program dotnet dotnet-sdk=8 "$build/engines/dotnet" 2>"$work/why"); then
    echo "skipped: the C# package, as there is no .NET: $(tail -n 1 "$work/why")"
    return
fi
scripts/pack-engine nuget "$build" "$dist" linux-x64 >"$work/pack.log" ||
    { cat "$work/pack.log" && fail "packing for C#"; }
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

program=$work/csharp
mkdir -p "$program/guide"
cp tests/engines/csharp/*.cs tests/engines/csharp/Tests.csproj "$program"
{
    "$bosskit" build tests/engines/ogre.boss -o "$program/Ogre.cs"
    "$bosskit" build tests/engines/csharp/awkward.boss -o "$program/Awkward.cs" --name my-game.awkward
    "$bosskit" build examples/cheese/cheese.boss -o "$program/Cheese.cs"
    "$bosskit" build examples/skeith/skeith.boss -o "$program/Skeith.cs" --strip
    "$bosskit" build examples/two-knights/two-knights.boss -o "$program/two-knights.cs"
    awk -v folder="$program/guide" '/^```/ { file = ""; first = /^```./; next }
        first && /^\/\/ [A-Za-z]+\.(boss|cs)$/ { file = folder "/" $2 }
        { first = 0 } file { print >file }' docs/guides/csharp.md
    "$bosskit" build "$program/guide/troll.boss" -o "$program/guide/Troll.cs"
} >/dev/null
logged csharp-build "$dotnet" build "$program" --source "$dist" --disable-build-servers \
    --configuration Release

logged csharp-compat env DOTNET="$dotnet" BOSSKIT="$bosskit" tests/compat/run 0.2/hosts/csharp.txt "$dist"
echo "ok: the C# package runs a game written against release 0.2"

# run_tests NAME COMMAND...
run_tests() {
    runtime=$1
    shift
    logged "csharp-$runtime" "$@" "$root" "$work/$runtime.replay"
    says "passed: all"
    sed -n "s/^ok: /ok: $runtime: /p" "$log"
    accepts_replay tests/engines/ogre.boss "$work/$runtime.replay" divisor=1
}

run_tests .NET "$dotnet" "$program/bin/Release/net8.0/Tests.dll"
if command -v mono >/dev/null; then
    # Mono knows nothing of a package's folders, and looks for the library beside the assembly.
    unzip -qjo "$dist"/Bosskit.*.nupkg 'lib/*/*.dll' 'runtimes/linux-x64/*' -d "$program/mono"
    cp "$program/bin/Release/netstandard2.1/Tests.dll" "$program/mono"
    run_tests Mono mono "$program/mono/Tests.dll"
else
    echo "skipped: the C# package on Mono, as there is no mono on the path"
fi
