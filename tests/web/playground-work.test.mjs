// How work gets into and out of the playground, and that none of it is lost.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, native, scratch } from "./harness.mjs";
import { IMP, Playground, address, linkTo } from "./playground.mjs";

const permissions = ["clipboard-read", "clipboard-write"];
const user = await Playground.open(null, await linkTo(IMP), { permissions });
const { page } = user;

const stored = () => page.evaluate(() => {
  return Object.values(localStorage).filter((json) => json.startsWith("{"));
});
const isStored = async (text) => (await stored()).some((json) => json.includes(text));

test("work survives a reload, an example, a link and a new visit", async () => {
  assert.deepEqual(await stored(), []);
  await user.tab("Params");
  await page.getByRole("slider", { name: "ways" }).fill("5");
  await page.getByLabel("seed").fill("77");
  await user.tab("Inspector");
  await user.inspect("Spark", "5");
  await user.prepend("// mine\n");
  await page.waitForURL(/#saved=/);
  await page.reload();
  await user.see(".cm-line", "// mine");
  await user.inspect("Spark", "5");

  await user.follow("#example=late-hit");
  await user.see('[role="tab"]', "late-hit.boss");
  await page.goBack();
  await user.see(".cm-line", "// mine");
  await user.load(IMP);
  await user.visit();
  assert.equal(await user.script(), `// mine\n${IMP}`);
  assert.equal((await stored()).length, 1);
});

test("a shared link holds the script and its params", async (t) => {
  await user.press("Share");
  await user.press("Copy");
  await user.see("dialog", "Copied.");
  await user.keys("Escape");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.startsWith(`${address}#script=`), link);
  const friend = await Playground.open(t, `${new URL(link).hash}).`);
  await friend.inspect("Spark", "5");
  await friend.tab("Params");
  assert.equal(await friend.page.getByLabel("seed").inputValue(), "77");
  assert.equal(await friend.script(), `// mine\n${IMP}`);
});

test("a bad link says what is wrong, and leaves the work open", async () => {
  const { hash } = new URL(page.url());
  const link = await linkTo(IMP);
  const cases = [
    [link.slice(0, -9), "damaged or cut short"],
    [`${link.slice(0, 90)}AAAA${link.slice(94)}`, "damaged or cut short"],
    [`#script=${"A".repeat(200001)}`, "limit of 200,000 characters"],
    ["#saved=nothing", "not saved in this browser"],
    ["#example=../tour", "no example named"],
    ["#what", "names no script"],
  ];
  for (const [fragment, problem] of cases) {
    await user.follow(fragment);
    await user.see(".notice", problem);
    await page.locator(".notice button").click();
    assert.equal(new URL(page.url()).hash, hash);
  }
  await user.visit(link.slice(0, -9));
  await user.see(".notice", "damaged or cut short");
  await user.see(".cm-line", "// mine");
});

test("two tabs that edit one script both keep their work", async () => {
  const other = new Playground(await page.context().newPage());
  await other.visit();
  await other.prepend("// second tab\n");
  await other.page.close();
  await page.waitForFunction(() => Object.values(localStorage).join().includes("second tab"));
  await user.prepend("// first tab\n");
  await user.see(".notice", "now a copy");
  await page.locator(".notice button").last().click();
  assert.ok(await isStored("second tab") && await isStored("first tab"));
});

test("when storage is full it says so, holds the work, and stores it once it can", async () => {
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size >= 1; size /= 2) {
      try {
        for (;;) localStorage.setItem(`${count++}`, "x".repeat(size));
      } catch { /* There may be room for less. */ }
    }
  });
  await user.prepend(`// precious ${"!".repeat(50)}\n`);
  await user.see(".notice", "Not saved");
  assert.ok(await isStored("first tab") && !await isStored("precious"));
  const leaving = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  assert.equal(await page.evaluate(leaving), true);

  await user.load(IMP);
  await user.press("Show my scripts");
  await user.see(".scripts li", "not saved");
  const [mine, spare] = await page.locator(".scripts li").all();
  const { bytes } = await user.downloadBy(() => mine.getByText("Download").click());
  assert.match(String(bytes), /^\/\/ precious/);
  await spare.getByText("Delete").click();
  await page.locator("dialog .primary", { hasText: "Delete" }).click();
  await user.gone(".notice");
  assert.ok(await isStored("precious") && !await isStored("second tab"));
  assert.equal(await page.evaluate(leaving), false);
  await user.keys("Escape");
  await page.evaluate(() => localStorage.clear());
});

