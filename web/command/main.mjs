#!/usr/bin/env node
// The bosskit command. It runs on a thread of its own, so that this one is free to hear Ctrl-C
// and to read stdin.
import { rmSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { FLAG_COUNT, HAS_COME, INPUT, INTERRUPT, IS_CAUGHT } from "./flags.mjs";

const EXIT_USAGE = 2;
/** The compiler recurses, and each of its calls is also a call of JavaScript's engine. */
const STACK_MEGABYTES = 64;
/** Under npx one Ctrl-C comes twice: from the terminal, and from npm. */
const ECHO_MILLISECONDS = 250;

/** @param {string} message */
function complain(message) {
  console.error(`bosskit: error: ${message}`);
  process.exitCode = EXIT_USAGE;
}

/** @param {string[]} words */
function run(words) {
  const flags = new Int32Array(new SharedArrayBuffer(4 * FLAG_COUNT));
  const thread = new Worker(new URL("thread.mjs", import.meta.url), {
    workerData: { flags, words },
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    // It writes to the files themselves, and these keep Node.js from opening them too.
    stdout: true,
    stderr: true,
    trackUnmanagedFds: false,
  });
  /** @type {Set<string>} */
  const temporaries = new Set();
  /** @type {AsyncIterator<Buffer> | undefined} */
  let input;
  let caughtAt = -Infinity;

  async function passInput() {
    input ??= process.stdin[Symbol.asyncIterator]();
    thread.postMessage(await input.next().then(({ value }) => value ?? null, () => null));
    Atomics.store(flags, INPUT, 1);
    Atomics.notify(flags, INPUT);
  }

  const tidy = () => temporaries.forEach((path) => rmSync(path, { force: true }));

  /** @param {NodeJS.Signals} signal */
  function die(signal) {
    tidy();
    process.removeAllListeners(signal).kill(process.pid, signal);
  }

  process.on("SIGHUP", die).on("SIGTERM", die).on("SIGINT", () => {
    if (Atomics.compareExchange(flags, INTERRUPT, IS_CAUGHT, HAS_COME) === IS_CAUGHT)
      caughtAt = performance.now();
    else if (performance.now() - caughtAt > ECHO_MILLISECONDS) die("SIGINT");
  });
  thread.on("message", (/** @type {import("./flags.mjs").Request} */ request) => {
    if ("wantsInput" in request) passInput();
    else if ("temporary" in request) temporaries.add(request.temporary);
    else (request.file === 1 ? process.stdout : process.stderr).write(request.bytes);
  });
  thread.on("error", (error) => {
    tidy();
    complain(`internal error: ${error.stack}`);
  });
  thread.on("exit", (status) => {
    process.exitCode ??= status;
    if (input) process.stdin.destroy();
  });
}

const given = process.argv.slice(2);
const words = given.length === 2 && given[0] === "help" ? [given[1], "--help"] : given;
if (words[0] === "play") {
  const { play } = await import("./play.mjs");
  await play(words.slice(1)).catch((error) => {
    if (error.message) complain(error.message);
    process.exit(EXIT_USAGE);
  });
} else if (words[0] === "render") {
  complain("`render` needs the native viewer, which the npm package does not hold");
} else {
  run(words);
}
