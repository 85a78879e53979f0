// The playground's editor, its fight, and the Check, Dodge and Test buttons.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./harness.mjs";
import { IMP, Playground, linkTo } from "./playground.mjs";

const user = await Playground.open(null, await linkTo(IMP));
const { page } = user;

test("an edit shows the same frame under the new rules", async () => {
  await user.atFrame(1);
  await user.timeline.fill("120");
  await user.inspect("Spark", "9");
  await user.replace("wait 50", "wait 25");
  await user.inspect("Spark", "15");
  await user.atFrame(120);
});

test("an error is underlined and counted, and the last good version stays", async () => {
  await user.replace("fire Spark", "fire Spork");
  await user.see(".cm-lintRange-error", "Spork");
  await user.see('[role="tab"][data-errors="1"]');
  await user.see(".trouble", "Spork");
  await user.keys("Control+Home");
  await page.locator(".trouble").getByRole("button", { name: "imp.boss:15" }).click();
  await user.see(".cm-focused .cm-activeLineGutter", "15");
  await user.keys("Control+Home");
  await user.keys("F8");
  await user.see(".cm-diagnostic", "did you mean `Spark`");
  await user.inspect("Spark", "15");
  await user.replace("fire Spork", "fire Spark");
  for (const sign of [".cm-lintRange-error", "[data-errors]", ".trouble"]) await user.gone(sign);
});

test("colours, hover, completion and definitions", async () => {
  await user.load(IMP);
  await user.see(".tok-keyword", "actor");
  await user.see(".tok-number", "360deg");
  await page.locator(".tok-typeName", { hasText: "Imp" }).first().hover();
  await user.see(".cm-lsp-hover-tooltip", "Small, and easily <b>beaten</b>.");
  await page.mouse.move(0, 0);

  await user.select("Imp.hit");
  await user.keys("ArrowLeft", "F12");
  await user.see(".cm-activeLineGutter", "7");

  await user.replace("fire Spark", "fire ");
  await page.keyboard.type("Spa");
  await user.see('.cm-tooltip-autocomplete [aria-selected="true"]', "Spark");
  await page.locator(".cm-tooltip-autocomplete li").first().click();
  await user.see(".cm-line", "fire Spark(angle");
});

test("a name from the standard library leads to it, read only", async () => {
  await user.load("use easing\nconst eased = Ease.steady\n");
  await user.select("Ease.");
  await user.keys("ArrowLeft", "F12");
  await user.see('[role="tab"][aria-selected="true"]', "std/easing.boss (read only)");
  await user.see(".cm-editor:not([inert]) .cm-line", "enum Ease");
  await page.keyboard.type("zzz");
  assert.doesNotMatch(await user.content.textContent(), /zzz/);
});

test("the timeline drags, and a param's slider keeps the frame", async () => {
  await user.load(IMP);
  await user.inspect("hp", "9");
  const { x, y, width } = await user.timeline.boundingBox();
  await page.mouse.move(x + width * 0.9, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 20, { steps: 3 });
  await page.mouse.up();
  const [frame, most] = await user.timeline.evaluate(({ value, max }) => [value, max]);
  assert.ok(Math.abs(frame / most - 0.5) < 0.02, `${frame} of ${most}`);
  await user.atFrame(frame);

  await user.timeline.fill("60");
  await user.tab("Params");
  await page.getByRole("slider", { name: "ways" }).fill("7");
  await user.tab("Inspector");
  await user.inspect("Spark", "14");
  await user.atFrame(60);

  await user.tab("Params");
  await page.getByRole("textbox", { name: "ways" }).fill("13");
  await user.keys("Enter");
  await user.see(".params .problem", "12");
  await user.tab("Inspector");
  await user.inspect("Spark", "14");

  await user.tab("Params");
  await user.see(".params .changed", "ways");
  await user.press("Reset");
  await user.gone(".params .changed");
  await user.tab("Inspector");
  await user.inspect("Spark", "6");
  await user.atFrame(60);
});

test("the inspector leads to the line that a track waits on", async () => {
  await user.press("imp.boss:17");
  await user.see(".cm-focused .cm-activeLineGutter", "17");
});