test("a stored script that cannot be read is kept, and can be downloaded", async () => {
  await page.evaluate(() => localStorage.setItem("bosskit.script.old", '{"files": {"a.bo'));
  await user.press("My scripts");
  await user.see(".scripts li", "A damaged script");
  const { bytes } = await user.downloadBy(() => page.locator(".scripts button").first().click());
  assert.equal(String(bytes), '{"files": {"a.bo');
  await user.press("New melee boss");
  await user.see('[role="tab"]', "boss.boss");
  assert.equal(await user.script(), readFileSync(join(ROOT, "templates/melee.boss"), "utf8"));
  assert.equal((await stored()).length, 2);
});

test("it works where storage is forbidden", async (t) => {
  const guest = await Playground.open(t, await linkTo(IMP));
  await guest.page.evaluate(() => Object.defineProperty(globalThis, "localStorage", {
    get() { throw new DOMException("forbidden", "SecurityError"); },
  }));
  await guest.prepend("// held\n");
  await guest.press("Show my scripts");
  await guest.see(".scripts li", "not saved");
});

test("the replay and the C are those that the command would give", async () => {
  const cwd = scratch();
  await user.choose({ "imp.boss": IMP });
  await user.see('[role="tab"]', "imp.boss");
  await page.getByLabel("Who plays").selectOption("hero");
  await user.button("Take over").waitFor();
  await user.timeline.press("End");
  await user.see(".banner", "Finished: won");
  for (const kind of ["Script", "Replay"]) {
    const { name, bytes } = await user.download(kind);
    writeFileSync(join(cwd, name), bytes);
  }
  const run = (...words) => native(["run", "imp.boss", "--hash", ...words], { cwd });
  assert.deepEqual(run("--replay", "imp.replay"), run("--bot", "hero"));

  native(["build", "imp.boss", "-o", "imp.c"], { cwd });
  const zip = await user.unzipped("C code");
  for (const name of ["imp.c", "imp.h"]) {
    assert.equal(zip[name], readFileSync(join(cwd, name), "utf8"));
  }
  await user.prepend("oops\n");
  await user.press("Download");
  await user.press(/^C code/);
  await user.see(".notice", "imp.boss:1:");
});

test("a replay plays on the open script, and one that is damaged says so", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "imp.boss"), IMP);
  native(["run", "imp.boss", "--bot", "hero", "--record", "won.replay"], { cwd });
  await user.load(IMP);
  await user.atFrame(1);
  await user.choose({ "won.replay": readFileSync(join(cwd, "won.replay")) });
  await user.see(".banner", "Finished: won");
  await user.choose({ "odd.replay": "no replay" });
  await user.see(".trouble", "It cannot start as asked.");
});

test("a dropped BulletML file becomes a script, and runs", async () => {
  const path = "examples/danmaku/attacks/whirl.xml";
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "whirl.xml"));
    return transfer;
  }, readFileSync(join(ROOT, path), "utf8"));
  await user.content.dispatchEvent("dragover", { dataTransfer });
  await user.see("#drop");
  await page.locator("#drop").dispatchEvent("drop", { dataTransfer });
  await user.see('[role="tab"]', "whirl.boss");
  const imported = join(scratch(), "whirl.boss");
  native(["import", path, "-o", imported]);
  assert.equal(await user.script(), readFileSync(imported, "utf8"));
  await user.see(".inspector", "Bullets");
});

