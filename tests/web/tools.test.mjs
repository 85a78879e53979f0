// The language server and the jobs of web/tools/client.mjs, in Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, native, openPage, scratch, scriptsIn, serve } from "./harness.mjs";

const address = await serve({ "/web/": join(ROOT, "web"), "/tools/": join(BUILD, "wasm/tools") });
const page = await openPage(null, `${address}blank`);
await page.evaluate(async () => {
  globalThis.client = await import("/web/tools/client.mjs");
  globalThis.tools = new globalThis.client.Tools(new URL("/tools/", location.href));
});

const job = (tool, files, path, options) => page.evaluate(
  ([tool, files, path, options]) =>
    globalThis.tools[tool](new Map(Object.entries(files)), path, options),
  [tool, files, path, options]);

function onDisk(files) {
  const cwd = scratch();
  for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
  return { cwd };
}

const { "shooter.boss": shooter } = scriptsIn("templates");
const softlocks = scriptsIn("examples/softlocks");

test("check finds what the command finds, with its line and its replay", async () => {
  const disk = onDisk(softlocks);
  const words = ["check", "late-hit.boss", "--states", "50000"];
  const { stdout, stderr } = native([...words, "--record", "found.replay"], disk);
  const { location, message, frame } = JSON.parse(native([...words, "--json"], disk).stdout);
  const result = await job("check", softlocks, "late-hit.boss", { states: 50000 });
  assert.equal(result.verdict, "fault");
  assert.equal(result.report, stderr + stdout);
  const replay = readFileSync(join(disk.cwd, "found.replay"), "utf8");
  assert.deepEqual(result.findings[0], { severity: "error", ...location, message, frame, replay });
});

test("check proves a sound fight, and notes what it leaves open in a large one", async () => {
  const proved = await job("check", { "a b/é.boss": shooter }, "a b/é.boss", { states: 500000 });
  assert.deepEqual([proved.verdict, proved.findings], ["proved", []]);
  const open = await job("check", scriptsIn("examples/cheese"), "cheese.boss", { states: 100 });
  assert.equal(open.verdict, "none-found");
  assert.match(open.findings.find(({ severity }) => severity === "note").message, /^not proved/);
});

test("a broken script, a missing one and a wrong option are errors with a cause", async () => {
  const files = { "a.boss": 'use "b.boss"', "b.boss": "\nconst x = y" };
  const broken = await job("check", files, "a.boss");
  assert.equal(broken.verdict, "error");
  const { file, line, column } = broken.findings[0];
  assert.deepEqual([file, line, column], ["b.boss", 2, 11]);
  assert.match((await job("test", {}, "gone.boss")).report, /gone.boss.*no such file/);
  const wrong = await job("check", { "a.boss": shooter }, "a.boss", { bot: "nobody" });
  assert.equal(wrong.verdict, "error");
  assert.match(wrong.report, /nobody/);
});

test("a long job shows progress, leaves the page free, and stops", async () => {
  const endless = 'test "waits" { loop { wait 1 } }\n' +
    "actor A { act main { var n = 0\n loop { for i in 0..<2000 { n = (n + i) % 7 }\n wait 1 } } }";
  for (const [tool, files, path] of [
    ["check", scriptsIn("examples/skeith"), "skeith.boss"],
    ["test", { "a.boss": endless }, "a.boss"],
  ]) {
    const [progress, ending] = await page.evaluate(async ([tool, files, path]) => {
      const stop = new AbortController();
      let shown;
      const onProgress = (text) => stop.abort(void (shown = text));
      const options = { signal: stop.signal, onProgress, seconds: 1000 };
      const ending = await globalThis.tools[tool](new Map(Object.entries(files)), path, options)
        .catch((error) => error.name);
      return [shown, ending];
    }, [tool, files, path]);
    assert.match(progress, /^\d+ states, \d+ s$|^test 1 of 1, frame \d+$/);
    assert.equal(ending, "AbortError");
  }
});

test("dodge gives the command's report and its way through", async () => {
  const files = { "a.boss": shooter };
  const disk = onDisk(files);
  const { stdout } = native(
    ["dodge", "a.boss", "--frames", "90", "--seconds", "1000", "--record", "way.replay"], disk);
  const result = await job("dodge", files, "a.boss", { frames: 90, seconds: 1000 });
  assert.deepEqual([result.verdict, result.report], ["dodgeable", stdout]);
  assert.equal(result.replay, readFileSync(join(disk.cwd, "way.replay"), "utf8"));
});

