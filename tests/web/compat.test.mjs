// What release 0.2 froze of the playground and the npm package, in tests/compat/0.2/hosts.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, native, openPage, runProgram, scratch } from "./harness.mjs";
import { Playground, SITE, address } from "./playground.mjs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const frozen = readJson(join(ROOT, "tests/compat/0.2/hosts/playground.json"));

test("release 0.2's links and stored scripts open", async (t) => {
  const page = await openPage(t, new URL("/blank", address).href, { reducedMotion: "reduce" });
  await page.evaluate((storage) => void Object.assign(localStorage, storage), frozen.storage);
  const user = new Playground(page);
  for (const { fragment, shows } of frozen.links) {
    await user.visit(fragment);
    for (const [name, value] of Object.entries(shows)) await user.inspect(name, value);
  }
});

test("the examples that its links name are there, with their art", () => {
  const examples = readJson(join(SITE, "examples.json"));
  for (const [id, paths] of Object.entries(frozen.examples)) {
    const example = examples.find((each) => each.id === id);
    assert.ok(example, `there is no example ${id}`);
    assert.deepEqual(paths.filter((path) => !(path in example.art)), [], `art that ${id} has lost`);
  }
});

test("the npm package runs a game written against release 0.2", () => {
  const [, version] = native(["--version"]).stdout.trim().split(" ");
  const [folder, name] = [scratch(), `bosskit-${version}.tgz`];
  copyFileSync(join(BUILD, "dist", name), join(folder, name));
  const { status, stdout } = runProgram("tests/compat/run", ["0.2/hosts/npm.txt", folder]);
  assert.equal(status, 0, stdout);
});