test("a file that cannot be opened says why, and changes nothing", async () => {
  const cases = [
    [{ "cut.xml": "<bulletml><action>" }, "cut.xml:1"],
    [{ "boss.png": "" }, "must end in .boss or .xml"],
    [{ "image.boss": "BK\0\0" }, "is not a text file"],
    [{ "cut.zip": "PK" }, "is not a zip file"],
    [{ "huge.boss": " ".repeat((4 << 20) + 1) }, "limit of 4 MB"],
  ];
  for (const [files, problem] of cases) {
    await user.choose(files);
    await user.see(".notice", problem);
  }
  await user.see('[role="tab"]', "whirl.boss");
});

test("a BulletML file in an old encoding joins the script that names it", async () => {
  // The labels are 波 and 潮 in Shift_JIS. If they were read as one, the second would win.
  const pattern = (first, second) => `<?xml version="1.0" encoding="Shift_JIS"?><bulletml>
<action label="top"><actionRef label="${first}"/></action>
<action label="${first}"><fire><bullet/></fire><fire><bullet/></fire></action>
<action label="${second}"><fire><bullet/></fire></action></bulletml>`;
  const bytes = Buffer.from(pattern("\x94\x67", "\x92\xaa"), "latin1");
  await user.load('use "art/tide.xml" as Tide\nact main { spawn Tide(); wait 1s }');
  await user.see('[data-errors="1"]', "imp.boss");
  await user.choose({ "tide.xml": bytes });
  await user.gone("[data-errors]");
  await user.timeline.fill("5");
  await user.inspect("TideShot", "2");
  assert.equal((await user.unzipped("Script"))["art/tide.xml"], pattern("波", "潮"));

  // Adding it again is an edit, which the language server hears of and the user can undo.
  await user.press(/^File/);
  await user.choose({ "tide.xml": "<bulletml>", "spare.boss": "" }, "Add files from disk…");
  await user.see("[data-errors]");
  await user.tab("art/tide.xml");
  await user.content.press("Control+z");
  await user.gone("[data-errors]");
  assert.deepEqual(Object.keys(await user.unzipped("Script")),
    ["imp.boss", "art/tide.xml", "spare.boss"]);
});

test("several files, however they were saved, find their places", async () => {
  const main = 'use "parts/é.boss"\nvar n = seven\nact main { wait 1s }\n';
  const part = "// 東\nconst seven = 7\n";
  await user.choose({
    "é.boss": Buffer.from(part.replaceAll("\n", "\r\n"), "utf16le"),
    "top.boss": `\uFEFF${main.replaceAll("\n", "\r")}`,
  });
  await user.inspect("n", "7");
  assert.deepEqual(await user.unzipped("Script"), { "parts/é.boss": part, "top.boss": main });
});

test("a downloaded zip opens again", async () => {
  const files = await user.unzipped("Script");
  const { name, bytes } = await user.download("Script");
  await user.load(IMP);
  await user.inspect("Spark", "3");
  await user.choose({ [name]: bytes });
  await user.inspect("n", "7");
  assert.deepEqual(await user.unzipped("Script"), files);
});

test("files are added, renamed and deleted", async () => {
  async function name(item, answer) {
    await user.press(/^File/);
    await user.press(item);
    await page.getByLabel("Name", { exact: true }).fill(answer);
    await user.keys("Enter");
  }
  await name("Add a file…", "top");
  await user.see("dialog .problem", "there is such a file");
  await user.keys("Escape");
  await name("Add a file…", "more");
  await user.prepend("var more = 8");
  await user.tab("top.boss");
  await user.prepend('use "more.boss"\n');
  await user.inspect("more", "8");
  await name("Rename this file…", "first.boss");
  await user.tab("more.boss");
  await user.press(/^File/);
  await user.press("Delete this file…");
  await user.press("Delete");
  await user.see(".trouble", "more.boss");
  await user.see('[data-errors="1"]', "first.boss");
  const paths = Object.keys(await user.unzipped("Script"));
  assert.deepEqual(paths.sort(), ["first.boss", "parts/é.boss"]);
});
