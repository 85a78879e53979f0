// usage: node bench/web/check.mjs BUILD_FOLDER
// The npm package's `check` beside the native one on one thread, by the wall clock, from the start
// of the process to its end. With a limit of states both do the same work, as their reports show.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const [build] = process.argv.slice(2);
const ROUNDS = 3;
const GOAL = 3;
const FIGHTS = [
  ["examples/cheese/cheese.boss", 1500000],
  ["examples/two-knights/two-knights.boss", 1000000],
  ["examples/skeith/skeith.boss", 100000],
  ["bench/check/arena.boss", 1500000],
];

/** @type {(numbers: number[]) => number} */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** @type {(program: string, words: string[]) => {seconds: number, report: string}} */
function time(program, words) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, words, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return { seconds: (performance.now() - began) / 1000, report: stdout };
}

for (const [script, states] of FIGHTS) {
  const limits = ["--states", String(states), "--seconds", "1000", "--jobs", "1"];
  const words = ["check", String(script), ...limits];
  const rounds = Array.from({ length: ROUNDS }, () => {
    const ours = time(`${build}/npm/command/main.mjs`, words);
    const native = time(`${build}/bosskit`, words);
    assert.equal(ours.report, native.report);
    return [ours.seconds, native.seconds, ours.seconds / native.seconds];
  });
  const [ours, native, ratio] = [0, 1, 2].map((i) => median(rounds.map((round) => round[i])));
  console.log(`check ${script}: ${ours.toFixed(1)} s, native ${native.toFixed(1)} s;`,
    `${ratio.toFixed(2)}x the time (goal ${GOAL}x${ratio > GOAL ? ", missed" : ""})`);
}
