// The TextMate grammar, in VS Code's own engine; and that each snippet is a script that builds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => JSON.parse(readFileSync(`${process.env.ROOT}/editors/${path}`, "utf8"));
const wasm = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
await oniguruma.loadWASM(readFileSync(wasm));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => read("textmate/boss.tmLanguage.json"),
}).loadGrammar("source.boss");

for (const [line, word, scope] of [
  ["wait 2.5s", "wait", "keyword"],
  ["wait 2.5s", "2.5s", "constant.numeric"],
  ["wait = 3", "wait", "source"],
  ["fire Rock(at: pos)", "Rock", "entity.name.type"],
  ["const tint = #ff8000 // warm", "#ff8000", "constant.numeric"],
  ["const tint = #ff8000 // warm", "warm", "comment"],
  ['test "it wins" with rank = 1 {', "test", "keyword"],
  ['test "it wins" with rank = 1 {', "wins", "string"],
  ['use "sword.boss" as sword', "as", "keyword"],
  ["private fn reach -> num {", "private", "keyword"],
  ["private fn reach -> num {", "reach", "entity.name.function"],
  ["var calm: timer", "timer", "support.type"],
  ["1 cooldown 2s => swing() timeout 9", "cooldown", "keyword"],
  ["1 cooldown 2s => swing() timeout 9", "timeout", "keyword"],
]) {
  const at = line.indexOf(word);
  const token = grammar.tokenizeLine(line, null).tokens.find(({ endIndex }) => endIndex > at);
  assert.ok(token.scopes.at(-1).startsWith(scope), `${word} in \`${line}\` is ${token.scopes}`);
}

const statements = ["race", "choose", "ring"];
const snippets = Object.entries(read("vscode/snippets.json")).map(([name, { body }]) => {
  const text = body.join("\n").replace(/\$\{\d+:([^}]*)\}/g, "$1");
  return statements.includes(name) ? `act in_${name} {\n${text}\n}` : text;
});
writeFileSync("snippets.boss", snippets.join("\n"));
execFileSync("bosskit", ["test", "snippets.boss"]);