test("the timeline reaches the end of a long fight, but not that of an endless one", async () => {
  const spans = (frames) => user.see(`[aria-label="Timeline"][max="${frames}"]`);
  await user.load(IMP.replace("wait 20;", "wait 3000;"), { bot: "hero" });
  await spans(9001);
  await user.replace("hp -= 3", "hp -= 0");
  await spans(1800);
});

test("the keys play the fight and pause it, and a bot can win it", async () => {
  await user.load(IMP);
  await user.inspect("Spark", "3");
  await user.press("Play with the keyboard");
  await user.keys("z");
  await user.inspect("hp", "6");
  await user.keys("Space");
  await user.button("Play").waitFor();
  await page.getByLabel("Who plays").selectOption("hero");
  await user.button("Take over").waitFor();
  await user.timeline.press("End");
  await user.see(".banner", "Finished: won");
});

test("a fight plays by itself unless motion is turned down, and the buttons steer it", async () => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await user.load(IMP);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await user.press("Pause");
  await user.timeline.fill("30");
  await user.atFrame(30);
  await user.press("A frame back");
  await user.atFrame(29);

  const plain = await user.picture.screenshot();
  await user.press("Hit shapes");
  await user.see('[aria-label="Hit shapes"][aria-pressed="true"]');
  assert.ok(!plain.equals(await user.picture.screenshot()));
  await user.picture.press("h");
  await user.see('[aria-label="Hit shapes"][aria-pressed="false"]');
  await user.press("Turn the sound on");
  await user.press("Mute");
  await page.getByLabel("Speed").selectOption("2");
  await user.picture.press("=");
  await page.waitForFunction(() => document.querySelector('[aria-label="Speed"]').value === "4");
});

test("Check marks a softlock's line and plays its replay; a param mends it", async () => {
  await user.load(readFileSync(join(ROOT, "examples/softlocks/late-hit.boss"), "utf8"));
  await user.press("Check");
  await user.see(".verdict", "fault");
  await user.see(".finding-line.error", "until");
  await user.see(".finding-message.error", "can never");
  await user.see(".inspector .stuck", "until");
  await user.see(".banner", "The replay ends here");

  await user.tab("Params");
  await page.getByLabel("fixed").selectOption("true");
  await user.press("Check");
  await user.see(".verdict", "proved");
  await user.gone(".finding-line.error");
  await page.getByLabel("fixed").selectOption("false");
  await user.see(".jobs .status", /^Out of date: a param has changed\.$/);
  await user.tab("Inspector");
});

test("Dodge shows the way through, or says why it cannot look", async () => {
  await user.load(IMP);
  await user.press("Dodge");
  await user.see(".verdict", "dodgeable");
  await user.button("Take over").waitFor();
  await user.load("act main { finish won }");
  await user.press("Dodge");
  await user.see(".verdict", "error");
  await user.see(".result", "player");
});

test("Dodge goes by its options, and refuses one that makes no sense", async () => {
  await user.load(`input player: vec2 = vec2(240, 560)
bullet Wall { radius: 2000 }
act main { wait 700; fire Wall(at: vec2(240, 320), speed: 0); wait 1000 }`);
  await user.press("Dodge");
  await user.see(".result", /dodgeable: a way through 600 frames.*speed 4, radius 2/s);
  await user.setOptions({ "Frames to last": "800", "--speed": "2.5", "--radius": "3" });
  await user.press("Dodge");
  await user.see(".verdict", "impossible");
  await user.see(".result", "speed 2.5, radius 3");
  await user.setOptions({ "Seeds to try": "0" });
  await user.press("Dodge");
  await user.see(".jobs .status", "In Options, “Seeds to try”");
});

test("Check goes by its options, which another script starts afresh", async () => {
  await user.load(`${IMP}bot idle { loop { wait 1 } }`);
  await user.see('[aria-label="Who plays"]', "idle");
  await user.press("Options…");
  assert.equal(await page.getByLabel("Seeds to try").inputValue(), "");
  await page.getByLabel("Who plays the host").selectOption("idle");
  await user.press("Done");
  await user.press("Check");
  await user.see(".verdict", "fault");
  await user.see(".finding-line.error", "until hp == 0");
});