test("a failed test has its line and the command's replay", async () => {
  const files = { "a.boss": `${shooter}test "wrong" {\n  wait 3\n  assert ended(won)\n}\n` };
  const disk = onDisk(files);
  assert.equal(native(["test", "a.boss"], disk).status, 1);
  const { verdict, tests, findings } = await job("test", files, "a.boss");
  assert.equal(verdict, "failed");
  assert.deepEqual(tests.map(({ passed }) => passed), [true, true, false]);
  assert.equal(findings[0].line, shooter.split("\n").length + 2);
  assert.equal(findings[0].replay,
    readFileSync(join(disk.cwd, "failed-tests/a.wrong.replay"), "utf8"));
  assert.equal((await job("test", softlocks, "late-hit.boss")).verdict, "no-tests");
});

test("BulletML becomes the command's script, in any encoding", async () => {
  const { "whirl.xml": xml } = scriptsIn("examples/danmaku/attacks");
  const { stdout } = native(["import", "whirl.xml"], onDisk({ "whirl.xml": xml }));
  const wide = Buffer.from(`\ufeff${xml.replace(/<\?xml.*?>/, "")}`, "utf16le");
  for (const content of [xml, new Uint8Array(wide)]) {
    const { script } = await job("importBulletML", { "whirl.xml": content }, "whirl.xml");
    assert.equal(script, stdout);
  }
  const broken = await job("importBulletML", { "a.xml": "<bulletml>\n<action" }, "a.xml");
  assert.deepEqual([broken.verdict, broken.findings[0].line], ["error", 2]);
});

test("the C is the command's", async () => {
  const disk = onDisk({ "golem.boss": shooter });
  native(["build", "golem.boss", "-o", "golem.c"], disk);
  const { source, header } = await job("buildC", { "golem.boss": shooter }, "golem.boss");
  assert.equal(source, readFileSync(join(disk.cwd, "golem.c"), "utf8"));
  assert.equal(header, readFileSync(join(disk.cwd, "golem.h"), "utf8"));
});

test("the language server sees a part through its script, and follows the files", async () => {
  const [first, second, hover] = await page.evaluate(async () => {
    const { uriOf, pathOf } = globalThis.client;
    const server = globalThis.tools.languageServer(reportError);
    const send = (message) => server.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
    const next = (wanted) => new Promise((found) => server.subscribe((text) => {
      if (wanted(JSON.parse(text))) found(JSON.parse(text));
    }));
    const errors = async (count) => {
      const { params } = await next((message) => message.params?.diagnostics?.length === count);
      return [pathOf(params.uri), ...params.diagnostics.map(({ message }) => message)];
    };
    const part = "my acts/é.boss", text = "fn twice() -> int { return 2 * power }";
    const textDocument = { uri: uriOf(part) };
    const withPower = (name) => server.setFiles(new Map([[part, text], ["main.boss",
      `use "${part}"\nconst ${name} = 3\nactor A { act main { wait twice()\n finish won } }`]]));
    withPower("powder");
    send({ id: 1, method: "initialize", params: { rootUri: uriOf("") } });
    send({ method: "textDocument/didOpen", params: { textDocument: { ...textDocument, text } } });
    const first = await errors(1);
    withPower("power");
    const second = await errors(0);
    const position = { line: 0, character: 33 };
    send({ id: 2, method: "textDocument/hover", params: { textDocument, position } });
    const { result } = await next(({ id }) => id === 2);
    server.close();
    return [first, second, result.contents.value];
  });
  assert.match(first.join(": "), /^my acts\/é.boss: .*powder/s);
  assert.deepEqual(second, ["my acts/é.boss"]);
  assert.match(hover, /power.*3/s);
});

test("tools that cannot be fetched say so", async () => {
  const messages = await page.evaluate(() => {
    const lost = new globalThis.client.Tools(new URL("/nowhere/", location.href));
    return Promise.all([lost.check(new Map(), "a.boss").catch(String),
      new Promise((failed) => lost.languageServer((error) => failed(String(error))))]);
  });
  assert.deepEqual(messages, Array(2).fill("Error: cannot load bosskit's tools"));
});
