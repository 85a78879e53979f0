// The npm package: its command beside the native one, and its runtime.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, statSync, symlinkSync,
  writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE, ROOT, native, runProgram, scratch } from "./harness.mjs";
import { COMMAND, PROJECT, follow, packaged, start } from "./package.mjs";

const timeout = PATIENCE;
const GOLEM = join(ROOT, "templates/shooter.boss");
const SKEITH = join(ROOT, "examples/skeith/skeith.boss");

/** Runs each line with both commands, each in a folder of its own. All that they do must agree. */
function compare(lines, setUp = () => {}) {
  const folders = [scratch(), scratch()];
  for (const folder of folders) {
    symlinkSync(join(ROOT, "examples"), join(folder, "examples"));
    setUp(folder);
  }
  for (const [status, line, input] of lines) {
    const options = { input: Buffer.from(input ?? ""), encoding: "latin1" };
    const [ours, theirs] = [packaged, native].map((run, i) =>
      run(line.split(" "), { ...options, cwd: folders[i] }));
    assert.deepEqual({ line, ...ours }, { line, ...theirs, status });
    assert.equal(theirs.status, status, line);
  }
  assert.equal(runProgram("diff", ["-r", "--no-dereference", ...folders]).stdout, "");
  return folders[0];
}

test("fights have the native hashes, traces, replays and saves", () => {
  compare([
    ...["cheese", "skeith", "danmaku"].map((name) => [0,
      `run examples/${name}/${name}.boss --bot hero --seed 1 --hash --trace ${name}.jsonl`]),
    [0, "run examples/town/town.boss --bot tour --frames 2000 --save town.save --record a.replay"],
    [0, "run examples/town/town.boss --replay a.replay --hash --trace -"],
    [1, "diff cheese.jsonl skeith.jsonl"],
  ]);
});

test("check, dodge, test and stats give the native verdicts", () => {
  compare([
    [0, "new golem"],
    [0, "check golem/boss.boss --states 500000 --prove --jobs 4"],
    [1, "check examples/softlocks/late-hit.boss --states 50000 --record a.replay --sarif a.sarif"],
    [3, "check examples/cheese/cheese.boss --states 2000 --prove"],
    [0, "dodge golem/boss.boss --frames 90 --seconds 1000 --record way.replay --json"],
    [0, "test golem/boss.boss"],
    [1, "test golem/boss.boss --frames 3"],
    [0, "stats golem/boss.boss --bot hero --runs 4 --frames 300 --sweep sweep.csv -o stats.html"],
  ], (folder) => {
    writeFileSync(join(folder, "sweep.csv"), '\ufeffplayer\r\n"vec2(9, 500)"\r\n');
  });
});

test("build, import and fmt write the native bytes, to files and to pipes", () => {
  compare([
    [0, "build examples/skeith/skeith.boss -o a.c --native --depfile a.d"],
    [0, "build examples/cheese/cheese.boss -o -"],
    [0, "import japanese.xml -o 弾.boss"],
    [0, "fmt -", `const   a=1\r\n${"// é\n".repeat(50000)}`],
    [1, "fmt --check wide.boss"],
  ], (folder) => {
    writeFileSync(join(folder, "wide.boss"), "\ufeffconst   a=1\n", "utf16le");
    writeFileSync(join(folder, "japanese.xml"), '<?xml version="1.0" encoding="Shift_JIS"?>' +
      '<bulletml><action label="top\x92\x65"><fire><bullet/></fire></action></bulletml>', "latin1");
  });
});

test("what the native command refuses is refused in the same words, and nothing is lost", () => {
  const folder = compare([
    [2, "run missing.boss"],
    [2, "run folder"],
    [2, "chek a.boss"],
    [2, "run deep.boss"],
    [2, "build a.boss -o link.boss"],
    [2, "build a.boss -o nowhere/a.bki"],
    [2, "run a.boss --trace /dev/full"],
    [0, "run a.boss --frames 5 --record link.replay"],
  ], (folder) => {
    cpSync(GOLEM, join(folder, "a.boss"));
    mkdirSync(join(folder, "folder"));
    writeFileSync(join(folder, "deep.boss"), `const a = ${"(".repeat(100000)}`);
    writeFileSync(join(folder, "old.replay"), "", { mode: 0o640 });
    symlinkSync("a.boss", join(folder, "link.boss"));
    symlinkSync("old.replay", join(folder, "link.replay"));
  });
  assert.equal(statSync(join(folder, "old.replay")).mode & 0o777, 0o640);
  const { status, stderr } = packaged(["render", GOLEM, "-o", "a.png"]);
  assert.deepEqual([status, /needs the native viewer/.test(stderr)], [2, true]);
});

test("a reader that leaves ends it", () => {
  const { stderr } = runProgram("sh", ["-c",
    '"$0" run "$1" --frames 2000000000 --dump-every 1 --trace - | head -n 1', COMMAND, GOLEM]);
  assert.match(stderr, /cannot write standard output: Broken pipe/);
});