test("Test marks the failing line, until an edit outdates the result", async () => {
  await user.load(`test "it is tough" {\n  wait 70\n  assert Imp.hp == 10\n}\n${IMP}`);
  await user.press("Test");
  await user.see(".verdict", "failed");
  await user.see(".finding-line.error", "assert Imp.hp == 10");
  await user.see(".result", "0 passed, 1 failed");
  await user.button("Watch the replay").waitFor();
  await user.replace("== 10", "== 9");
  await user.gone(".finding-line");
  await user.see(".jobs .status", "has changed");
  await user.press("Test");
  await user.see(".verdict", "passed");
});

test("each long job shows its progress, and stops for its button or an edit", async () => {
  async function stop(tool, progress) {
    await user.press(tool);
    await user.see('.status[aria-busy="true"]', progress);
    await user.press("Stop");
    await user.see(".jobs .status", /^Stopped\.$/);
    await user.see("button:focus", tool);
  }
  const tests = Array.from({ length: 99 }, (_, i) => `test "${i}" { loop { wait 1 } }\n`);
  await user.load(`${IMP}${tests.join("")}actor Mill { var n = 0
  act main { loop { for i in 0..<2000 { n = (n + i + int(player.x)) % 7 }; wait 1 } } }`);
  await user.setOptions({ "Frames to last": "108000", "Seconds for each seed": "9999" });
  await stop("Dodge", /^seed 0: .*frame \d+$/);
  await stop("Test", /^test \d+ of 99, frame \d+$/);

  await user.follow("#example=two-knights");
  await user.see('[role="tab"]', "two-knights.boss");
  await user.setOptions({ "Seconds to search": "9999" });
  await stop("Check", /^\d+ states/);
  await user.press("Check");
  await user.prepend("\n");
  await user.see(".jobs .status", "Stopped, because the script changed.");
  await user.gone(".jobs progress");
});

test("an endless loop in a link freezes nothing", async () => {
  await user.load("var n = 0\nact main { loop { n += 1; if n < 0 { wait 1 } } }");
  await user.see(".trouble.alarming");
  await user.replace("n < 0", "n > 0");
  await user.gone(".trouble");
  await user.press("A frame on");
  await user.see(".inspector", /Variablesn[12]$/);
});

test("a finding that quotes a huge text is still shown", async () => {
  await user.load(`act main { assert false, "${"`a".repeat(300000)}" }`);
  await user.press("Check");
  await user.see(".result li", "imp.boss:2");
});

test("markup in a link's names, comments and texts stays text", async () => {
  const markup = "<img src=x class=injected>";
  const script = `// \` ${markup} \`\` ${markup} ![a](x) [b](x)
var label = "${markup}"
act main { assert false, "${markup}" }
test "${markup}" { wait 5 }\n`;
  const main = `${markup}.boss`;
  await user.follow(await linkTo("", { main, files: { [main]: script } }));
  await user.see('[role="tab"]', markup);
  await user.see(".trouble", markup);
  await user.press("Test");
  await user.see(".result", markup);
  await user.select("label");
  await user.keys("ArrowLeft", "Control+i");
  await user.see(".cm-lsp-hover-tooltip", markup);
  assert.equal(await page.locator("main img, main a, .injected").count(), 0);
});

test("the tour leads from a new script, through its softlock, to a proof", async () => {
  await user.press("Tour");
  await user.see("#tour", "Your game is the host");
  assert.doesNotMatch(await page.locator("#tour").textContent(), /PATH/);
  await user.press("Make this edit");
  await user.button("Done").waitFor();
  await page.getByRole("button", { name: "Run it here" }).last().click();
  await user.see(".banner", "Finished: won");

  // The edit of the third step is skipped, and made when it is needed.
  for (let step = 1; step < 4; step++) await user.press("Next");
  await user.press("Check it here");
  await user.see(".finding-line.error", "until hp == 0");
  await user.see(".finding-line.warning", "shielded = true");
  await user.press("Next");

  await page.reload();
  await user.see("#tour h2", "Fix it");
  await user.replace("wait 1s", "wait 2s");
  await user.press("Make this edit");
  await user.see(".notice", "does not fit");
  await user.press("Use the tour's script");
  await user.see(".cm-line", "defer shielded = false");
  await user.press("Check it here");
  await user.see(".verdict", "proved");
  await user.press("My scripts");
  assert.equal(await page.getByRole("link", { name: "golem.boss" }).count(), 2);
});
