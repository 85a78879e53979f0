// The reader and the writer of the playground's links.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import {
  MAX_LINK_CHARACTERS, MAX_UNPACKED_BYTES, pack, unpack,
} from "../../web/playground/work/link.mjs";
import { MAX_FILES, problemWithPath } from "../../web/playground/work/project.mjs";
import { fuzz, seeded } from "./fuzzing.mjs";

const PROJECT = {
  main: "a b/é.boss",
  files: { "a b/é.boss": 'use "part.xml"\n// 東方 🦋 </script>\n', "a b/part.xml": "<bulletml/>" },
  example: "cheese",
  bot: "hero",
  seed: 4294967295,
  sets: ["rank=1"],
};
const link = await pack(PROJECT);

const linkOf = (text) => deflateSync(text).toString("base64url");
const linkWith = (changes) => linkOf(JSON.stringify({ version: 1, ...PROJECT, ...changes }));

test("a link gives back its project, but not its place in the tour", async () => {
  assert.deepEqual(await unpack(await pack({ ...PROJECT, tourStep: 2 })), PROJECT);
});

test("a link of the first version opens in every later one", async () => {
  const first = "eJw1yjEKgDAMRuGrhH8uQich4EnUoWrFgKZgigqldxcHt8fHK7jiaZIU7B2OIApGaKZkBo"
    + "dV9mjg8gsjzJm-iwqtomIb3UmpDorqYDEu4PaLbOAeT-cx1hdpZiAl";
  const files = { "a.boss": "act main { finish won }\n" };
  assert.deepEqual(await unpack(first), { main: "a.boss", files, seed: 7, sets: ["x=1"] });
});

test("a link survives mail and chat", async () => {
  const forms = [
    `${link}.`, `${link}),`, `${link}%3E`, `${link}==`, `${link}%E2%80%8B`,
    link.replace(/.{20}/g, "$&%0D%0A%3E%20"), link.replace(/.{20}/g, "$& "),
    link.replace(/[-_e]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`),
  ];
  for (const form of forms) assert.deepEqual(await unpack(form), PROJECT, form);
});

test("a link that is cut short anywhere says so", async () => {
  for (let length = 0; length < link.length; length++) {
    await assert.rejects(unpack(link.slice(0, length)), /damaged or cut short/, `at ${length}`);
  }
});

test("each limit is met exactly", async () => {
  const ofSize = (size) => {
    const json = JSON.stringify({ version: 1, ...PROJECT });
    return linkOf(json.padEnd(size - Buffer.byteLength(json) + json.length));
  };
  assert.deepEqual(await unpack(ofSize(MAX_UNPACKED_BYTES)), PROJECT);
  await assert.rejects(unpack(ofSize(MAX_UNPACKED_BYTES + 1)), /over the limit of 1 MB/);

  assert.deepEqual(await unpack(link.padEnd(MAX_LINK_CHARACTERS)), PROJECT);
  await assert.rejects(unpack(link.padEnd(MAX_LINK_CHARACTERS + 1)), /limit of 200,000 characters/);

  const withFiles = (length) => linkWith({
    main: "0.boss",
    files: Object.fromEntries(Array.from({ length }, (_, i) => [`${i}.boss`, ""])),
  });
  assert.equal(Object.keys((await unpack(withFiles(MAX_FILES))).files).length, MAX_FILES);
  await assert.rejects(unpack(withFiles(MAX_FILES + 1)), /more than 200 files/);
});

test("a link that unpacks hugely is refused before its end is read", async () => {
  const cutShort = linkOf(Buffer.alloc(20e6)).slice(0, -20);
  await assert.rejects(unpack(cutShort), /over the limit of 1 MB/);
});

test("no link is made that could not be opened", async () => {
  const draw = seeded(1);
  const noise = Array.from({ length: 300000 }, () => draw(36).toString(36)).join("");
  const of = (text) => ({ main: "a.boss", files: { "a.boss": text } });
  await assert.rejects(pack(of(noise)), /limit of 200,000 characters/);
  await assert.rejects(pack(of("é".repeat(500000))), /limit of 1 MB/);
});

test("what a whole link holds is not trusted", async () => {
  const named = (path) => linkWith({ main: path, files: { [path]: "" } });
  const cases = [
    [linkOf("act main {}"), /holds no script/],
    [linkOf("null"), /holds no script/],
    [linkWith({ version: 2 }), /later release/],
    [linkWith({ main: "constructor" }), /main file is missing/],
    [linkWith({ main: ["a b/é.boss"] }), /main file is missing/],
    [linkWith({ files: { "a.boss": {} } }), /not text/],
    [linkWith({ seed: -1 }), /`seed` is not valid/],
    [linkWith({ sets: [1] }), /`sets` is not valid/],
    [named("../a.boss"), /lead out/],
    [named("/a.boss"), /lead out/],
    [named("C:\\a.boss"), /may not hold/],
    [named("\ud800.boss"), /may not hold/],
    [named("__proto__"), /must end in/],
    [named(`${"a".repeat(196)}.boss`), /at most 200 characters/],
  ];
  for (const [text, problem] of cases) await assert.rejects(unpack(text), problem);
  assert.deepEqual(await unpack(linkWith({ art: { "a.png": "elsewhere" } })), PROJECT);
});

function mutate(draw, text, pieces) {
  for (let count = 1 + draw(3); count > 0; count--) {
    const at = draw(text.length);
    text = text.slice(0, at) + pieces[draw(pieces.length)] + text.slice(at + draw(4));
  }
  return text;
}

test("fuzz: a damaged link is refused as such, and never misread", async () => {
  await fuzz(async (draw) => {
    const damaged = mutate(draw, link, ["", "%", "%ff", "=", "é", ..."AQgw-_09"]);
    await unpack(damaged).then(
      (project) => assert.deepEqual(project, PROJECT, damaged),
      (error) => assert.match(error.message, /^it is damaged/, damaged),
    );
  });
});

test("fuzz: any contents give a sound project or a plain reason", async () => {
  const pieces = ["", "../", "/", "\\u0000", "\\r", "\\ud800", "null", "1e99", "-", ...'"{}[],:'];
  const counts = { opened: 0, refused: 0 };
  const rounds = await fuzz(async (draw) => {
    const json = mutate(draw, JSON.stringify({ version: 1, ...PROJECT }), pieces);
    const project = await unpack(linkOf(json)).catch((error) => {
      assert.equal(error.constructor, Error, json);
      assert.match(error.message, /^(its?|one of its) /, json);
    });
    counts[project ? "opened" : "refused"]++;
    if (!project) return;
    assert.equal(typeof project.files[project.main], "string", json);
    assert.deepEqual(Object.keys(project.files).filter(problemWithPath), [], json);
    assert.deepEqual(await unpack(await pack(project)), project, json);
  });
  assert.ok(Math.min(counts.opened, counts.refused) > rounds / 50, JSON.stringify(counts));
});
