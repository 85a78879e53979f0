// usage: node bench/web/edit.mjs BUILD_FOLDER
// How long an edit of the Cheese takes to show in Chromium, by the wall clock: from the call of
// Player.edit until the new picture's pixels can be read. That is compiling, playing the fight
// again up to the frame, and painting it at 640 x 448, in software if there is no graphics card.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";

process.env.BUILD = resolve(process.argv[2]);
const { scriptsIn } = await import("../../tests/web/harness.mjs");
const { openPlayer } = await import("../../tests/web/player-page.mjs");

const EDITS = 15;
const GOAL_MILLISECONDS = 150;
/** With seed 1 the bot wins on frame 2,640. */
const FRAMES = [600, 2600];

const { page, open, until, state } = await openPlayer();
await page.locator("#box").evaluate((box) => (box.style.cssText = "width: 640px; height: 448px"));
const script = scriptsIn("examples/cheese")["cheese.boss"];

/**
 * Adds a patch of this red to the script's picture, and gives the milliseconds until it shows.
 * @param {number} red
 */
async function timeEdit(red) {
  const colour = `#${red.toString(16).padStart(2, "0")}0000`;
  const patch = `rect(vec2(0, 0), vec2(8, 8), ${colour}, layer: 999, space: screen)`;
  const [time, shown] = await page.evaluate(async (text) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const began = performance.now();
    await window.player.edit({ "cheese.boss": text });
    pen.drawImage(document.querySelector("canvas"), 0, 0);
    const [pixel] = pen.getImageData(0, 0, 1, 1).data;
    return [performance.now() - began, pixel];
  }, `${script}\nuse draw\ndraw { ${patch} }\n`);
  assert.equal(shown, red);
  return time;
}

// The harness closes its browser when Node's tests end, so this runs as one. No time fails it.
test("editing", async () => {
  for (const frame of FRAMES) {
    await open({ folder: "examples/cheese", main: "cheese.boss", bot: "hero", seed: 1, frame });
    await until(({ length }) => length >= 2640);
    const times = [];
    for (let red = 1; red <= EDITS; red++) times.push(await timeEdit(red));
    assert.equal((await state()).frame, frame);
    const median = times.sort((a, b) => a - b)[EDITS >> 1];
    console.log(`an edit of the Cheese on frame ${frame}: median ${median.toFixed(0)} ms,`,
      `slowest ${times[EDITS - 1].toFixed(0)} ms`,
      `(goal ${GOAL_MILLISECONDS} ms${median > GOAL_MILLISECONDS ? ", missed" : ""})`);
  }
});
