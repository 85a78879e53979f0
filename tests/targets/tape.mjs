// Reads the words of a tape that record_tape wrote. tape.h describes them.

import { readFileSync } from "node:fs";

export const TAPE = { set: 0, post: 1, spawn: 2, despawn: 3, pause: 4, start: 12, steps: 100 };
const [HASH, END] = [101, 102];

export function readTape(folder, name) {
  const source = readFileSync(`${folder}/${name}_tape.c`, "utf8");
  const words = source.match(/entries\[\] = \{([^}]*)\}/)[1].split(",").map(Number);
  const entries = [];
  for (let at = 0; words[at] !== END; at += 4 + words[at + 3]) {
    const [kind, id, actor, count] = words.slice(at, at + 4);
    entries.push({ kind, id, actor, values: words.slice(at + 4, at + 4 + count) });
  }
  return entries;
}

export function tapeHash({ kind, id, actor }) {
  if (kind !== HASH) return undefined;
  return [id, actor].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
