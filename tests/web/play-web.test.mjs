// `bosskit play --web`, from the npm package: what it serves, what it will not, and its page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, symlinkSync,
  writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { ScriptFiles } from "../../web/command/script_files.mjs";
import { BUILD, PATIENCE, PICTURES, ROOT, native, openPage, runProgram,
  scratch } from "./harness.mjs";
import { follow, packaged, start } from "./package.mjs";

const timeout = PATIENCE;

function folderOf(files) {
  const folder = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content.linkTo) symlinkSync(content.linkTo, join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
  return folder;
}

async function play(t, cwd, ...words) {
  const server = start(t, ["play", "--web", ...words], { cwd });
  const address = new URL((await server.prints(/http:\S+(?= )/))[0]);

  /** Sends the path just as it is written, which `fetch` would tidy. */
  async function ask(path, options) {
    const { hostname, port, pathname } = address;
    const whole = path.startsWith("/") ? path : pathname + path;
    return (await once(request({ hostname, port, path: whole, ...options }).end(), "response"))[0];
  }

  /** The paths that are served, once `ready` accepts them. */
  async function served(ready = () => true) {
    let unread = "";
    for await (const piece of await ask("changes")) {
      const events = (unread + piece).split("\n\n");
      unread = events.pop();
      const lists = events.map((event) => JSON.parse(event.slice("data: ".length)).files
        .flatMap(([path, version]) => version ? [path] : []).sort());
      if (lists.some(ready)) return lists.find(ready);
    }
  }

  const file = (path) => ask(`file?${new URLSearchParams({ path })}`);
  return { ...server, address, ask, served, file };
}

