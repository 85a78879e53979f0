// Screenshots of the player match what the viewer's renderer paints natively.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PICTURES, native } from "./harness.mjs";
import { openPlayer } from "./player-page.mjs";

/**
 * Two rasterisers differ at edges, and two font engines in the shapes of letters. So the difference
 * is of a colour channel, out of 255: its mean over the picture, and the largest that there is
 * between the mean colours of a square of 12 pixels.
 */
const TOLERANCE = { mean: 1, worst: 30 };
const SQUARE = 12;
/** The frames that `render` paints before its picture, so that a blur has built up. */
const LEAD_IN = 6;

const SCENES = [
  { name: "cheese", folder: "examples/cheese", main: "cheese.boss", bot: "hero", frame: 690 },
  // It has the default looks.
  { name: "laser", folder: "examples/patterns", main: "cathode.boss", frame: 150 },
  { name: "skeith", folder: "examples/skeith", main: "skeith.boss", bot: "hero", frame: 900 },
  { name: "town", folder: "examples/town", main: "town.boss", bot: "tour", frame: 120 },
  { name: "effects", folder: "tests/web", main: "effects.boss", frame: 20 },
];

const { page, call, open, state } = await openPlayer();

function render({ name, folder, main, bot, frame }) {
  const path = join(PICTURES, `player-${name}-native.png`);
  const words = ["--frame", `${frame}`, "--width", "640", "--samples", "1", "-o", path];
  const { status, stderr } =
    native(["render", join(folder, main), ...words, ...(bot ? ["--bot", bot] : [])]);
  assert.equal(status, 0, stderr);
  return readFileSync(path);
}

function difference(...pictures) {
  return page.evaluate(async ([files, square]) => {
    const [a, b] = await Promise.all(files.map(async (file) => {
      const bitmap = await createImageBitmap(await (await fetch(file)).blob());
      const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      pen.drawImage(bitmap, 0, 0);
      return pen.getImageData(0, 0, bitmap.width, bitmap.height);
    }));
    if (a.width !== b.width || a.height !== b.height) throw new Error("the sizes differ");
    const across = Math.ceil(a.width / square);
    const squares = new Float64Array(across * Math.ceil(a.height / square) * 4);
    let sum = 0;
    for (let i = 0; i < a.data.length; i++) {
      const [x, y] = [(i >> 2) % a.width, Math.floor((i >> 2) / a.width)];
      const apart = a.data[i] - b.data[i];
      sum += Math.abs(apart);
      squares[(Math.floor(y / square) * across + Math.floor(x / square)) * 4 + (i & 3)] += apart;
    }
    const worst = squares.reduce((most, each) => Math.max(most, Math.abs(each)), 0) / square ** 2;
    return { mean: sum / (a.width * a.height * 3), worst };
  }, [pictures.map((bytes) => `data:image/png;base64,${bytes.toString("base64")}`), SQUARE]);
}

const matches = ({ mean, worst }) => mean <= TOLERANCE.mean && worst <= TOLERANCE.worst;
const inWords = ({ mean, worst }) => `mean ${mean.toFixed(2)}, worst square ${worst.toFixed(1)}`;

for (const { name, frame, ...opening } of SCENES) {
  test(`${name} looks as in the viewer, and not as it does three frames later`, async (t) => {
    const wanted = render({ name, frame, ...opening });
    const size = { width: wanted.readUInt32BE(16), height: wanted.readUInt32BE(20) };
    await page.locator("#box").evaluate((box, { width, height }) =>
      Object.assign(box.style, { width: `${width}px`, height: `${height}px` }), size);
    await page.setViewportSize({ width: size.width + 16, height: size.height + 16 });
    const shoot = (path) => page.screenshot({ path, clip: { x: 8, y: 8, ...size } });

    // `render` shows a frame once it has run.
    assert.equal((await open({ ...opening, frame: frame + 1 - LEAD_IN })).problem, "");
    for (let i = 0; i < LEAD_IN; i++) await call("step", 1);
    assert.deepEqual((await state()).troubles, []);
    const right = await difference(wanted, await shoot(join(PICTURES, `player-${name}.png`)));
    await call("step", 3);
    const wrong = await difference(wanted, await shoot());
    t.diagnostic(`${inWords(right)}; three frames later, ${inWords(wrong)}`);
    assert.ok(matches(right), inWords(right));
    assert.ok(!matches(wrong), inWords(wrong));
  });
}
