// The packed npm package, installed in an empty folder as a user would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { BUILD, native, runProgram, scratch } from "./harness.mjs";

const [, version] = native(["--version"]).stdout.trim().split(" ");

export const PROJECT = scratch();
const installed = runProgram("npm", ["install", "--offline", "--no-audit", "--no-fund", "--prefix",
  PROJECT, "--cache", scratch(), join(BUILD, `dist/bosskit-${version}.tgz`)]);
assert.equal(installed.status, 0, installed.stderr);

export const COMMAND = join(PROJECT, "node_modules/.bin/bosskit");

/** Runs the package's command. */
export const packaged = (words, options) => runProgram(COMMAND, words, options);

/** Starts it, and follows it. */
export const start = (t, words, options) => follow(t, spawn(COMMAND, words, options));

/** Keeps a process until the test `t` ends. `prints` waits for a match in its output. */
export function follow(t, child) {
  const closed = once(child, "close");
  t.after(() => child.kill("SIGKILL"));
  let printed = "", notify = () => {};
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => notify(printed += text));

  async function prints(pattern) {
    for (let goesOn = true; goesOn && !pattern.test(printed);)
      goesOn = await Promise.race([new Promise((more) => notify = more), closed.then(() => false)]);
    assert.match(printed, pattern);
    return pattern.exec(printed);
  }
  return { child, closed, prints };
}
