// The playground's reader of zip files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_FILES, problemWithPath } from "../../web/playground/work/project.mjs";
import { MAX_FILE_BYTES, unzip } from "../../web/playground/work/uploads.mjs";
import { fuzz } from "./fuzzing.mjs";
import { fromWeb } from "./harness.mjs";

const { strToU8, zipSync } = fromWeb("fflate");
const zipOf = (files) => zipSync(files, { mtime: "2020-01-01" });
const text = strToU8("act main { finish won }\n".repeat(5));

test("only scripts inside the folder are taken", () => {
  const others = ["../up.boss", "/top.boss", "__MACOSX/._a.boss", "art/a.png"];
  const zip = zipOf(Object.fromEntries(["a/é.boss", ...others].map((path) => [path, text])));
  assert.deepEqual(unzip("a.zip", zip), { scripts: new Map([["a/é.boss", text]]), others });
  assert.throws(() => unzip("a.zip", zipOf({ "a.png": text })), /has no .boss or .xml file/);
});

test("each limit is met exactly", () => {
  const ofSize = (size) => zipOf({ "a.boss": text, "b.boss": new Uint8Array(size - text.length) });
  assert.equal(unzip("a.zip", ofSize(MAX_FILE_BYTES)).scripts.size, 2);
  assert.throws(() => unzip("a.zip", ofSize(MAX_FILE_BYTES + 1)), /over the limit of 4 MB/);
  const ofCount = (length) =>
    zipOf(Object.fromEntries(Array.from({ length }, (_, i) => [`${i}.boss`, text])));
  assert.equal(unzip("a.zip", ofCount(MAX_FILES)).scripts.size, MAX_FILES);
  assert.throws(() => unzip("a.zip", ofCount(MAX_FILES + 1)), /more than 200 scripts/);
});

test("fuzz: any damage gives sound paths or a plain reason", async () => {
  const whole = zipOf({ "a.boss": text, "b/c.xml": text });
  let refused = 0;
  const rounds = await fuzz((draw) => {
    const zip = whole.slice();
    for (let count = 1 + draw(4); count > 0; count--) zip[draw(zip.length)] = draw(256);
    let paths = [];
    try {
      paths = [...unzip("a.zip", zip).scripts.keys()];
    } catch (error) {
      assert.match(error.message, /^Cannot open a.zip: its? /);
      refused++;
    }
    assert.deepEqual(paths.filter(problemWithPath), []);
  });
  assert.ok(refused > 0 && refused < rounds, `${refused} of ${rounds}`);
});
