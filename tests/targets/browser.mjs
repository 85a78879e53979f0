// usage: node browser.mjs SITE FOLDER
// Serves the page on this machine, plays it in headless Chromium, and leaves page.png in FOLDER.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readTape, tapeHash } from "./tape.mjs";

const [site, folder] = process.argv.slice(2);
const TYPES = { ".html": "text/html", ".mjs": "text/javascript" };

const server = createServer((request, response) => {
  const file = basename(request.url.split("?")[0]) || "index.html";
  readFile(`${site}/${file}`, (error, bytes) => {
    const type = TYPES[extname(file)] || "application/octet-stream";
    response.writeHead(error ? 404 : 200, { "content-type": type }).end(bytes);
  });
});

// It is driven through a pipe, and can look up no host. Its sandbox will not start as root.
const flags = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-dev-shm-usage",
  "--disable-background-networking",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--window-size=1040,940",
  `--user-data-dir=${resolve(folder)}/chromium`,
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];
const browser = spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });

const replies = [];
let [unread, sessionId] = [""];
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const messages = (unread + text).split("\0");
  unread = messages.pop();
  for (const message of messages.map((json) => JSON.parse(json)))
    if ("id" in message) replies[message.id](message);
});

async function ask(method, params = {}) {
  const { result, error } = await new Promise((reply) => {
    const id = replies.push(reply) - 1;
    browser.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + "\0");
  });
  assert.ifError(error);
  return result;
}

async function evaluate(expression) {
  return (await ask("Runtime.evaluate", { expression, returnByValue: true })).result.value;
}

const STATUS = "document.querySelector('#status').textContent";
const PLAYER = "fight.actors('Player')[0]";
const open = (query) =>
  ask("Page.navigate", { url: `http://127.0.0.1:${server.address().port}/${query}` });
const key = (type, code) => ask("Input.dispatchKeyEvent", { type, code });
const pixel = (x, y) =>
  evaluate(`[...document.querySelector("canvas").getContext("2d")
    .getImageData(${x} * 3, ${y} * 3, 1, 1).data]`);

async function until(condition) {
  for (let tries = 0; !(await evaluate(condition)); tries++, await sleep(50)) {
    const status = String(await evaluate(STATUS));
    assert(tries < 1200 && !status.startsWith("Error"), `${condition}, but: ${status}`);
  }
}

async function tryBot() {
  const last = readTape(folder, "cheese").map(tapeHash).filter(Boolean).pop();
  await open("?frame=12000");
  await until(`${STATUS}.includes("hash")`);
  assert.match(await evaluate(STATUS), new RegExp(`hash ${last}$`));
  console.log(`ok: cheese in Chromium ends with the hash ${last}`);

  await open("?frame=690");
  await until(`${STATUS}.includes("Frame 690")`);
  const { data } = await ask("Page.captureScreenshot");
  writeFileSync(`${folder}/page.png`, Buffer.from(data, "base64"));
  const [red, green] = await pixel(150, 42);
  assert(red > 230 && green > 180, "the boss is yellow");
  const [x, y] = await evaluate(`(({x, y}) => [x[0] >> 16, y[0] >> 16])(
    fight.bullets().find((bullets) => bullets.name === "Large"))`);
  assert((await pixel(x, y))[0] > 230, "a bullet is bright");
  assert((await pixel(100, 205))[0] < 100, "the wall is dark");
  console.log("ok: the page paints the boss and its bullets");
}

async function tryKeys() {
  await open("");
  await until(`${STATUS}.includes("Shoot") && fight.frame > 0`);
  for (const code of ["ArrowLeft", "Space"]) await key("keyDown", code);
  await until(`fight.get("pos", ${PLAYER})[0] >> 16 < 150`);
  await until("fight.bullets().some((bullets) => bullets.name === 'Shot' && bullets.count > 0)");
  for (const code of ["ArrowLeft", "Space"]) await key("keyUp", code);
  await until("fight.get('move')[0] === 0 && fight.get('shoot')[0] === 0");

  await evaluate("for (let i = 0; i < 9000 && fight.step(); ) i++");
  await until(`${STATUS}.includes("You lost")`);
  await key("keyDown", "Enter");
  await until(`fight.ending === "" && fight.get("lives", ${PLAYER})[0] === 3`);
  console.log("ok: the page takes keys, ends a fight and starts again");
}

async function main() {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { targetId } = await ask("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await ask("Target.attachToTarget", { targetId, flatten: true }));
  await tryBot();
  await tryKeys();
  process.exit(0);
}

process.on("exit", () => browser.kill());
browser.on("exit", () => assert.fail("Chromium has stopped"));
setTimeout(() => assert.fail("Chromium does not answer"), 180000);
main();