test("it serves a script's parts, art and scenes, and no other file", { timeout }, async (t) => {
  const folder = folderOf({
    "secret.boss": "// secret",
    "secret.png": "secret",
    "common/shared.boss": "const shared = 1",
    "fight/unused.boss": "// secret",
    "fight/notes.txt": "secret",
    "fight/scene.boss": 'const music = file("art/é?.wav")\nconst back = file("my boss.boss")',
    "fight/art/é?.wav": "sound",
    "fight/art/plain.png": "picture",
    "fight/art/rock.obj": "mtllib rock.mtl\nusemtl stone\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    "fight/art/rock.mtl": "newmtl stone\nmap_Kd stone.png\n",
    "fight/art/stone.png": "texture",
    "fight/near.png": { linkTo: "art/stone.png" },
    "fight/far.png": { linkTo: "../secret.png" },
    "fight/notes.png": { linkTo: "notes.txt" },
    "fight/up": { linkTo: ".." },
    "fight/my boss.boss": `use "../common/shared.boss"
      ${["scene.boss", "art/rock.obj", "near.png", "far.png", "notes.png", "up/secret.png",
    "notes.txt", "pipe.png"].map((path, i) => `const file${i} = file("${path}")`).join("\n")}
      act main { print "art/plain.png", "../secret.png" }`,
  });
  runProgram("mkfifo", [join(folder, "fight/pipe.png")]);
  const { address, ask, served, file, prints } = await play(t, folder, "fight/my boss.boss");
  assert.equal(address.hostname, "127.0.0.1");
  assert.deepEqual(await served(), ["../common/shared.boss", "art/plain.png", "art/rock.mtl",
    "art/rock.obj", "art/stone.png", "art/é?.wav", "my boss.boss", "near.png", "scene.boss"]);
  assert.equal(await text(await file("art/é?.wav")), "sound");
  await prints(/not serving far.png: it is a link that leads out of the script's folder/);

  const refusals = [];
  for (const path of ["unused.boss", "../secret.boss", "art/../../secret.png", "far.png",
    "up/secret.png", "up/fight/scene.boss", "notes.txt", "notes.png", "pipe.png", "art", "",
    join(folder, "secret.boss"), "..\\secret.boss", "scene.boss\0"])
    refusals.push([404, path, await file(path)]);
  for (const path of ["../main.mjs", "%2e%2e/main.mjs", "..%2fmain.mjs", "scene.boss", "%", "file"])
    refusals.push([404, path, await ask(path)]);
  for (const path of ["/", "/file?path=scene.boss", "/changes", "/../secret.boss", "//"])
    refusals.push([403, path, await ask(path)]);
  for (const host of ["other.example", `other.example:${address.port}`, "localhost.example", "a b"])
    refusals.push([403, host, await ask("file?path=scene.boss", { headers: { host } })]);
  refusals.push([403, "PUT", await ask("file?path=scene.boss", { method: "PUT" })]);
  for (const [status, what, response] of refusals) {
    assert.equal(response.statusCode, status, what);
    assert.doesNotMatch(await text(response), /secret|const/);
  }
  const page = await ask("", { headers: { host: `localhost:${address.port}` } });
  assert.equal(page.statusCode, 200);
  assert.equal(page.headers["access-control-allow-origin"], undefined);
});

test("what it serves follows the script", { timeout }, async (t) => {
  const folder = folderOf({ "a.boss": 'use "b.boss"', "c.boss": "", "d.png": "picture" });
  const { served, file } = await play(t, folder, "a.boss");
  assert.deepEqual(await served(), ["a.boss"]);
  writeFileSync(join(folder, "b.boss"), 'use "c.boss"\nconst art = file("d.png")');
  await served((paths) => paths.length === 4);
  rmSync(join(folder, "d.png"));
  await served((paths) => paths.length === 3);
  writeFileSync(join(folder, "a.boss"), "");
  await served((paths) => paths.length === 1);
  assert.equal((await file("c.boss")).statusCode, 404);
});

test("a file that is still being saved is not read", (t) => {
  const before = process.cwd();
  process.chdir(folderOf({ "a.boss": "old" }));
  t.after(() => process.chdir(before));
  const script = new ScriptFiles("a.boss", () => ["a.boss"]);
  const look = () => [script.refresh(), `${script.held.get("a.boss").bytes}`];
  for (const part of ["", "ne", "newer"]) {
    writeFileSync("a.boss", part);
    assert.deepEqual(look(), [false, "old"]);
  }
  assert.deepEqual([look(), look()], [[true, "newer"], [false, "newer"]]);
});

test("the town has all its art, and that of its scenes", { timeout }, async (t) => {
  const paths = await (await play(t, ROOT, "examples/town/town.boss")).served();
  const art = (folder, prefix) => readdirSync(join(ROOT, folder))
    .filter((name) => /\.(png|obj|mtl)$/.test(name)).map((name) => prefix + name);
  const wanted = [...art("examples/town/art", "art/"),
    ...art("examples/skeith/art", "../skeith/art/")];
  assert.deepEqual(wanted.filter((path) => !paths.includes(path)), []);
});

test("bad usage is refused with its cause", { timeout }, async (t) => {
  const cwd = folderOf({ "a.boss": "" });
  const { address } = await play(t, cwd, "a.boss");
  for (const [words, cause] of [
    [[], /a file is missing/],
    [["b.boss"], /cannot read b.boss: there is no such file/],
    [["a.boss", "--seed", "x"], /--seed takes a whole number/],
    [["."], /cannot read .: it is a folder/],
    [["a.boss", "--speed", "0"], /--speed takes a number from 0.0625 to 32/],
    [["a.boss", "--save", "a.save"], /in a browser there is no `--save`/],
    [["a.boss", "--replay", "gone"], /cannot read gone: there is no such file/],
    [["a.boss", "--port", address.port], /port \d+ is in use/],
  ]) {
    const { status, stderr } = packaged(["play", ...words], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, /^bosskit: error: .*\n$/);
    assert.match(stderr, cause);
  }
});

test("the native command hands over to it, or says how to get it", { timeout }, async (t) => {
  const cwd = folderOf({ "a.boss": "const a = 1" });
  const prefix = join(scratch(), "my tools");
  const installed = join(prefix, "bin/bosskit");
  const words = ["play", "a.boss", "--web"];
  cpSync(join(BUILD, "bosskit"), installed);
  const { status, stderr } = runProgram(installed, words, { cwd });
  assert.equal(status, 2);
  assert.match(stderr, /needs .*my tools\/bin\/bosskit-web.*`make npm`.*`make install-web`/s);

  assert.equal(runProgram("web/npm/install", [BUILD, prefix]).status, 0);
  for (const program of [installed, join(BUILD, "bosskit")]) {
    const [address] = await follow(t, spawn(program, words, { cwd })).prints(/http:\S+(?= )/);
    assert.equal(await (await fetch(`${address}file?path=a.boss`)).text(), "const a = 1");
  }
});

test("the page shows each save at the same frame, and outlasts errors", { timeout }, async (t) => {
  const script = 'use "../parts/step.boss"\nvar total = 0\n' +
    "act main { loop { total += step; wait 1 } }";
  const folder = folderOf({ "fight/a.boss": script, "parts/step.boss": "const step = 3" });
  const { address, child } =
    await play(t, folder, "fight/a.boss", "--frame", "100", "--paused", "--speed", "0.5");
  const page = await openPage(t, address.href);
  const shows = (wanted) => page.locator("body", { hasText: wanted }).waitFor();
  // As an editor does: a new file takes the place of the old.
  const save = (content, encoding) => {
    writeFileSync(join(folder, "new"), content, encoding);
    renameSync(join(folder, "new"), join(folder, "parts/step.boss"));
  };
  await shows(/total\s*300/);
  await page.getByLabel("Speed").locator("option:checked", { hasText: "1/2" })
    .waitFor({ state: "attached" });
  save("const step = 7");
  await shows(/total\s*700/);
  save("const step = seven");
  await shows(/parts\/step.boss:1:14: error/);
  await shows(/total\s*700/);
  save("\ufeffconst step = 9\r\n", "utf16le");
  await shows(/total\s*900/);
  assert.doesNotMatch(await page.locator("body").innerText(), /error/);

  const [download] = await Promise.all([page.waitForEvent("download"),
    page.getByRole("button", { name: "Download a replay" }).click()]);
  assert.equal(download.suggestedFilename(), "a.replay");
  const words = ["run", "fight/a.boss", "--replay", await download.path(), "--watch", "total"];
  assert.match(native(words, { cwd: folder }).stdout, /total = 900\n(?!.*total)/s);

  child.kill();
  await page.getByRole("alert").filter({ hasText: "has stopped" }).waitFor();
});

test("the page plays a replay with its art, and reports a wrong bot", { timeout }, async (t) => {
  const cwd = scratch();
  const skeith = join(ROOT, "examples/skeith/skeith.boss");
  native(["run", skeith, "--bot", "hero", "--frames", "400", "--record", "a.replay"], { cwd });
  const replay = join(cwd, "a.replay");
  writeFileSync(replay, `\ufeff${readFileSync(replay)}`, "utf16le"); // as PowerShell's `>` would
  const watched = await play(t, cwd, skeith, "--replay", "a.replay", "--frame", "300", "--paused");
  const page = await openPage(t, watched.address.href);
  await page.locator('[aria-valuetext="frame 300"]').waitFor();
  assert.equal(await page.locator(".trouble").count(), 0);
  await page.screenshot({ path: join(PICTURES, "play-web.png") });

  await page.goto((await play(t, cwd, skeith, "--bot", "nobody")).address.href);
  await page.locator(".trouble", { hasText: "nobody" }).waitFor();
});