test("Ctrl-C ends a check with what is known so far", { timeout }, async (t) => {
  // On a terminal it shows progress, which says that the search has begun.
  const terminal = spawn("script", ["-qec", 'exec "$COMMAND" check "$SKEITH" --seconds 1e6',
    "/dev/null"], { env: { ...process.env, COMMAND, SKEITH } });
  const { child, closed, prints } = follow(t, terminal);
  await prints(/states, \d+ s \(Ctrl-C/);
  child.stdin.write("\x03");
  await prints(/none-found: .*interrupted/);
  assert.deepEqual(await closed, [0, null]);
});

test("Ctrl-C ends a run at once, and leaves no file", { timeout }, async (t) => {
  const cwd = scratch();
  const run = start(t, ["run", GOLEM, "--frames", "2000000000", "--record", "a.replay"], { cwd });
  while (!readdirSync(cwd).length) await sleep(20);
  run.child.kill("SIGINT");
  assert.deepEqual(await run.closed, [null, "SIGINT"]);
  assert.deepEqual(readdirSync(cwd), []);
});

function session(t, command, options) {
  const { child, closed, prints } = start(t, [command], options);
  const send = (message) => {
    const json = JSON.stringify(message);
    child.stdin.write(`Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`);
  };
  return { send, closed, prints };
}

test("the language server answers while it checks, and can be stopped", { timeout }, async (t) => {
  const cache = join(scratch(), "é");
  const env = { ...process.env, XDG_CACHE_HOME: cache };
  const { send, closed, prints } = session(t, "lsp", { env });
  const part = join(ROOT, "examples/skeith/acts/magic.boss");
  const textDocument = { uri: `file://${part}` };
  send({ id: 1, method: "initialize", params: {
    capabilities: { window: { workDoneProgress: true } },
    initializationOptions: { checkSeconds: 1e6 },
  } });
  send({ method: "textDocument/didOpen",
    params: { textDocument: { ...textDocument, text: readFileSync(part, "utf8") } } });
  send({ method: "textDocument/didSave", params: { textDocument } });
  await prints(/"kind":"begin","title":"Checking","message":"skeith.boss"/);
  send({ id: 2, method: "bosskit/script", params: { textDocument } });
  await prints(/"id":2,"result":\{"program":"[^"]*skeith.boss"/);
  send({ id: 3, method: "workspace/executeCommand",
    params: { command: "bosskit.server.cancelCheck" } });
  const [all] = await prints(/.*"kind":"end"/s);
  assert.doesNotMatch(all, /bosskit\/checked/);

  const other = { uri: "untitled:a" };
  send({ method: "textDocument/didOpen",
    params: { textDocument: { ...other, text: "use draw" } } });
  send({ id: 4, method: "textDocument/definition",
    params: { textDocument: other, position: { line: 0, character: 5 } } });
  await prints(/"id":4,"result".*draw.boss/);
  assert.ok(existsSync(join(cache, "bosskit")));
  send({ id: 5, method: "shutdown" });
  send({ method: "exit" });
  assert.deepEqual(await closed, [0, null]);
});

test("the debugger pauses a fight that runs on", { timeout }, async (t) => {
  const { send, closed, prints } = session(t, "dap");
  const ask = (command, given = {}) => send({ seq: 1, type: "request", command, arguments: given });
  ask("initialize");
  ask("launch", { program: GOLEM, frames: 2000000000 });
  ask("configurationDone");
  await prints(/"command":"configurationDone"/);
  ask("pause", { threadId: 0 });
  await prints(/"reason":"pause"/);
  ask("disconnect");
  assert.deepEqual(await closed, [0, null]);
});

test("the README's program runs, has types, and gets the native hash", () => {
  const readme = readFileSync(join(PROJECT, "node_modules/bosskit/README.md"), "utf8");
  const [, program] = /```js\n(.*?)```/s.exec(readme);
  const options = { cwd: PROJECT };
  writeFileSync(join(PROJECT, "game.mjs"), `${program}console.log(fight.hash());\n`);
  assert.equal(packaged(["build", GOLEM, "-o", "golem.bki"], options).status, 0);
  const lines = runProgram("node", ["game.mjs"], options).stdout.trim().split("\n");
  assert.match(lines[0], /^\d+ of \w+, the first at \d/);
  const words = ["run", GOLEM, "--set", "player=vec2(200, 560)", "--frames", "120", "--hash"];
  assert.equal(lines.at(-1), native(words).stdout.trim().split("\n").at(-1));

  writeFileSync(join(PROJECT, "typed.mts"), 'import { Fight } from "bosskit";\n' +
    "declare const fight: Fight;\nconst no: string = fight.step();");
  const { stdout } = runProgram(join(ROOT, "web/node_modules/.bin/tsc"),
    ["--strict", "--noEmit", "--module", "node16", "typed.mts"], options);
  assert.match(stdout, /^typed.mts\(3,7\): error TS2322: Type 'boolean' is not [^\n]*\n$/);
});

test("the package has the licence of each library in it, and the source of libcsv", () => {
  const notices = readFileSync(join(PROJECT, "node_modules/bosskit/ThirdPartyNotices.txt"), "utf8");
  for (const name of ["expat", "jansson", "libpng", "zlib", "libcglm", "fonts-dejavu", "musl",
    "emscripten", "libcsv"])
    assert.match(notices, new RegExp(`---- ${name}.* ----\n(?:(?!\n---- )[^])*copyright`, "i"));
  assert.match(notices, /GNU LESSER GENERAL PUBLIC LICENSE/);
  for (const name of ["libcsv.c", "csv.h"])
    assert.match(readFileSync(join(PROJECT, "node_modules/bosskit/command/libcsv", name), "utf8"),
      /csv_parse/);
});
