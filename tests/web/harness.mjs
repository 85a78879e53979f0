// What the tests of the browser and of the npm package share. `run` sets up their surroundings.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(ROOT, process.env.BUILD ?? "build");
/** Where to leave screenshots. */
export const PICTURES = join(BUILD, "web-tests");
mkdirSync(PICTURES, { recursive: true });

/** Long, so that a busy machine fails no test. */
export const PATIENCE = 120000;

/** Loads one of the packages of web/package.json. */
export const fromWeb = createRequire(join(ROOT, "web/package.json"));

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const cleanUps = [];
after(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/** An empty folder, which lasts as long as this file's tests. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "bosskit-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a program, and gives what it printed and its status. */
export function runProgram(program, words, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, words,
    { cwd: ROOT, encoding: "utf8", timeout: PATIENCE, maxBuffer: Infinity, ...options });
  assert.ifError(error);
  return { status, stdout, stderr };
}

/** Runs the native command. */
export const native = (words, options) => runProgram(join(BUILD, "bosskit"), words, options);

/** The text of each script under a folder of the checkout, by its path from there. */
export function scriptsIn(folder) {
  const top = join(ROOT, folder);
  return Object.fromEntries(readdirSync(top, { recursive: true })
    .filter((path) => /\.(boss|xml)$/.test(path) && statSync(join(top, path)).isFile())
    .map((path) => [path, readFileSync(join(top, path), "utf8")]));
}

/**
 * Serves folders on loopback, and gives the address, which ends with a slash. `mounts` is like
 * `{"/": site, "/web/": join(ROOT, "web")}`; the longest prefix wins. "/blank" is an empty page.
 */
export async function serve(mounts) {
  const prefixes = Object.keys(mounts).sort((a, b) => b.length - a.length);
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const prefix = prefixes.find((each) => pathname.startsWith(each));
    const path = decodeURI(pathname).replace(/\/$/, "/index.html");
    const bytes = path === "/blank"
      ? '<!doctype html><link rel="icon" href="data:,">'
      : prefix && await readFile(join(mounts[prefix], path.slice(prefix.length))).catch(() => {});
    const type = TYPES[path === "/blank" ? ".html" : extname(path)] ?? "application/octet-stream";
    response.writeHead(bytes ? 200 : 404, { "Content-Type": type }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

let launching;

function launch() {
  const executablePath = process.env.CHROMIUM ??
    runProgram("sh", ["-c", "command -v chromium"]).stdout.trim();
  cleanUps.push(async () => (await launching).close());
  return fromWeb("playwright-core").chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", // it needs no other host
      "--enable-unsafe-swiftshader"], // WebGL with no graphics card
  });
}

/**
 * Opens a page with storage of its own, until the test `t` ends, or with no `t` until this file's
 * do. An error that the page does not catch fails the test. `options` are Playwright's, for a
 * context.
 */
export async function openPage(t, address, options = {}) {
  const browser = await (launching ??= launch());
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  const close = async () => {
    await context.close();
    assert.deepEqual(errors, []);
  };
  if (t) t.after(close);
  else cleanUps.push(close);
  const page = await context.newPage();
  await page.goto(address);
  return page;
}
